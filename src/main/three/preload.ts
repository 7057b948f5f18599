import { Geometry } from "../../core/geometry/geometry.ts";
import { MatrixCamera } from "../../core/scene/cameras.ts";
import { Mesh } from "../../core/scene/drawables.ts";
import { Material } from "../../core/scene/material.ts";
import { Scene } from "../../core/scene/scene.ts";
import type { Renderer } from "../renderer/renderer.ts";
import { MATERIAL_KINDS } from "./allowed/materials.ts";

async function loadCode(engine: Renderer): Promise<void> {
  const geometry = new Geometry({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0] });
  const meshes = [...MATERIAL_KINDS.values()].flatMap(({ shading }) =>
    [0, 1].map((metalness) => new Mesh(geometry, new Material({ shading, metalness }))),
  );
  await engine.loadKernels();
  await engine.capture(new Scene().add(...meshes), new MatrixCamera(), { width: 1, height: 1 });
  geometry.dispose();
}

/**
 * The engine loads its code as frames first need it, but an app may ask for a frame's pixels right after `render`. So
 * it is made to load all that three.js scenes can need, now and whenever it moves to another pool.
 */
export function preload(engine: Renderer): Promise<void> {
  const setWorkers = engine.setWorkers.bind(engine);
  engine.setWorkers = (workers) => setWorkers(workers).then(() => loadCode(engine));
  return loadCode(engine);
}
