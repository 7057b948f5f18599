// A model's outline: a few thousand points whose convex hull is nearly the model's. A box would leave a round or
// slanting model small in its picture.
import type { Geometry } from "../../core/geometry/geometry.ts";
import type { Box3 } from "../../core/math/box3.ts";
import { Mat4 } from "../../core/math/mat4.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import type { Drawable } from "../../core/scene/drawables.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { inRanges, type Work } from "../slices.ts";
import { contains } from "./outliers.ts";
import {
  copiesOf,
  copyCount,
  localBounds,
  placementsOf,
  producerBounds,
  visibleDrawables,
  worldBounds,
} from "./placements.ts";

/**
 * Columns along each side of the ground. An outline is off by less than one of them. Models have many vertices at their
 * middle and at their ends, where rounding must not pick the column: so the number is odd, and the ends reach a sliver
 * into the outermost columns, which they have to themselves.
 */
const COLUMNS = 49;
const SLIVER = 1 / 128;
const MAX_OUTLINE_POINTS = 2 * COLUMNS * COLUMNS;
/** The points that all copies of shared geometry may cost together. Beyond it, each copy gets a proxy of fewer. */
const COPY_BUDGET = 1 << 22;
const IDENTITY = new Mat4();

function cornersOf({ min, max, isEmpty }: Box3): Float64Array {
  const corners = [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [x, y, min.z, x, y, max.z]));
  return new Float64Array(isEmpty ? [] : corners);
}

/** Keeps the lowest and the highest point in each column over the ground. All others lie between those. */
class Envelope {
  /** For each column, x, y, z of its lowest point and then of its highest. */
  readonly #ends = new Float64Array(3 * MAX_OUTLINE_POINTS).fill(Number.NaN);
  readonly #crop: Box3 | undefined;
  readonly #grid: { left: number; back: number; acrossX: number; acrossZ: number };

  /** Points outside `bounds` are ignored if it `crops`. Otherwise there must be none. */
  constructor(bounds: Box3, crops = false) {
    const { center, size } = bounds;
    const [acrossX, acrossZ] = [size.x, size.z].map((side) => (COLUMNS - 2 + 2 * SLIVER) / (side || 1));
    this.#grid = { left: center.x - COLUMNS / 2 / acrossX, back: center.z - COLUMNS / 2 / acrossZ, acrossX, acrossZ };
    this.#crop = crops ? bounds : undefined;
  }

  get points(): Vec3[] {
    const [ends, points] = [this.#ends, [] as Vec3[]];
    for (let at = 0; at < ends.length; at += 3) {
      if (Number.isFinite(ends[at] + ends[at + 1] + ends[at + 2]))
        points.push(new Vec3(ends[at], ends[at + 1], ends[at + 2]));
    }
    return points;
  }

  include(positions: ArrayLike<number>, worldFromLocal = IDENTITY): Work {
    return inRanges(positions.length / 3, (start, end) => this.#includeRange(positions, worldFromLocal, start, end));
  }

  #includeRange(positions: ArrayLike<number>, worldFromLocal: Mat4, start: number, end: number): void {
    const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , tx, ty, tz] = worldFromLocal.elements;
    const { left, back, acrossX, acrossZ } = this.#grid;
    const [ends, crop] = [this.#ends, this.#crop];
    for (let index = 3 * start; index < 3 * end; index += 3) {
      const u = positions[index];
      const v = positions[index + 1];
      const w = positions[index + 2];
      const x = xx * u + yx * v + zx * w + tx;
      const y = xy * u + yy * v + zy * w + ty;
      const z = xz * u + yz * v + zz * w + tz;
      if (Number.isNaN(x + y + z) || (crop && !contains(crop, x, y, z))) continue;
      const low = 6 * ((((z - back) * acrossZ) | 0) * COLUMNS + (((x - left) * acrossX) | 0));
      // Negated, so that the NaN of an empty column gives way.
      if (!(y >= ends[low + 1])) this.#keep(low, x, y, z);
      if (!(y <= ends[low + 4])) this.#keep(low + 3, x, y, z);
    }
  }

  #keep(at: number, x: number, y: number, z: number): void {
    this.#ends[at] = x;
    this.#ends[at + 1] = y;
    this.#ends[at + 2] = z;
  }
}

/** Chooses the points that stand for each node, so that the cost is in nodes plus vertices, and not their product. */
class Proxies {
  readonly #outlines = new Map<Geometry, number[]>();
  readonly #pointsPerCopy: number;

  constructor(nodes: readonly Drawable[]) {
    const shared = nodes.filter(isShared);
    const copies = shared.reduce((sum, node) => sum + copyCount(node), 0);
    const vertices = shared.reduce((sum, node) => sum + copyCount(node) * node.geometry.vertexCount, 0);
    this.#pointsPerCopy = vertices <= COPY_BUDGET ? Infinity : COPY_BUDGET / copies;
  }

  /** Its vertices if the budget allows, or else its own outline, or else the corners of its box. */
  *positionsOf(node: Drawable): Work<ArrayLike<number>> {
    const { geometry } = node;
    if (!isShared(node) || geometry.vertexCount <= this.#pointsPerCopy) return node.posedPositions();
    if (node.deformer || this.#pointsPerCopy < MAX_OUTLINE_POINTS) return cornersOf(localBounds(node));
    if (!this.#outlines.has(geometry)) {
      const envelope = new Envelope(geometry.getBounds());
      yield* envelope.include(geometry.positions);
      this.#outlines.set(
        geometry,
        envelope.points.flatMap((point) => point.toArray()),
      );
    }
    return this.#outlines.get(geometry) as number[];
  }
}

function isShared(node: Drawable): boolean {
  return node.geometry.users > 1 || copyCount(node) > 1;
}

/** Of all that is visible under `root`, and within `crop` if that is given, in the world. */
export function* outlineOf(root: SceneNode, crop?: Box3): Work<Vec3[]> {
  const placements = yield* placementsOf(root);
  const envelope = crop ? new Envelope(crop, true) : new Envelope(yield* worldBounds(placements));
  const drawables = visibleDrawables(placements);
  const proxies = new Proxies(drawables.map(({ node }) => node));
  for (const placement of drawables) {
    const positions = yield* proxies.positionsOf(placement.node);
    for (const worldFromCopy of copiesOf(placement)) yield* envelope.include(positions, worldFromCopy);
  }
  for (const box of producerBounds(placements)) yield* envelope.include(cornersOf(box));
  return envelope.points;
}
