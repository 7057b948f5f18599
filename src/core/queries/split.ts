// Shapes a tree from the top down, by the surface area heuristic: a set of triangles is cut where the sum of each
// part's area times its number of triangles is least. Only cuts between a few even bins of the longest axis are tried.
import { BOX_LENGTH, boxArea, clearBox, growBox } from "./boxes.ts";

const BIN_COUNT = 16;
const LEAF_SIZE = 4;

/** A binary tree over triangles. Node 0 is the root, siblings are neighbours, and children come after their parent. */
export interface TreeShape {
  /** The numbers of the triangles, those of each leaf in a row. */
  triangles: Uint32Array;
  /** For a leaf, where its row starts; for another node, its first child. */
  firsts: Uint32Array;
  /** The length of a leaf's row, and 0 for another node. */
  counts: Uint8Array;
  depth: number;
}

class Splitter {
  readonly triangles: Uint32Array;
  readonly #boxes: Float32Array;
  readonly #centers: Float32Array;
  readonly #spread = new Float32Array(BOX_LENGTH);
  readonly #binBoxes = new Float32Array(BIN_COUNT * BOX_LENGTH);
  readonly #binCounts = new Uint32Array(BIN_COUNT);
  readonly #costsAbove = new Float64Array(BIN_COUNT);
  /** The bin of the triangle at each place. */
  readonly #bins: Uint8Array;

  constructor(positions: Float32Array, indices: Uint32Array) {
    const count = indices.length / 3;
    const boxes = new Float32Array(count * BOX_LENGTH);
    const centers = new Float32Array(count * 3);
    this.triangles = new Uint32Array(count);
    for (let triangle = 0; triangle < count; triangle++) {
      this.triangles[triangle] = triangle;
      const at = triangle * BOX_LENGTH;
      clearBox(boxes, at);
      for (let corner = 0; corner < 3; corner++) {
        const vertex = indices[triangle * 3 + corner] * 3;
        growBox(boxes, at, positions, vertex, vertex);
      }
      for (let axis = 0; axis < 3; axis++) centers[triangle * 3 + axis] = (boxes[at + axis] + boxes[at + 3 + axis]) / 2;
    }
    this.#boxes = boxes;
    this.#centers = centers;
    this.#bins = new Uint8Array(count);
  }

  /** Reorders those places of `triangles` into two parts, neither empty. Returns where the second starts. */
  split(start: number, end: number): number {
    // Triangles that share a centre cannot be told apart, and any cut will do.
    if (!this.#fillBins(start, end)) return (start + end) >>> 1;
    const cut = this.#cheapestCut();
    const { triangles } = this;
    let middle = start;
    for (let place = start; place < end; place++) {
      if (this.#bins[place] >= cut) continue;
      const triangle = triangles[place];
      triangles[place] = triangles[middle];
      triangles[middle++] = triangle;
    }
    return middle;
  }

  /** Afterwards, neither the first bin nor the last is empty. Returns false if that cannot be. */
  #fillBins(start: number, end: number): boolean {
    const { triangles } = this;
    const spread = this.#spread;
    clearBox(spread, 0);
    for (let place = start; place < end; place++) {
      growBox(spread, 0, this.#centers, triangles[place] * 3, triangles[place] * 3);
    }
    let axis = 0;
    for (let other = 1; other < 3; other++) {
      if (spread[other + 3] - spread[other] > spread[axis + 3] - spread[axis]) axis = other;
    }
    const low = spread[axis];
    const binsPerUnit = (BIN_COUNT - 0.01) / (spread[axis + 3] - low);
    if (!(binsPerUnit > 0 && binsPerUnit < Infinity)) return false;

    this.#binCounts.fill(0);
    for (let bin = 0; bin < BIN_COUNT; bin++) clearBox(this.#binBoxes, bin * BOX_LENGTH);
    for (let place = start; place < end; place++) {
      const bin = ((this.#centers[triangles[place] * 3 + axis] - low) * binsPerUnit) | 0;
      this.#bins[place] = bin;
      this.#binCounts[bin]++;
      growBox(this.#binBoxes, bin * BOX_LENGTH, this.#boxes, triangles[place] * BOX_LENGTH);
    }
    return true;
  }

  /** The first bin of the upper part. */
  #cheapestCut(): number {
    const part = this.#spread;
    clearBox(part, 0);
    for (let bin = BIN_COUNT - 1, count = 0; bin > 0; bin--) {
      count += this.#binCounts[bin];
      growBox(part, 0, this.#binBoxes, bin * BOX_LENGTH);
      this.#costsAbove[bin] = count * boxArea(part, 0);
    }
    clearBox(part, 0);
    let cut = 1;
    let leastCost = Infinity;
    for (let bin = 0, count = 0; bin < BIN_COUNT - 1; bin++) {
      count += this.#binCounts[bin];
      growBox(part, 0, this.#binBoxes, bin * BOX_LENGTH);
      const cost = count * boxArea(part, 0) + this.#costsAbove[bin + 1];
      if (cost >= leastCost) continue;
      leastCost = cost;
      cut = bin + 1;
    }
    return cut;
  }
}

/** For at least one triangle. */
export function shapeTree(positions: Float32Array, indices: Uint32Array): TreeShape {
  const splitter = new Splitter(positions, indices);
  const { triangles } = splitter;
  const firsts = new Uint32Array(2 * triangles.length);
  const counts = new Uint8Array(2 * triangles.length);
  let nodeCount = 1;
  let depth = 0;
  const pending = [{ node: 0, start: 0, end: triangles.length, level: 1 }];
  for (let task = pending.pop(); task; task = pending.pop()) {
    const { node, start, end, level } = task;
    if (end - start <= LEAF_SIZE) {
      firsts[node] = start;
      counts[node] = end - start;
      depth = Math.max(depth, level);
      continue;
    }
    const middle = splitter.split(start, end);
    firsts[node] = nodeCount;
    pending.push({ node: nodeCount + 1, start: middle, end, level: level + 1 });
    pending.push({ node: nodeCount, start, end: middle, level: level + 1 });
    nodeCount += 2;
  }
  return { triangles, firsts: firsts.slice(0, nodeCount), counts: counts.slice(0, nodeCount), depth };
}
