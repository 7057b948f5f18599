import { boundsOf } from "../geometry/attributes.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Box3 } from "../math/box3.ts";
import type { Deformer } from "../scene/deformer.ts";
import type { Mesh } from "../scene/drawables.ts";
import { Bvh } from "./bvh.ts";

const colliders = new WeakMap<Geometry | Deformer, Collider>();

/** A mesh's triangles as queries see them, in its own space. Meshes share their geometry's, unless they are deformed. */
export class Collider {
  readonly geometry: Geometry;
  bounds!: Box3;
  #positions!: Float32Array;
  #editCount = 0;
  #bvh: Bvh | undefined;
  #isBvhStale = false;

  /** Up to date with every edit and pose. */
  static of(mesh: Mesh): Collider {
    const { geometry, deformer } = mesh;
    let collider = colliders.get(deformer ?? geometry);
    if (!collider) {
      collider = new Collider(geometry);
      colliders.set(deformer ?? geometry, collider);
    }
    collider.#update(mesh.posedPositions() as Float32Array);
    return collider;
  }

  private constructor(geometry: Geometry) {
    this.geometry = geometry;
  }

  get isEmpty(): boolean {
    return (this.geometry.indices?.length ?? this.geometry.vertexCount) === 0;
  }

  /** Built or refitted only for a query that gets past the bounds. */
  get bvh(): Bvh {
    if (!this.#bvh) this.#bvh = new Bvh(this.#positions, this.geometry.topology("triangles").indices.data);
    else if (this.#isBvhStale) this.#bvh.refit(this.#positions);
    this.#isBvhStale = false;
    return this.#bvh;
  }

  #update(positions: Float32Array): void {
    const { geometry } = this;
    if (positions === this.#positions && geometry.editCount === this.#editCount) return;
    this.#editCount = geometry.editCount;
    this.#positions = positions;
    this.bounds = positions === geometry.positions ? geometry.getBounds() : boundsOf(positions);
    this.#isBvhStale = true;
  }
}
