import type { Box3 } from "../math/box3.ts";
import { Vec3 } from "../math/vec3.ts";
import { BOX_LENGTH, boxArea, clearBox, growBox } from "./boxes.ts";
import { type Facing, MISS, type Probe } from "./probe.ts";
import { shapeTree, type TreeShape } from "./split.ts";

/** A tree whose boxes have swollen by this factor, as its vertices moved, is shaped anew. */
const MOST_SWELLING = 3;

/** A hierarchy of boxes over the triangles of one set of positions. */
export class TriangleTree {
  readonly indices: Uint32Array;
  #positions: Float32Array;
  #shape!: TreeShape;
  #boxes!: Float32Array;
  #firstCost = 0;
  /** The nodes that a ray has yet to visit. */
  #pending!: Int32Array;

  /** It keeps the arrays, which must hold at least one triangle. */
  constructor(positions: Float32Array, indices: Uint32Array) {
    this.#positions = positions;
    this.indices = indices;
    this.#build();
  }

  /** Follows vertices that have moved. As a rule that takes only new boxes, which cost little. */
  follow(positions: Float32Array): void {
    this.#positions = positions;
    if (!(this.#fitBoxes() <= MOST_SWELLING * this.#firstCost)) this.#build();
  }

  cornersOf(triangle: number): Vec3[] {
    return [this.#cornerAt(triangle * 3), this.#cornerAt(triangle * 3 + 1), this.#cornerAt(triangle * 3 + 2)];
  }

  /** Tests one triangle, as `Probe.hitTriangle` does. */
  hit(probe: Probe, triangle: number, facing: Facing): number {
    const { indices } = this;
    const at = triangle * 3;
    return probe.hitTriangle(this.#positions, indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3, facing);
  }

  /** The nearest triangle that the ray hits within `limit`, or `MISS`. As in a frame, the later one wins a tie. */
  nearestHit(probe: Probe, limit: number, facing: Facing): number {
    const { triangles, firsts, counts, axes } = this.#shape;
    const boxes = this.#boxes;
    const pending = this.#pending;
    const inverseX = 1 / probe.dx;
    const inverseY = 1 / probe.dy;
    const inverseZ = 1 / probe.dz;
    // 3 where the ray meets a box's greater side first, else 0.
    const flipX = inverseX < 0 ? 3 : 0;
    const flipY = inverseY < 0 ? 3 : 0;
    const flipZ = inverseZ < 0 ? 3 : 0;
    const fallingAxes = (flipX ? 1 : 0) | (flipY ? 2 : 0) | (flipZ ? 4 : 0);
    // Measuring from just ahead of the origin and from just behind it widens every box by the slack.
    const aheadX = probe.x + (flipX ? -probe.slack : probe.slack);
    const aheadY = probe.y + (flipY ? -probe.slack : probe.slack);
    const aheadZ = probe.z + (flipZ ? -probe.slack : probe.slack);
    const behindX = 2 * probe.x - aheadX;
    const behindY = 2 * probe.y - aheadY;
    const behindZ = 2 * probe.z - aheadZ;

    let nearest = MISS;
    let nearestDistance = limit;
    pending[0] = 0;
    for (let pendingCount = 1; pendingCount > 0; ) {
      const node = pending[--pendingCount];
      const at = node * BOX_LENGTH;
      // The ray is within the box while it is within all three slabs. Along a slab's very plane it gives a NaN, which
      // no comparison lets through.
      const entryX = (boxes[at + flipX] - aheadX) * inverseX;
      const entryY = (boxes[at + 1 + flipY] - aheadY) * inverseY;
      const entryZ = (boxes[at + 2 + flipZ] - aheadZ) * inverseZ;
      const exitX = (boxes[at + 3 - flipX] - behindX) * inverseX;
      const exitY = (boxes[at + 4 - flipY] - behindY) * inverseY;
      const exitZ = (boxes[at + 5 - flipZ] - behindZ) * inverseZ;
      // One branch for all six, since none of them could be predicted.
      const isApart =
        +(entryX > exitY) |
        +(entryX > exitZ) |
        +(entryY > exitX) |
        +(entryY > exitZ) |
        +(entryZ > exitX) |
        +(entryZ > exitY);
      if (isApart || exitX < 0 || exitY < 0 || exitZ < 0) continue;
      if (entryX > nearestDistance || entryY > nearestDistance || entryZ > nearestDistance) continue;

      if (counts[node] === 0) {
        // The nearer child goes on top, since a hit in it may rule the other out.
        const nearer = (fallingAxes >> axes[node]) & 1;
        pending[pendingCount++] = firsts[node] + 1 - nearer;
        pending[pendingCount++] = firsts[node] + nearer;
        continue;
      }
      for (let place = firsts[node], end = place + counts[node]; place < end; place++) {
        const triangle = triangles[place];
        const distance = this.hit(probe, triangle, facing);
        if (distance === MISS || distance > nearestDistance) continue;
        if (distance < nearestDistance || triangle > nearest) nearest = triangle;
        nearestDistance = distance;
      }
    }
    return nearest;
  }

  /** Every triangle that touches the box, and some that are only near it, in rising order. */
  trianglesNear({ min, max }: Box3): number[] {
    const { triangles, firsts, counts } = this.#shape;
    const boxes = this.#boxes;
    const found: number[] = [];
    const pending = [0];
    for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
      const at = node * BOX_LENGTH;
      if (boxes[at] > max.x || boxes[at + 1] > max.y || boxes[at + 2] > max.z) continue;
      if (boxes[at + 3] < min.x || boxes[at + 4] < min.y || boxes[at + 5] < min.z) continue;
      if (counts[node] === 0) pending.push(firsts[node], firsts[node] + 1);
      for (let place = 0; place < counts[node]; place++) found.push(triangles[firsts[node] + place]);
    }
    return found.sort((a, b) => a - b);
  }

  #cornerAt(place: number): Vec3 {
    const at = this.indices[place] * 3;
    return new Vec3(this.#positions[at], this.#positions[at + 1], this.#positions[at + 2]);
  }

  #build(): void {
    this.#shape = shapeTree(this.#positions, this.indices);
    this.#boxes = new Float32Array(this.#shape.counts.length * BOX_LENGTH);
    this.#pending = new Int32Array(this.#shape.depth);
    this.#firstCost = this.#fitBoxes();
  }

  /** Children first. Returns how many boxes a random ray through the root meets. */
  #fitBoxes(): number {
    const { triangles, firsts, counts } = this.#shape;
    const boxes = this.#boxes;
    let area = 0;
    for (let node = counts.length - 1; node >= 0; node--) {
      const at = node * BOX_LENGTH;
      clearBox(boxes, at);
      if (counts[node] === 0) {
        growBox(boxes, at, boxes, firsts[node] * BOX_LENGTH);
        growBox(boxes, at, boxes, (firsts[node] + 1) * BOX_LENGTH);
      }
      for (let place = firsts[node], end = place + counts[node]; place < end; place++) {
        for (let corner = 0; corner < 3; corner++) {
          const vertex = this.indices[triangles[place] * 3 + corner] * 3;
          growBox(boxes, at, this.#positions, vertex, vertex);
        }
      }
      area += boxArea(boxes, at);
    }
    return area / boxArea(boxes, 0);
  }
}
