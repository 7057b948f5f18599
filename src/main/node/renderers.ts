import { PerspectiveCamera } from "../../core/scene/cameras.ts";
import { EnvironmentLight } from "../../core/scene/lights.ts";
import { Scene } from "../../core/scene/scene.ts";
import { nodePlatform } from "../pool/node-platform.ts";
import { createRendererOn } from "../renderer/create.ts";
import type { Renderer } from "../renderer/renderer.ts";

/** How long a renderer that nobody uses is kept, with its warm workers and its memory. */
const LINGER_MS = 10_000;

/** Renderers that agree in these share a pool. */
export interface PoolOptions {
  workers: number | undefined;
  memoryLimit: number;
}

export interface BorrowedRenderer {
  renderer: Renderer;
  giveBack(): void;
}

/** Each with its pool's key, and the timer that disposes of it. */
const idle = new Map<Renderer, { key: string; expiry: NodeJS.Timeout }>();

let warmth: Promise<void> | undefined;

function wake(renderer: Renderer): Renderer {
  clearTimeout(idle.get(renderer)?.expiry);
  idle.delete(renderer);
  return renderer;
}

/**
 * A renderer for one call's `capture`s. A pool takes turns among its renderers, so no call waits for the end of
 * another's frame. Neither the renderer nor its timer keeps Node alive.
 */
export async function borrowRenderer(options: PoolOptions): Promise<BorrowedRenderer> {
  await warmth;
  return borrow(options);
}

/**
 * Starts a process's first workers, and has them filter the built-in studio, while its first model loads. Whatever fails
 * here fails again for the call that needs it.
 */
export function warmUp(options: PoolOptions, needsStudio: boolean): void {
  warmth ??= borrow(options)
    .then(async ({ renderer, giveBack }) => {
      const [scene, camera] = [new Scene(), new PerspectiveCamera()];
      if (needsStudio) scene.add(new EnvironmentLight());
      // This leaves the filtering to the workers. Supersampling's code is loaded too, while they are not busy compiling.
      renderer.raster = "main";
      const drawn = renderer.capture(scene, camera, { antialias: "ssaa" });
      renderer.raster = "shared";
      await drawn.finally(giveBack);
      scene.dispose();
      camera.dispose();
    })
    .catch(() => {});
}

async function borrow({ workers, memoryLimit }: PoolOptions): Promise<BorrowedRenderer> {
  const key = `${workers} ${memoryLimit}`;
  const [kept] = [...idle].find(([, entry]) => entry.key === key) ?? [];
  const renderer = kept
    ? wake(kept)
    : await createRendererOn(nodePlatform, { width: 1, height: 1, workers, memoryLimit }, true);
  return {
    renderer,
    giveBack() {
      idle.set(renderer, { key, expiry: setTimeout(() => wake(renderer).dispose(), LINGER_MS).unref() });
    },
  };
}
