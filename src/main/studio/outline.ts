import { Box3 } from "../../core/math/box3.ts";
import { Mat4 } from "../../core/math/mat4.ts";
import { cos, sin } from "../../core/math/trig.ts";
import { Vec3 } from "../../core/math/vec3.ts";
import { Drawable } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { isShownBy } from "../../core/scene/placement.ts";
import { Producer } from "../../core/scene/producer.ts";

export type Point = readonly [x: number, y: number, z: number];

/**
 * Columns along each side of the ground. An outline is off by less than one of them. Models have many vertices at their
 * middle and at their ends, where rounding must not pick the column: so the number is odd, and the ends reach a sliver
 * into the outermost columns, which they have to themselves.
 */
const COLUMNS = 49;
const SLIVER = 1 / 128;
/** Instances that have more vertices than this between them are measured by their boxes. */
const MAX_INSTANCED_VERTICES = 1 << 22;
const RING_HEIGHTS = 64;
const RING_POINTS = 48;

function cornersOf({ min, max, isEmpty }: Box3): Float64Array {
  const corners = [min.x, max.x].flatMap((x) => [min.y, max.y].flatMap((y) => [x, y, min.z, x, y, max.z]));
  return new Float64Array(isEmpty ? [] : corners);
}

/** Keeps the lowest and the highest point in each column over the ground. All others lie between those. */
class Envelope {
  readonly #bounds: Box3;
  /** For each column, x, y, z of its lowest point and then of its highest. */
  readonly #ends = new Float64Array(COLUMNS * COLUMNS * 6).fill(Number.NaN);

  constructor(bounds: Box3) {
    this.#bounds = bounds;
  }

  get points(): Point[] {
    const [ends, points] = [this.#ends, [] as Point[]];
    for (let at = 0; at < ends.length; at += 3) {
      if (Number.isFinite(ends[at] + ends[at + 1] + ends[at + 2])) points.push([ends[at], ends[at + 1], ends[at + 2]]);
    }
    return points;
  }

  include(positions: ArrayLike<number>, worldFromLocal = new Mat4()): void {
    if (!isShownBy(worldFromLocal)) return;
    const [xx, xy, xz, , yx, yy, yz, , zx, zy, zz, , tx, ty, tz] = worldFromLocal.elements;
    const { center, size } = this.#bounds;
    const [acrossX, acrossZ] = [size.x, size.z].map((side) => (COLUMNS - 2 + 2 * SLIVER) / (side || 1));
    const [left, back] = [center.x - COLUMNS / 2 / acrossX, center.z - COLUMNS / 2 / acrossZ];
    const ends = this.#ends;
    for (let index = 0; index < positions.length; index += 3) {
      const u = positions[index];
      const v = positions[index + 1];
      const w = positions[index + 2];
      const x = xx * u + yx * v + zx * w + tx;
      const y = xy * u + yy * v + zy * w + ty;
      const z = xz * u + yz * v + zz * w + tz;
      if (Number.isNaN(x + y + z)) continue;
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

function includeNode(envelope: Envelope, node: SceneNode): void {
  if (node instanceof InstancedMesh) {
    const { count, geometry, worldMatrix } = node;
    const isMany = count * geometry.vertexCount > MAX_INSTANCED_VERTICES;
    const positions = isMany ? cornersOf(geometry.getBounds()) : node.posedPositions();
    for (let index = 0; index < count; index++) {
      envelope.include(positions, worldMatrix.clone().multiply(node.getMatrixAt(index)));
    }
  } else if (node instanceof Drawable) envelope.include(node.posedPositions(), node.worldMatrix);
  else if (node instanceof Producer) envelope.include(cornersOf(node.getBounds()));
}

/**
 * A few thousand points in the world whose hull is that of all that is visible under `root`. A box would leave a
 * round or slanting model small in its picture.
 */
export function outlineOf(root: SceneNode): Point[] {
  const envelope = new Envelope(root.getBounds());
  const nodes = [root];
  for (const node of nodes) {
    includeNode(envelope, node);
    for (const child of node.children) if (child.visible) nodes.push(child);
  }
  return envelope.points;
}

export function dot(point: Point, direction: Point): number {
  return point[0] * direction[0] + point[1] * direction[1] + point[2] * direction[2];
}

/** The point that lies farthest in a direction. */
function farthest(points: readonly Point[], direction: Point): Point {
  let [best, most] = [points[0], -Infinity];
  for (const point of points) {
    const distance = dot(point, direction);
    if (distance <= most) continue;
    best = point;
    most = distance;
  }
  return best;
}

/** How far the points go in a direction. */
export function reach(points: readonly Point[], direction: Point): number {
  return dot(farthest(points, direction), direction);
}

/** Directions that share a turn evenly, as x and z. */
export function compass(count: number): [x: number, z: number][] {
  const angles = Array.from({ length: count }, (_, step) => (2 * Math.PI * step) / count);
  return angles.map((angle) => [sin(angle), cos(angle)]);
}

export function boundsOf(points: readonly Point[]): Box3 {
  const bounds = new Box3();
  for (const sign of points.length > 0 ? [-1, 1] : []) {
    for (const axis of [Vec3.X, Vec3.Y, Vec3.Z])
      bounds.include(farthest(points, [sign * axis.x, sign * axis.y, sign * axis.z]));
  }
  return bounds;
}

/** The outline of all that the points sweep as they turn about the upright through the middle of `bounds`. */
export function sweep(points: readonly Point[], { center, min, size }: Box3): Point[] {
  const spacing = (size.y || 1) / RING_HEIGHTS;
  const radii = new Map<number, number>();
  for (const [x, y, z] of points) {
    const ring = Math.round((y - min.y) / spacing);
    const [dx, dz] = [x - center.x, z - center.z];
    radii.set(ring, Math.max(radii.get(ring) ?? 0, Math.sqrt(dx * dx + dz * dz)));
  }
  const directions = compass(RING_POINTS);
  return [...radii].flatMap(([ring, radius]) =>
    directions.map(([x, z]): Point => [center.x + radius * x, min.y + ring * spacing, center.z + radius * z]),
  );
}
