import { boundsOf } from "../geometry/attributes.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Reading, Topology } from "../geometry/topology.ts";
import type { Box3 } from "../math/box3.ts";
import type { Deformer } from "../scene/deformer.ts";
import type { Drawable } from "../scene/drawables.ts";
import { Bvh } from "./bvh.ts";

const colliders = new WeakMap<Geometry | Deformer, { [Kind in Reading]?: Collider }>();

/** A node's primitives as queries see them, in its own space. Meshes share their geometry's, unless they are deformed. */
export class Collider {
  readonly geometry: Geometry;
  bounds!: Box3;
  positions!: Float32Array;
  readonly #reading: Reading;
  #editCount = 0;
  #bvh: Bvh | undefined;
  #isBvhStale = false;

  /** Up to date with every edit and pose. */
  static of(mesh: Drawable): Collider {
    const { geometry, deformer, reading } = mesh;
    let known = colliders.get(deformer ?? geometry);
    if (!known) {
      known = {};
      colliders.set(deformer ?? geometry, known);
    }
    known[reading] ??= new Collider(geometry, reading);
    const collider = known[reading];
    collider.#update(mesh.posedPositions() as Float32Array);
    return collider;
  }

  private constructor(geometry: Geometry, reading: Reading) {
    this.geometry = geometry;
    this.#reading = reading;
  }

  get topology(): Topology {
    return this.geometry.topology(this.#reading);
  }

  get isEmpty(): boolean {
    return (this.geometry.indices?.length ?? this.geometry.vertexCount) < (this.#reading === "points" ? 1 : 2);
  }

  /** Built or refitted only for a query that gets past the bounds. */
  get bvh(): Bvh {
    if (!this.#bvh) this.#bvh = new Bvh(this.positions, this.topology.indices.data, this.topology.primitive);
    else if (this.#isBvhStale) this.#bvh.refit(this.positions);
    this.#isBvhStale = false;
    return this.#bvh;
  }

  #update(positions: Float32Array): void {
    const { geometry } = this;
    if (positions === this.positions && geometry.editCount === this.#editCount) return;
    this.#editCount = geometry.editCount;
    this.positions = positions;
    this.bounds = positions === geometry.positions ? geometry.getBounds() : boundsOf(positions);
    this.#isBvhStale = true;
  }
}
