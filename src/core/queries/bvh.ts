import type { Box3 } from "../math/box3.ts";
import { Vec3 } from "../math/vec3.ts";
import { BOX_LENGTH, boxArea, clearBox, growBox } from "./boxes.ts";
import { type BvhNodes, buildBvhNodes } from "./bvh-build.ts";
import { type Facing, type LocalRay, MISS } from "./local-ray.ts";
import type { StrokeTest } from "./stroke-test.ts";

/** A BVH is rebuilt once refitting has raised its surface area cost by this factor. */
const MAX_COST_GROWTH = 3;

/** A bounding volume hierarchy over the triangles, lines or points of one set of positions. */
export class Bvh {
  readonly indices: Uint32Array;
  readonly #corners: number;
  #positions: Float32Array;
  #nodes!: BvhNodes;
  #boxes!: Float32Array;
  #builtCost = 0;
  /** The nodes that a ray has yet to visit. */
  #stack!: Int32Array;

  /** It keeps the arrays, which must hold at least one triangle. */
  constructor(positions: Float32Array, indices: Uint32Array, corners = 3) {
    this.#corners = corners;
    this.#positions = positions;
    this.indices = indices;
    this.#build();
  }

  /** Fits the boxes to vertices that have moved, which is far cheaper than rebuilding. */
  refit(positions: Float32Array): void {
    this.#positions = positions;
    if (!(this.#fitBoxes() <= MAX_COST_GROWTH * this.#builtCost)) this.#build();
  }

  cornersOf(triangle: number): Vec3[] {
    return Array.from({ length: this.#corners }, (_, corner) => this.#cornerAt(triangle * this.#corners + corner));
  }

  /** Tests one triangle, as `LocalRay.hitTriangle` does. */
  hit(localRay: LocalRay, triangle: number, facing: Facing): number {
    const { indices } = this;
    const at = triangle * 3;
    return localRay.hitTriangle(this.#positions, indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3, facing);
  }

  /** The nearest triangle that the ray hits within `limit`, or `MISS`. As in a frame, the later one wins a tie. */
  nearestHit(localRay: LocalRay, limit: number, facing: Facing, strokes?: StrokeTest): number {
    const margin = localRay.tolerance + (strokes?.reach ?? 0);
    const { triangles, firsts, counts, axes } = this.#nodes;
    const boxes = this.#boxes;
    const stack = this.#stack;
    const inverseX = 1 / localRay.dx;
    const inverseY = 1 / localRay.dy;
    const inverseZ = 1 / localRay.dz;
    // 3 where the ray meets a box's greater side first, else 0.
    const flipX = inverseX < 0 ? 3 : 0;
    const flipY = inverseY < 0 ? 3 : 0;
    const flipZ = inverseZ < 0 ? 3 : 0;
    const negativeAxes = (flipX ? 1 : 0) | (flipY ? 2 : 0) | (flipZ ? 4 : 0);
    // Measuring from just ahead of the origin and from just behind it widens every box by the margin.
    const aheadX = localRay.x + (flipX ? -margin : margin);
    const aheadY = localRay.y + (flipY ? -margin : margin);
    const aheadZ = localRay.z + (flipZ ? -margin : margin);
    const behindX = 2 * localRay.x - aheadX;
    const behindY = 2 * localRay.y - aheadY;
    const behindZ = 2 * localRay.z - aheadZ;

    let nearest = MISS;
    let nearestDistance = limit;
    stack[0] = 0;
    for (let stackSize = 1; stackSize > 0; ) {
      const node = stack[--stackSize];
      const at = node * BOX_LENGTH;
      // The ray is within the box while it is within all three slabs. A ray in a slab's own plane gives a NaN. That
      // makes each comparison false, so the box is not rejected.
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
        const nearer = (negativeAxes >> axes[node]) & 1;
        stack[stackSize++] = firsts[node] + 1 - nearer;
        stack[stackSize++] = firsts[node] + nearer;
        continue;
      }
      for (let place = firsts[node], end = place + counts[node]; place < end; place++) {
        const triangle = triangles[place];
        const distance = strokes ? strokes.hit(triangle) : this.hit(localRay, triangle, facing);
        if (distance === MISS || distance > nearestDistance) continue;
        if (distance < nearestDistance || triangle > nearest) nearest = triangle;
        nearestDistance = distance;
      }
    }
    return nearest;
  }

  /** Every triangle that touches the box, and some that are only near it, in rising order. */
  trianglesNear({ min, max }: Box3): number[] {
    const { triangles, firsts, counts } = this.#nodes;
    const boxes = this.#boxes;
    const found: number[] = [];
    const stack = [0];
    for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
      const at = node * BOX_LENGTH;
      if (boxes[at] > max.x || boxes[at + 1] > max.y || boxes[at + 2] > max.z) continue;
      if (boxes[at + 3] < min.x || boxes[at + 4] < min.y || boxes[at + 5] < min.z) continue;
      if (counts[node] === 0) stack.push(firsts[node], firsts[node] + 1);
      for (let place = 0; place < counts[node]; place++) found.push(triangles[firsts[node] + place]);
    }
    return found.sort((a, b) => a - b);
  }

  #cornerAt(place: number): Vec3 {
    const at = this.indices[place] * 3;
    return new Vec3(this.#positions[at], this.#positions[at + 1], this.#positions[at + 2]);
  }

  #build(): void {
    this.#nodes = buildBvhNodes(this.#positions, this.indices, this.#corners);
    this.#boxes = new Float32Array(this.#nodes.counts.length * BOX_LENGTH);
    this.#stack = new Int32Array(this.#nodes.depth);
    this.#builtCost = this.#fitBoxes();
  }

  /** Fits children before parents. Returns the cost: how many boxes a random ray through the root meets. */
  #fitBoxes(): number {
    const { triangles, firsts, counts } = this.#nodes;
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
        for (let corner = 0; corner < this.#corners; corner++) {
          const vertex = this.indices[triangles[place] * this.#corners + corner] * 3;
          growBox(boxes, at, this.#positions, vertex, vertex);
        }
      }
      area += boxArea(boxes, at);
    }
    return area / boxArea(boxes, 0);
  }
}
