// Builds a BVH from the top down, by the surface area heuristic: a set of triangles is split where the sum of each
// part's area times its number of triangles is least. The first query waits for this, so it bins only a sample of the
// triangles, along the longest axis alone, and splits small sets in the middle. Lines and points are taken for
// triangles with fewer corners.
import { BOX_LENGTH, boxArea, clearBox, growBox } from "./boxes.ts";

/** By the number of corners. Points are quick to test, and come in millions. */
const LEAF_SIZES = [0, 32, 8, 4];
const BIN_COUNT = 8;
const SAMPLE_SIZE = 64;

/** A binary tree over triangles. Node 0 is the root, siblings are neighbours, and children come after their parent. */
export interface BvhNodes {
  /** The numbers of the triangles, those of each leaf in a row. */
  triangles: Int32Array;
  /** For a leaf, where its row starts; for another node, its first child. */
  firsts: Int32Array;
  /** The length of a leaf's row, and 0 for another node. */
  counts: Uint8Array;
  /** The axis along which a node's first child lies below its second. */
  axes: Uint8Array;
  depth: number;
}

class Splitter {
  /** Of the last cut. */
  axis = 0;
  readonly triangles: Int32Array;
  readonly #positions: Float32Array;
  readonly #indices: Uint32Array;
  readonly #corners: number;
  readonly #centers: Float32Array;
  readonly #box = new Float32Array(BOX_LENGTH);
  readonly #binBoxes = new Float32Array(BIN_COUNT * BOX_LENGTH);
  readonly #binCounts = new Uint32Array(BIN_COUNT);
  readonly #costsAbove = new Float64Array(BIN_COUNT);

  constructor(positions: Float32Array, indices: Uint32Array, corners: number) {
    this.#corners = corners;
    this.#positions = positions;
    this.#indices = indices;
    this.triangles = new Int32Array(indices.length / corners);
    this.#centers = new Float32Array(3 * this.triangles.length);
    for (let triangle = 0; triangle < this.triangles.length; triangle++) {
      this.triangles[triangle] = triangle;
      for (let axis = 0; axis < 3; axis++) {
        let sum = 0;
        for (let corner = 0; corner < corners; corner++)
          sum += positions[indices[triangle * corners + corner] * 3 + axis];
        this.#centers[triangle * 3 + axis] = sum / corners;
      }
    }
  }

  /** Reorders those places of `triangles` into two parts, neither empty. Returns where the second starts. */
  split(start: number, end: number): number {
    const { triangles } = this;
    const centers = this.#centers;
    const step = Math.ceil((end - start) / SAMPLE_SIZE);
    const spread = this.#box;
    clearBox(spread, 0);
    for (let place = start; place < end; place += step) {
      growBox(spread, 0, centers, triangles[place] * 3, triangles[place] * 3);
    }
    let axis = 0;
    for (let other = 1; other < 3; other++) {
      if (spread[other + 3] - spread[other] > spread[axis + 3] - spread[axis]) axis = other;
    }
    this.axis = axis;
    const low = spread[axis];
    const binWidth = (spread[axis + 3] - low) / BIN_COUNT;
    // Triangles that share a centre cannot be told apart, and any cut will do.
    if (!(binWidth > 0 && binWidth < Infinity)) return (start + end) >>> 1;
    if (step > 1) this.#fillBins(start, end, step, axis, low, binWidth);
    const cut = low + binWidth * (step > 1 ? this.#cheapestCut() : BIN_COUNT / 2);

    let middle = start;
    for (let place = start; place < end; place++) {
      // Without a branch, which could not be predicted.
      const triangle = triangles[place];
      triangles[place] = triangles[middle];
      triangles[middle] = triangle;
      middle += +(centers[triangle * 3 + axis] < cut);
    }
    return middle;
  }

  #fillBins(start: number, end: number, step: number, axis: number, low: number, binWidth: number): void {
    this.#binCounts.fill(0);
    for (let bin = 0; bin < BIN_COUNT; bin++) clearBox(this.#binBoxes, bin * BOX_LENGTH);
    for (let place = start; place < end; place += step) {
      const at = this.triangles[place] * 3;
      const bin = Math.min(((this.#centers[at + axis] - low) / binWidth) | 0, BIN_COUNT - 1);
      this.#binCounts[bin]++;
      for (let corner = 0; corner < this.#corners; corner++) {
        const vertex = this.#indices[this.triangles[place] * this.#corners + corner] * 3;
        growBox(this.#binBoxes, bin * BOX_LENGTH, this.#positions, vertex, vertex);
      }
    }
  }

  /** The first bin of the upper part. */
  #cheapestCut(): number {
    const part = this.#box;
    clearBox(part, 0);
    for (let bin = BIN_COUNT - 1, count = 0; bin > 0; bin--) {
      count += this.#binCounts[bin];
      growBox(part, 0, this.#binBoxes, bin * BOX_LENGTH);
      this.#costsAbove[bin] = count * boxArea(part, 0);
    }
    clearBox(part, 0);
    let cut = BIN_COUNT / 2;
    let leastCost = Infinity;
    for (let bin = 0, count = 0; bin < BIN_COUNT - 1; bin++) {
      count += this.#binCounts[bin];
      growBox(part, 0, this.#binBoxes, bin * BOX_LENGTH);
      const cost = count * boxArea(part, 0) + this.#costsAbove[bin + 1];
      if (cost < leastCost) {
        leastCost = cost;
        cut = bin + 1;
      }
    }
    return cut;
  }
}

/** For at least one triangle. */
export function buildBvhNodes(positions: Float32Array, indices: Uint32Array, corners: number): BvhNodes {
  const splitter = new Splitter(positions, indices, corners);
  const { triangles } = splitter;
  const firsts = new Int32Array(2 * triangles.length);
  const counts = new Uint8Array(2 * triangles.length);
  const axes = new Uint8Array(2 * triangles.length);
  let nodeCount = 1;
  let depth = 0;
  const pending = [{ node: 0, start: 0, end: triangles.length, level: 1 }];
  for (let task = pending.pop(); task; task = pending.pop()) {
    const { node, start, end, level } = task;
    if (end - start <= LEAF_SIZES[corners]) {
      firsts[node] = start;
      counts[node] = end - start;
      depth = Math.max(depth, level);
      continue;
    }
    const middle = splitter.split(start, end);
    firsts[node] = nodeCount;
    axes[node] = splitter.axis;
    pending.push({ node: nodeCount + 1, start: middle, end, level: level + 1 });
    pending.push({ node: nodeCount, start, end: middle, level: level + 1 });
    nodeCount += 2;
  }
  return {
    triangles,
    firsts: firsts.slice(0, nodeCount),
    counts: counts.slice(0, nodeCount),
    axes: axes.slice(0, nodeCount),
    depth,
  };
}
