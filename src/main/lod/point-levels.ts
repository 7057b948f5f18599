// Levels of detail for a point cloud. Level n cuts the cloud's cube into 2^n cells each way, and keeps the first point
// of each cell along the Morton curve. So a level has all points of those before it, and none is stored twice: the curve
// is cut into clusters, and each lists its points coarsest first. A frame draws the start of each cluster.
import { PointCluster } from "../../core/generated/records.ts";
import { ATTRIBUTE_NAMES, type Attribute, type AttributeName, boundsOf } from "../../core/geometry/attributes.ts";
import type { Geometry } from "../../core/geometry/geometry.ts";
import type { PointLevels } from "../../core/geometry/point-levels.ts";
import { CLUSTER_BYTES, CLUSTER_SHIFT, CLUSTER_SIZE, FULL_POINT_LEVEL } from "../../core/kernels/scene/constants.ts";
import { TrackedArray } from "../../core/memory/tracked-array.ts";
import { gatherInSlices, inRanges, type Work } from "../slices.ts";
import { MortonSort } from "./morton-sort.ts";
import { type Copier, colorsFit, copyFloats, PACKERS } from "./point-packing.ts";

/** A point stands for none that is more than this many times its size. */
const SIZE_TOLERANCE = 1.25;
/** The spacing is measured in cells that hold at least so many points, since smaller ones are empty by chance. */
const POINTS_PER_CELL = 6;

const tracked = (data: TrackedArray["data"], stride = 1): TrackedArray => new TrackedArray(data, stride, CLUSTER_SHIFT);

/** Moves each point that is larger than what would stand for it to a coarser level. */
function promoteLarge(levels: Uint8Array, sizeAt: (place: number) => number): void {
  /** For each level, the largest size that it keeps in the present cell. */
  const kept = new Float32Array(FULL_POINT_LEVEL + 1);
  for (let place = 0; place < levels.length; place++) {
    const size = sizeAt(place);
    let level = levels[place];
    kept.fill(0, level);
    while (level > 0 && size > SIZE_TOLERANCE * kept[level - 1]) level--;
    levels[place] = level;
    for (; level < kept.length; level++) kept[level] = Math.max(kept[level], size);
  }
}

/** Sorts a cluster's points by their levels, which it turns into their merge levels, and counts them. */
function sortByLevel(order: Uint32Array, levels: Uint8Array, counts: Uint16Array): void {
  const [points, ownLevels] = [order.slice(), levels.slice()];
  for (let place = 0; place < points.length; place++) counts[ownLevels[place]]++;
  for (let level = 0, sum = 0; level < counts.length; level++) {
    sum += counts[level];
    counts[level] = sum - counts[level];
  }
  for (let place = 0; place < points.length; place++) {
    const to = counts[ownLevels[place]]++;
    order[to] = points[place];
    // It is a stand-in once the point after it is left out, and one level sooner beside a neighbour, to close gaps.
    const nearer = Math.max(ownLevels[place], place + 1 < points.length ? ownLevels[place + 1] : 0);
    levels[to] = Math.min(nearer + 1, FULL_POINT_LEVEL);
  }
}

function* spacingOf({ splits, rootSize }: MortonSort): Work<number> {
  const newCells = new Uint32Array(FULL_POINT_LEVEL + 1);
  yield* inRanges(splits.length, (start, end) => {
    for (let place = start; place < end; place++) newCells[splits[place]]++;
  });
  // Points in the very same place count as one.
  const count = splits.length - newCells[FULL_POINT_LEVEL];
  let [level, cells, cellSize] = [1, 1, rootSize];
  for (; level < FULL_POINT_LEVEL && POINTS_PER_CELL * (cells + newCells[level]) <= count; cellSize /= 2)
    cells += newCells[level++];
  return cellSize * Math.sqrt(cells / count);
}

class SortedCloud implements PointLevels {
  readonly attributes = {} as { -readonly [Name in keyof PointLevels["attributes"]]: PointLevels["attributes"][Name] };
  order!: Uint32Array;
  spacing = 0;
  readonly #geometry: Geometry;
  /** The vertex of each point. Without indices, it is `order`. */
  #vertices!: Uint32Array;
  readonly #copiers = new Map<AttributeName, Copier>();

  constructor(geometry: Geometry) {
    this.#geometry = geometry;
  }

  *build(): Work<this> {
    const { positions, sizes, attributes } = this.#geometry;
    const indices = this.#geometry.indices as Uint32Array | undefined;
    const listed = indices ? yield* gatherInSlices(positions, 3, indices) : positions;
    const sort = new MortonSort(listed, this.#geometry.getBounds());
    yield* sort.run();
    this.spacing = yield* spacingOf(sort);
    const { order, splits, rootSize } = sort;
    const clusters = new Uint8Array(Math.ceil(order.length / CLUSTER_SIZE) * CLUSTER_BYTES);
    const record = new PointCluster({ view: new DataView(clusters.buffer) }, 0);
    for (let start = 0; start < order.length; start += CLUSTER_SIZE, record.address += CLUSTER_BYTES) {
      const [points, levels] = [
        order.subarray(start, start + CLUSTER_SIZE),
        splits.subarray(start, start + CLUSTER_SIZE),
      ];
      levels[0] = 0;
      if (sizes) promoteLarge(levels, (place) => sizes[indices?.[points[place]] ?? points[place]]);
      sortByLevel(
        points,
        levels,
        new Uint16Array(clusters.buffer, record.address + PointCluster.BYTES, FULL_POINT_LEVEL + 1),
      );
      record.rootSize = rootSize;
      yield;
    }
    this.order = order;
    this.#vertices = indices ? order.map((point) => indices[point]) : order;
    Object.assign(this.attributes, { clusters: tracked(clusters), mergeLevels: tracked(splits) });
    for (const name of ATTRIBUTE_NAMES) if (attributes[name]) yield* this.#copy(name, attributes[name]);
    yield* this.#boundClusters(record);
    return this;
  }

  follow(name: AttributeName, firstVertex: number, count: number): boolean {
    const [source, target] = [this.#geometry.attributes[name] as Attribute, this.attributes[name] as TrackedArray];
    const copier = this.#copiers.get(name) as Copier;
    if (name === "positions" || name === "sizes") return false;
    if (copier === PACKERS.colors && !colorsFit(source, firstVertex, firstVertex + count)) return false;
    const vertices = this.#vertices;
    for (let place = 0; place < vertices.length; place++) {
      if ((vertices[place] - firstVertex) >>> 0 >= count) continue;
      copier(source, vertices, target.data as Float32Array, place, place + 1);
      target.touch(place);
    }
    return true;
  }

  *#copy(name: AttributeName, source: Attribute): Work {
    let packer = PACKERS[name];
    yield* inRanges(name === "colors" ? source.rowCount : 0, (start, end) => {
      if (!colorsFit(source, start, end)) packer = undefined;
    });
    const [copier, stride] = packer ? [packer, 1] : [copyFloats, source.stride];
    const target = new (packer ? Uint32Array : Float32Array)(stride * this.order.length);
    yield* inRanges(this.order.length, (start, end) => copier(source, this.#vertices, target, start, end));
    this.#copiers.set(name, copier);
    this.attributes[name] = tracked(target, stride);
  }

  *#boundClusters(record: PointCluster): Work {
    const { positions, sizes } = this.attributes;
    record.address = 0;
    for (let start = 0; start < this.order.length; start += CLUSTER_SIZE, record.address += CLUSTER_BYTES) {
      const { center, size } = boundsOf(positions.data.subarray(3 * start, 3 * (start + CLUSTER_SIZE)) as Float32Array);
      const drift = center.distance(center.toArray().map(Math.fround));
      record.center = center.toArray();
      record.extent = size.toArray().map((length) => length / 2 + drift);
      record.largestSize = sizes ? Math.max(...sizes.data.subarray(start, start + CLUSTER_SIZE)) : 1;
      yield;
    }
  }
}

/** The geometry must not be edited meanwhile. One that morph targets move gets none. */
export function* addPointLevels(geometry: Geometry): Work {
  if ((geometry.indices?.length ?? geometry.vertexCount) === 0 || geometry.morphCount > 0) return;
  geometry.setPointLevels(yield* new SortedCloud(geometry).build());
}
