import { type Geometry, type Mesh, type RaycastHit, raycast, type SceneNode, sphereContacts, Vec3 } from "rastile";

/** The numbers in a triangle's three colours, or its three positions. */
const TRIANGLE_LENGTH = 9;

/** For each triangle that a stroke changed, the colours to swap in: the old ones to undo it, the new ones to redo it. */
type Stroke = Map<Geometry, Map<number, ArrayLike<number>>>;

/** Colours the triangles of the meshes under a node, and remembers how to take that back. */
export class Painter {
  readonly models: SceneNode;
  readonly #done: Stroke[] = [];
  readonly #undone: Stroke[] = [];
  #stroke: Stroke | undefined;
  #lastSaved: Stroke | undefined;

  constructor(models: SceneNode) {
    this.models = models;
  }

  get canUndo(): boolean {
    return this.#done.length > 0;
  }

  get canRedo(): boolean {
    return this.#undone.length > 0;
  }

  get hasUnsavedStrokes(): boolean {
    return this.#done.at(-1) !== this.#lastSaved;
  }

  markSaved(): void {
    this.endStroke();
    this.#lastSaved = this.#done.at(-1);
  }

  /** Colours the triangle that was hit, and those within `radius` of the hit that can be seen from `eye`. */
  dab(hit: RaycastHit, eye: Readonly<Vec3>, radius: number, color: readonly number[]): void {
    const colors = [...color, ...color, ...color];
    this.#paint((hit.object as Mesh).geometry, hit.triangle, colors);
    for (const { object, triangle, point } of sphereContacts(this.models, hit.point, radius)) {
      if (this.#stroke?.get(object.geometry)?.has(triangle)) continue;
      // The nearest point is often on an edge, where a ray might hit the neighbour.
      const target = point.lerp(centerOf(object.geometry, triangle).transform(object.worldMatrix), 0.25);
      const seen = raycast(this.models, eye, target.subtract(eye));
      if (seen?.object === object && seen.triangle === triangle) this.#paint(object.geometry, triangle, colors);
    }
  }

  /** All the dabs since the last call are one step of the history. */
  endStroke(): void {
    this.#stroke = undefined;
  }

  undo(): void {
    this.#swap(this.#done, this.#undone);
  }

  redo(): void {
    this.#swap(this.#undone, this.#done);
  }

  #paint(geometry: Geometry, triangle: number, colors: number[]): void {
    if (!this.#stroke) {
      this.#stroke = new Map();
      this.#done.push(this.#stroke);
      this.#undone.length = 0;
    }
    const changed = this.#stroke.get(geometry) ?? new Map();
    const former = exchangeColors(geometry, triangle, colors);
    this.#stroke.set(geometry, changed.set(triangle, changed.get(triangle) ?? former));
  }

  /** Undoing and redoing are the same exchange. */
  #swap(from: Stroke[], to: Stroke[]): void {
    this.endStroke();
    const stroke = from.pop();
    if (!stroke) return;
    for (const [geometry, changed] of stroke) {
      for (const [triangle, colors] of changed) changed.set(triangle, exchangeColors(geometry, triangle, colors));
    }
    to.push(stroke);
  }
}

/** Returns the colours that the triangle had. */
function exchangeColors(geometry: Geometry, triangle: number, colors: ArrayLike<number>): ArrayLike<number> {
  const former = geometry.colors?.slice(triangle * TRIANGLE_LENGTH, (triangle + 1) * TRIANGLE_LENGTH) ?? [];
  geometry.update({ colors }, triangle * 3);
  return former;
}

function centerOf({ positions }: Geometry, triangle: number): Vec3 {
  const center = new Vec3();
  for (let at = triangle * TRIANGLE_LENGTH; at < (triangle + 1) * TRIANGLE_LENGTH; at += 3) {
    center.addScaled(positions.subarray(at, at + 3), 1 / 3);
  }
  return center;
}
