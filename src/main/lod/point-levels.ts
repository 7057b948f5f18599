// Levels of detail for a point cloud. Level n cuts the cloud's cube into 2^n cells each way, and keeps one point of
// each cell. A level has all points of those before it, so none is stored twice: the Morton curve is cut into clusters,
// and each lists its points coarsest first. A frame draws the start of each cluster.
import { gather } from "../../core/formats/vertex-arrays.ts";
import { PointCluster } from "../../core/generated/records.ts";
import {
  ATTRIBUTE_NAMES,
  type Attribute,
  type AttributeName,
  boundsOf,
  roundedBox,
} from "../../core/geometry/attributes.ts";
import type { Geometry } from "../../core/geometry/geometry.ts";
import type { PointLevels } from "../../core/geometry/point-levels.ts";
import { CLUSTER_BYTES, CLUSTER_SHIFT, CLUSTER_SIZE, FULL_POINT_LEVEL } from "../../core/kernels/scene/constants.ts";
import { TrackedArray } from "../../core/memory/tracked-array.ts";
import { gatherInSlices, inRanges, type Work } from "../slices.ts";
import { MortonSort } from "./morton-sort.ts";
import { isScattered, measureSizes, sortByLevel } from "./point-cluster.ts";
import { type Copier, colorsFit, copyFloats, copyTriples, PACKERS } from "./point-packing.ts";

/** The spacing is measured in cells that hold at least so many points, since smaller ones are empty by chance. */
const POINTS_PER_CELL = 6;

const tracked = (data: TrackedArray["data"], stride = 1): TrackedArray => new TrackedArray(data, stride, CLUSTER_SHIFT);

const countsOf = (clusters: Uint8Array, { address }: PointCluster): Uint16Array =>
  new Uint16Array(clusters.buffer, address + PointCluster.BYTES, FULL_POINT_LEVEL + 1);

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
      const ownSizes = sizes && gather(sizes, 1, indices ? points.map((point) => indices[point]) : points);
      sortByLevel(points, levels, ownSizes, countsOf(clusters, record));
      record.rootSize = rootSize;
      yield;
    }
    this.order = order;
    this.#vertices = indices ? order.map((point) => indices[point]) : order;
    Object.assign(this.attributes, { clusters: tracked(clusters), mergeLevels: tracked(splits) });
    for (const name of ATTRIBUTE_NAMES) if (attributes[name]) yield* this.#copy(name, attributes[name]);
    yield* this.#describeClusters(clusters, record);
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
    const [copier, stride] = packer ? [packer, 1] : [source.stride === 3 ? copyTriples : copyFloats, source.stride];
    const target = new (name === "sizes" ? Uint16Array : packer ? Uint32Array : Float32Array)(
      stride * this.order.length,
    );
    yield* inRanges(this.order.length, (start, end) => copier(source, this.#vertices, target, start, end));
    this.#copiers.set(name, copier);
    this.attributes[name] = tracked(target, stride);
  }

  *#describeClusters(clusters: Uint8Array, record: PointCluster): Work {
    const { positions, sizes } = this.attributes;
    record.address = 0;
    for (let start = 0; start < this.order.length; start += CLUSTER_SIZE, record.address += CLUSTER_BYTES) {
      const own = positions.data.subarray(3 * start, 3 * (start + CLUSTER_SIZE)) as Float32Array;
      Object.assign(record, roundedBox(boundsOf(own)));
      record.isScattered = isScattered(own, countsOf(clusters, record));
      [record.largestSize, record.meanSize] = sizes
        ? measureSizes(sizes.data.subarray(start, start + CLUSTER_SIZE) as Uint16Array)
        : [1, 1];
      yield;
    }
  }
}

/** The geometry must not be edited meanwhile. One that morph targets move gets none. */
export function* addPointLevels(geometry: Geometry): Work {
  if ((geometry.indices?.length ?? geometry.vertexCount) === 0 || geometry.morphCount > 0) return;
  geometry.setPointLevels(yield* new SortedCloud(geometry).build());
}
