import { boundsOf } from "../geometry/attributes.ts";
import type { Geometry } from "../geometry/geometry.ts";
import type { Box3 } from "../math/box3.ts";
import type { Deformer } from "../scene/deformer.ts";
import type { Mesh } from "../scene/drawables.ts";
import { TriangleTree } from "./triangle-tree.ts";

const surfaces = new WeakMap<Geometry | Deformer, Surface>();

/** A mesh's triangles as queries see them, in its own space. Meshes share their geometry's, unless they are posed. */
export class Surface {
  readonly geometry: Geometry;
  bounds!: Box3;
  #positions!: Float32Array;
  #editCount = 0;
  #tree: TriangleTree | undefined;
  #isTreeStale = false;

  /** Up to date with every edit and pose. */
  static of(mesh: Mesh): Surface {
    const { geometry, deformer } = mesh;
    let surface = surfaces.get(deformer ?? geometry);
    if (!surface) {
      surface = new Surface(geometry);
      surfaces.set(deformer ?? geometry, surface);
    }
    surface.#follow(mesh.posedPositions() as Float32Array);
    return surface;
  }

  private constructor(geometry: Geometry) {
    this.geometry = geometry;
  }

  get isEmpty(): boolean {
    return (this.geometry.indices?.length ?? this.geometry.vertexCount) === 0;
  }

  /** Built, or fitted to moved vertices, only for a query that gets past the bounds. */
  get tree(): TriangleTree {
    if (!this.#tree) this.#tree = new TriangleTree(this.#positions, this.geometry.topology("triangles").indices.data);
    else if (this.#isTreeStale) this.#tree.follow(this.#positions);
    this.#isTreeStale = false;
    return this.#tree;
  }

  #follow(positions: Float32Array): void {
    const { geometry } = this;
    if (positions === this.#positions && geometry.editCount === this.#editCount) return;
    this.#editCount = geometry.editCount;
    this.#positions = positions;
    this.bounds = positions === geometry.positions ? geometry.getBounds() : boundsOf(positions);
    this.#isTreeStale = true;
  }
}
