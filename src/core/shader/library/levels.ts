// Samples one level of a texture: wraps the coordinates, and finds the texels' addresses. Every coordinate, NaN too,
// is clamped into the image before it becomes an address.
import { TEXEL_BYTES } from "../../texture/image.ts";
import type { SamplerType } from "../ir/environment.ts";
import type { Instructions, Operand } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";
import { LEVEL_BYTES, LevelRecord, type SamplerKey, SamplerRecord, Wrap } from "./sampler-state.ts";
import { LANES, rounded, transpose } from "./swizzles.ts";
import { type DepthReading, fetchTexel, filterTexels, mixOf, pointersOf, shareOf, WEIGHT_BITS } from "./texels.ts";

export interface Level {
  /** Width, height and layers. */
  sizes: Value[];
  origin: Value;
  rowBytes: Value;
  layerBytes: Value;
  /** `rowBytes` again, if all lanes of a vector have the same. */
  rowStep: Value | undefined;
}

/** Entry `index` of a sampler's record. If all lanes of a vector have the same, that takes fewer loads. */
export function levelAt(b: Instructions, record: Value, index: Value, isSameInVector: boolean): Level {
  const offset = b.imul(index, LEVEL_BYTES);
  const entry = (lane: number): Value => b.pointerAdd(record, b.pointerInLane(offset, lane));
  const isShared = isSameInVector || index.isInvariant;
  const word = (field: LevelRecord): Value =>
    isShared
      ? b.loadWord(entry(0), SamplerRecord.Levels + field)
      : b.gather(record, offset, SamplerRecord.Levels + field);
  const [width, height, rowBytes, origin] = isShared
    ? [LevelRecord.Width, LevelRecord.Height, LevelRecord.RowBytes, LevelRecord.Origin].map(word)
    : transpose(
        b,
        LANES.map((lane) => b.load("v128.load", entry(lane), SamplerRecord.Levels)),
      );
  return {
    sizes: [width, height, word(LevelRecord.Layers)],
    origin,
    rowBytes,
    layerBytes: word(LevelRecord.LayerBytes),
    rowStep: isShared ? b.loadPointer(entry(0), SamplerRecord.Levels + LevelRecord.RowBytes) : undefined,
  };
}

export function addressOf(b: Instructions, { storage }: SamplerKey, level: Level, [x, y, layer]: Value[]): Value {
  const start = layer ? b.iadd(level.origin, b.imul(layer, level.layerBytes)) : level.origin;
  return b.iadd(b.iadd(start, b.imul(x, TEXEL_BYTES[storage])), b.imul(y, level.rowBytes));
}

/** Into 0..1, unless it is only to be clamped. */
function fold(b: Instructions, coordinate: Value, wrap: Wrap): Value {
  if (wrap === Wrap.Repeat) return b.fsub(coordinate, b.floor(coordinate));
  if (wrap === Wrap.Clamp) return coordinate;
  return b.fabs(b.fsub(coordinate, b.fmul(b.nearest(b.fmul(coordinate, 0.5)), 2)));
}

function nearestTexel(b: Instructions, coordinate: Value, size: Value, wrap: Wrap): Value {
  return rounded(b, b.fclamp(b.floor(b.fmul(fold(b, coordinate, wrap), size)), 0, b.fsub(size, 1)));
}

const STEPS = 1 << WEIGHT_BITS;

/** The first of the two texels to mix, and the weight of the second. A cube's faces start in their border, at -1. */
function linearTexels(b: Instructions, coordinate: Value, size: Value, wrap: Wrap | "border", snaps?: Value): Value[] {
  const steps = b.fmul(size, STEPS);
  let place = b.fmul(wrap === "border" ? coordinate : fold(b, coordinate, wrap), steps);
  if (snaps) {
    const center = b.fmad(b.floor(b.fmul(b.fmin(b.fsub(steps, 1), place), 1 / STEPS)), STEPS, STEPS / 2);
    place = b.select(snaps, center, place);
  }
  const fromFirstCenter = (value: Value): Value => rounded(b, value, -STEPS / 2);
  let fixed: Value;
  if (wrap === Wrap.Repeat) {
    // Before the first centre it is negative, and so the greater of the two as an unsigned number.
    fixed = fromFirstCenter(b.fmax(0, place));
    fixed = b.umin(fixed, b.iadd(fixed, rounded(b, steps)));
  } else if (wrap === "border") fixed = fromFirstCenter(b.fclamp(place, 0, b.fadd(steps, STEPS / 2 - 1)));
  else fixed = fromFirstCenter(b.fclamp(place, STEPS / 2, b.fsub(steps, STEPS / 2)));
  return [b.shr(fixed, WEIGHT_BITS), b.and(fixed, STEPS - 1)];
}

export interface LevelLookup {
  key: SamplerKey;
  dimension: SamplerType["dimension"];
  /** Within a cube's face, if it is one. */
  coordinates: Value[];
  offset: readonly Operand[] | undefined;
  /** Where the filters for magnifying and minifying differ: the lanes that take the nearest texel. */
  snaps: Value | undefined;
  readDepth: DepthReading;
}

export function sampleLevel(b: Instructions, lookup: LevelLookup, level: Level): Value[] {
  const { key, dimension, offset, snaps, readDepth } = lookup;
  const { sizes, rowStep } = level;
  const coordinates = lookup.coordinates.map((value, axis) =>
    offset?.[axis] ? b.fadd(value, b.fdiv(offset[axis], sizes[axis])) : value,
  );
  const layer =
    dimension === "2DArray"
      ? rounded(b, b.fclamp(b.floor(b.fadd(coordinates[2], 0.5)), 0, b.fsub(sizes[2], 1)))
      : undefined;
  const axes = dimension === "3D" ? [0, 1, 2] : [0, 1];
  const layers = layer ? [layer] : [];
  if (!key.magnifiesLinearly && !key.minifiesLinearly) {
    const texel = axes.map((axis) =>
      nearestTexel(b, coordinates[axis], sizes[axis], dimension === "Cube" ? Wrap.Clamp : key.wraps[axis]),
    );
    return fetchTexel(b, key.storage, addressOf(b, key, level, [...texel, ...layers]), readDepth);
  }

  const [[x, across], [y, down], slices] = axes.map((axis) =>
    linearTexels(b, coordinates[axis], sizes[axis], dimension === "Cube" ? "border" : key.wraps[axis], snaps),
  );
  const filter = (...slice: Value[]): Value[] => {
    const address = addressOf(b, key, level, [x, y, ...slice]);
    const upper = pointersOf(b, address);
    const lower = rowStep
      ? upper.map((row) => b.pointerAdd(row, rowStep))
      : pointersOf(b, b.iadd(address, level.rowBytes));
    return filterTexels(b, key, { upper, lower, across, down }, readDepth);
  };
  if (!slices) return filter(...layers);
  const [z, deeper] = slices;
  const next = b.iadd(z, 1);
  const [near, far] = [filter(z), filter(b.and(next, b.ine(next, rounded(b, sizes[2]))))];
  return near.map((channel, index) => mixOf(key)(b, channel, far[index], shareOf(b, deeper)));
}
