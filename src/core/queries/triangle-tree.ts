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
  // The nodes that a search has yet to visit, and where a ray enters each.
  #pending!: Uint32Array;
  #pendingEntries!: Float64Array;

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
    return [0, 1, 2].map((corner) => {
      const at = this.indices[triangle * 3 + corner] * 3;
      return new Vec3(this.#positions[at], this.#positions[at + 1], this.#positions[at + 2]);
    });
  }

  /** Tests one triangle, as `Probe.hitTriangle` does. */
  hit(probe: Probe, triangle: number, facing: Facing): number {
    const { indices } = this;
    const at = triangle * 3;
    return probe.hitTriangle(this.#positions, indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3, facing);
  }

  /** The nearest triangle that the ray hits within `limit`, or `MISS`. As in a frame, the later one wins a tie. */
  nearestHit(probe: Probe, limit: number, facing: Facing): number {
    const { triangles, firsts, counts } = this.#shape;
    const boxes = this.#boxes;
    const pending = this.#pending;
    const pendingEntries = this.#pendingEntries;
    let nearest = MISS;
    let pendingCount = 0;
    for (let node = 0; ; node = pending[--pendingCount]) {
      // Down to a leaf by the nearer child, since a hit there may rule the other out.
      while (counts[node] === 0) {
        const left = firsts[node];
        const leftEntry = probe.enterBox(boxes, left * BOX_LENGTH, limit);
        const rightEntry = probe.enterBox(boxes, (left + 1) * BOX_LENGTH, limit);
        if (leftEntry === MISS && rightEntry === MISS) break;
        const goesLeft = rightEntry === MISS || (leftEntry !== MISS && leftEntry <= rightEntry);
        node = goesLeft ? left : left + 1;
        if (leftEntry === MISS || rightEntry === MISS) continue;
        pending[pendingCount] = goesLeft ? left + 1 : left;
        pendingEntries[pendingCount++] = goesLeft ? rightEntry : leftEntry;
      }
      for (let place = firsts[node], end = place + counts[node]; place < end; place++) {
        const triangle = triangles[place];
        const distance = this.hit(probe, triangle, facing);
        if (distance === MISS || distance > limit || (distance === limit && triangle < nearest)) continue;
        limit = distance;
        nearest = triangle;
      }
      while (pendingCount > 0 && pendingEntries[pendingCount - 1] > limit) pendingCount--;
      if (pendingCount === 0) return nearest;
    }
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

  #build(): void {
    this.#shape = shapeTree(this.#positions, this.indices);
    this.#boxes = new Float32Array(this.#shape.counts.length * BOX_LENGTH);
    this.#pending = new Uint32Array(this.#shape.depth);
    this.#pendingEntries = new Float64Array(this.#shape.depth);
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
