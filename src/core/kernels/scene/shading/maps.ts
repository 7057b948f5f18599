// The maps besides the colour's. They are read in the order in which each can take over most of the work of the one
// before, the colour map included: its coordinates, its taps, or its very texels.

import { addressOf, after, at, bytesOf, exists, nth, setVector, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { squared } from "../../support/powers";
import {
  allW,
  allX,
  allY,
  allZ,
  eachX,
  eachY,
  eachZ,
  greater,
  mulAdd,
  over,
  plus,
  splat,
  splatInt,
  times,
} from "../../support/simd";
import { castsByMaps, materialOf } from "../draws";
import { BUMP_ABOVE, BUMP_RIGHT, MAP_COUNT, MapSlot, SPANS_PER_BATCH } from "../material-constants";
import { MapRecord, MipLevel } from "../records/materials";
import { Channel } from "./fetch";
import { atPixelOf, derivativeOverW } from "./plane";
import { applyAlphas, fetchFound, findTexels, measureFootprints } from "./sample";
import { Feature, hasMap, mapOf, READS_ALPHA } from "./shader-key";
import { Batch, columnsOfSpan, Rgba, reservePerSpan, rowOfSpan } from "./span";
import { Attribute, attributeOf } from "./surface";

/** A span's UVs, and their derivatives across and down. */
@unmanaged
class Coordinates {
  u: v128;
  v: v128;
  uPerX: v128;
  vPerX: v128;
  uPerY: v128;
  vPerY: v128;
}

/** The texels of one batch. */
@unmanaged
export class MapReader {
  /** One for each span, of this set of UVs, or of none if that is -1. */
  coordinates: Coordinates;
  uvSet: i32;
  /** A bit for each `MapSlot` that was read. */
  slots: i32;
  /** For each slot and the bump map's two neighbours, the address of an `Rgba` for each span. */
  texelsBySlot: usize;
  /** Room for those. Maps that read the same share theirs, and a slot without a map has white. */
  buffers: Rgba;
  white: Rgba;
}

export function reserveMapReader(): MapReader {
  const maps = changetype<MapReader>(reserve(bytesOf<MapReader>()));
  maps.coordinates = reservePerSpan<Coordinates>();
  maps.texelsBySlot = reserve(4 * (BUMP_ABOVE + 1));
  maps.buffers = changetype<Rgba>(reserve((BUMP_ABOVE + 1) * SPANS_PER_BATCH * bytesOf<Rgba>()));
  maps.white = reservePerSpan<Rgba>();
  for (let index = 0; index < 4 * SPANS_PER_BATCH; index++) setVector(addressOf(maps.white), index, splat(1));
  return maps;
}

// @inline
export function texelsOf(maps: MapReader, slot: i32): Rgba {
  return changetype<Rgba>(wordAt(maps.texelsBySlot, slot));
}

function interpolateUvSet(batch: Batch, attribute: Attribute, coordinates: Coordinates): void {
  for (let span = batch.start, end = batch.end, own = coordinates; span !== end; span = after(span), own = after(own)) {
    const x = columnsOfSpan(span);
    const y = rowOfSpan(span);
    const p0 = attributeOf(span, 0, attribute);
    const p1 = attributeOf(span, 1, attribute);
    const p2 = attributeOf(span, 2, attribute);
    const p3 = attributeOf(span, 3, attribute);
    let a = atPixelOf(p0, 0, x, y);
    let b = atPixelOf(p1, 1, x, y);
    let c = atPixelOf(p2, 2, x, y);
    let d = atPixelOf(p3, 3, x, y);
    const w = over(splat(1), eachZ(a, b, c, d));
    const u = times(eachX(a, b, c, d), w);
    const v = times(eachY(a, b, c, d), w);
    own.u = u;
    own.v = v;
    a = p0.perX;
    b = p1.perX;
    c = p2.perX;
    d = p3.perX;
    own.uPerX = times(derivativeOverW(u, eachX(a, b, c, d), eachZ(a, b, c, d)), w);
    own.vPerX = times(derivativeOverW(v, eachY(a, b, c, d), eachZ(a, b, c, d)), w);
    a = p0.perY;
    b = p1.perY;
    c = p2.perY;
    d = p3.perY;
    own.uPerY = times(derivativeOverW(u, eachX(a, b, c, d), eachZ(a, b, c, d)), w);
    own.vPerY = times(derivativeOverW(v, eachY(a, b, c, d), eachZ(a, b, c, d)), w);
  }
}

// @inline
function transformedU(matrix: v128, u: v128, v: v128): v128 {
  return mulAdd(allX(matrix), u, times(allZ(matrix), v));
}

// @inline
function transformedV(matrix: v128, u: v128, v: v128): v128 {
  return mulAdd(allY(matrix), u, times(allW(matrix), v));
}

// @inline
function transformedLengthSquared(matrix: v128, u: v128, v: v128): v128 {
  return plus(squared(transformedU(matrix, u, v)), squared(transformedV(matrix, u, v)));
}

/** Sets the spans' coordinates for a map, as if each pixel lay some pixels `across` and `down`. */
function findCoordinates(batch: Batch, maps: MapReader, map: MapRecord, across: f32, down: f32): void {
  if (maps.uvSet !== map.uvSet) interpolateUvSet(batch, Attribute.FirstUvs + map.uvSet, maps.coordinates);
  maps.uvSet = map.uvSet;
  const size = sizeOf(map);
  const matrix = map.matrix;
  const offsetU = splat(map.offsetU);
  const offsetV = splat(map.offsetV);
  const toTexels = times(matrix, f32x4(size.width, size.height, size.width, size.height));
  for (let span = batch.start, end = batch.end, own = maps.coordinates; span !== end; span = after(span)) {
    const u = mulAdd(own.uPerX, splat(across), mulAdd(own.uPerY, splat(down), own.u));
    const v = mulAdd(own.vPerX, splat(across), mulAdd(own.vPerY, splat(down), own.v));
    const alongX = transformedLengthSquared(toTexels, own.uPerX, own.vPerX);
    span.footprint = greater(alongX, transformedLengthSquared(toTexels, own.uPerY, own.vPerY));
    span.u = plus(transformedU(matrix, u, v), offsetU);
    span.v = plus(transformedV(matrix, u, v), offsetV);
    own = after(own);
  }
  measureFootprints(batch);
}

// @inline
function sizeOf(map: MapRecord): MipLevel {
  return at<MipLevel>(map.texture.levels, 0);
}

/** What two maps have in common. Each includes those before it. */
enum Likeness {
  None,
  /** Their footprints differ by one factor. */
  Coordinates,
  Taps,
  Texels,
}

function likenessOf(a: MapRecord, b: MapRecord): Likeness {
  if (!exists(b) || a.uvSet !== b.uvSet || a.offsetU !== b.offsetU || a.offsetV !== b.offsetV) return Likeness.None;
  if (v128.any_true(v128.xor(a.matrix, b.matrix))) return Likeness.None;
  const ofA = a.texture;
  const ofB = b.texture;
  if (ofA === ofB) return Likeness.Texels;
  // The colour map's coordinates lack whole periods where it repeats.
  if (ofA.wrapU !== ofB.wrapU || ofA.wrapV !== ofB.wrapV) return Likeness.None;
  if (sizeOf(a).width * sizeOf(b).height !== sizeOf(b).width * sizeOf(a).height) return Likeness.None;
  const filtersAlike = ofA.magnifiesNearest === ofB.magnifiesNearest && ofA.minifiesNearest === ofB.minifiesNearest;
  const levelsAlike = ofA.levelCount === ofB.levelCount && ofA.blendsLevels === ofB.blendsLevels;
  return filtersAlike && levelsAlike && sizeOf(a).width === sizeOf(b).width ? Likeness.Taps : Likeness.Coordinates;
}

/** Those that shading reads of the map in a slot. The others are left unset. */
function channelsOf(slot: MapSlot): Channel {
  switch (slot) {
    case MapSlot.Specular:
    case MapSlot.Occlusion:
    case MapSlot.Transmission:
    case MapSlot.Clearcoat:
    case MapSlot.Iridescence:
      return Channel.Red;
    case MapSlot.Alpha:
    case MapSlot.Roughness:
    case MapSlot.Thickness:
    case MapSlot.ClearcoatRoughness:
    case MapSlot.IridescenceThickness:
      return Channel.Green;
    case MapSlot.Metalness:
      return Channel.Blue;
    case MapSlot.SpecularIntensity:
    case MapSlot.SheenRoughness:
      return Channel.Alpha;
    default:
      return Channel.Color;
  }
}

/** Fetches what was found last into a slot's own buffer. */
function fetchInto(batch: Batch, maps: MapReader, map: MapRecord, slot: i32, channels: Channel): void {
  const texels = nth(maps.buffers, slot * SPANS_PER_BATCH);
  setWord(maps.texelsBySlot, slot, i32(addressOf(texels)));
  fetchFound(batch, map.texture, channels, texels);
}

/** `last` is the map whose coordinates the spans hold and whose texels were found, if there is one. */
function readSlots(batch: Batch, maps: MapReader, slots: i32, last: MapRecord): void {
  const draw = batch.draw;
  let footprintWidth: f32 = exists(last) ? sizeOf(last).width : 0;
  while (slots) {
    let slot = ctz(slots);
    let likeness = Likeness.None;
    for (let others = slots; others && likeness < Likeness.Taps; others &= others - 1) {
      const own = likenessOf(mapOf(draw, ctz(others)), last);
      if (own > likeness) slot = ctz(others);
      likeness = max(likeness, own);
    }
    last = mapOf(draw, slot);
    if (likeness === Likeness.None) {
      findCoordinates(batch, maps, last, 0, 0);
      footprintWidth = sizeOf(last).width;
    }
    const ratio = sizeOf(last).width / footprintWidth;
    if (likeness < Likeness.Taps) findTexels(batch, last.texture, ratio * ratio);

    // glTF packs occlusion, roughness and metalness into one image, which is read once.
    let channels = channelsOf(slot);
    slots ^= 1 << slot;
    for (let others = slots; others; others &= others - 1) {
      const other = mapOf(draw, ctz(others));
      if (other.texture !== last.texture || likenessOf(other, last) !== Likeness.Texels) continue;
      channels |= channelsOf(ctz(others));
      setWord(maps.texelsBySlot, ctz(others), i32(addressOf(nth(maps.buffers, slot * SPANS_PER_BATCH))));
      slots ^= others & -others;
    }
    fetchInto(batch, maps, last, slot, channels);
  }
}

/** The three samples of a bump map are subtracted, so they are all found in one way. */
function readHeights(batch: Batch, maps: MapReader, slot: i32, across: f32, down: f32): void {
  const bump = mapOf(batch.draw, MapSlot.Bump);
  findCoordinates(batch, maps, bump, across, down);
  findTexels(batch, bump.texture, 1);
  fetchInto(batch, maps, bump, slot, Channel.Red);
}

/** Applies the alpha map, and samples all the maps that lighting and emission read. Call it right after the colour map. */
// @optional detailed
export function readMaps(batch: Batch, maps: MapReader): void {
  const key = batch.shaderKey;
  const draw = batch.draw;
  const readsAll = materialOf(draw).hasSurfaceShader;
  const ofVisibility = castsByMaps(draw) ? (1 << MapSlot.Transmission) | (1 << MapSlot.Metalness) : 0;
  const ofLighting = materialOf(draw).lightingMaps & (key & Feature.VisibilityOnly && !readsAll ? ofVisibility : -1);
  let slots = 0;
  for (
    let wanted = ofLighting | (key & READS_ALPHA || readsAll ? 1 << MapSlot.Alpha : 0);
    wanted;
    wanted &= wanted - 1
  ) {
    if (hasMap(draw, ctz(wanted))) slots |= wanted & -wanted;
  }
  const white = splatInt(i32(addressOf(maps.white)));
  for (let slot = 0; slot < MAP_COUNT; slot += 4) setVector(maps.texelsBySlot, slot >> 2, white);
  maps.slots = slots;
  maps.uvSet = -1;
  readSlots(
    batch,
    maps,
    slots & ~(1 << MapSlot.Bump),
    key & Feature.Textured ? mapOf(draw, MapSlot.Color) : changetype<MapRecord>(0),
  );
  if (slots & (1 << MapSlot.Bump)) {
    readHeights(batch, maps, MapSlot.Bump, 0, 0);
    readHeights(batch, maps, BUMP_RIGHT, 1, 0);
    readHeights(batch, maps, BUMP_ABOVE, 0, -1);
  }
  if (slots & (1 << MapSlot.Alpha)) applyAlphas(batch, texelsOf(maps, MapSlot.Alpha), 1);
}
