import type { Geometry } from "../geometry/geometry.ts";
import type { Mat4 } from "../math/mat4.ts";
import type { Vec3 } from "../math/vec3.ts";
import type { Material } from "./material.ts";
import { SceneNode } from "./node.ts";
import type { VoxelSource } from "./voxel-source.ts";

/** Triangles in the producer's space. The producer keeps the material retained, and disposes of the geometry. */
export interface Part {
  geometry: Geometry;
  material: Material;
  /** If it has these, their faces are drawn, and the geometry only spans the box around them. */
  voxels?: VoxelSource;
}

/** How a frame sees a producer, in the producer's own space. */
export interface Viewpoint {
  eye: Vec3;
  /** To OpenGL's clip space. */
  clipFromNode: Mat4;
  isPerspective: boolean;
  /** If false, all parts are wanted and the volume is ignored: culling is off, a light casts shadows, or planes clip. */
  culls: boolean;
}

/** A box of cubic cells in the producer's space. Nothing that lies outside its marked cells can be seen. */
export interface Volume {
  /** In cells: cell (0, 0, 0) starts at the producer's origin. */
  min: readonly [number, number, number];
  size: readonly [number, number, number];
  cellSize: number;
  /** Not 0 where a cell may be seen; x runs fastest, then y. */
  cells: Uint8Array;
}

export interface Production {
  /** The scene's draws are listed again if these are not the same objects, in the same order, as the last time. */
  parts: readonly Part[];
  /** It culls the scene's meshes and local lights. Only the first producer's that has one counts. */
  volume?: Volume;
}

/** A node that decides for each frame what it draws. */
export abstract class Producer extends SceneNode {
  /** @internal */
  abstract produce(viewpoint: Viewpoint): Production;
}
