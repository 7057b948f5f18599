import { createRenderer, type Renderer } from "../index.node.ts";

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

function wake(renderer: Renderer): Renderer {
  clearTimeout(idle.get(renderer)?.expiry);
  idle.delete(renderer);
  return renderer;
}

/**
 * A renderer for one call's `capture`s. A pool takes turns among its renderers, so no call waits for the end of
 * another's frame. Neither the renderer nor its timer keeps Node alive.
 */
export async function borrowRenderer({ workers, memoryLimit }: PoolOptions): Promise<BorrowedRenderer> {
  const key = `${workers} ${memoryLimit}`;
  const [kept] = [...idle].find(([, entry]) => entry.key === key) ?? [];
  const renderer = kept ? wake(kept) : await createRenderer({ width: 1, height: 1, workers, memoryLimit });
  return {
    renderer,
    giveBack() {
      idle.set(renderer, { key, expiry: setTimeout(() => wake(renderer).dispose(), LINGER_MS).unref() });
    },
  };
}
