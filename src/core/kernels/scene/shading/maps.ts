// The maps besides the colour's. Their coordinates are interpolated once for each set of UVs, and transformed for each map.

import { addressOf, after, at, bytesOf, nth, setVector, setWord, wordAt } from "../../support/arrays";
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
  times,
} from "../../support/simd";
import { materialOf } from "../draws";
import { BUMP_ABOVE, BUMP_RIGHT, MAP_COUNT, MapSlot } from "../material-constants";
import { MapRecord, MipLevel } from "../records/materials";
import { atPixel, derivativeOverW } from "./plane";
import { modulateByTexture } from "./sample";
import { hasMap, mapOf } from "./shader-key";
import { Batch, columnsOfSpan, Rgba, reservePerSpan, rowOfPixel, rowOfSpan, SPANS_PER_BATCH } from "./span";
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

/** Call before a batch's first map. */
export function resetMapReader(maps: MapReader): void {
  maps.uvSet = -1;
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
    let a = atPixel(p0, allX(x), rowOfPixel(y, 0));
    let b = atPixel(p1, allY(x), rowOfPixel(y, 1));
    let c = atPixel(p2, allZ(x), rowOfPixel(y, 2));
    let d = atPixel(p3, allW(x), rowOfPixel(y, 3));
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

function isSameMap(a: MapRecord, b: MapRecord): bool {
  const readsSame = a.texture === b.texture && a.uvSet === b.uvSet;
  return (
    readsSame && a.offsetU === b.offsetU && a.offsetV === b.offsetV && !v128.any_true(v128.xor(a.matrix, b.matrix))
  );
}

/** Samples a map into a slot's own buffer, as if each pixel lay some pixels `across` and `down`. */
function readMap(batch: Batch, maps: MapReader, map: MapRecord, slot: i32, across: f32, down: f32): Rgba {
  if (maps.uvSet !== map.uvSet) interpolateUvSet(batch, Attribute.FirstUvs + map.uvSet, maps.coordinates);
  maps.uvSet = map.uvSet;
  const size = at<MipLevel>(map.texture.levels, 0);
  const matrix = map.matrix;
  const toTexels = times(matrix, f32x4(size.width, size.height, size.width, size.height));
  const texels = nth(maps.buffers, slot * SPANS_PER_BATCH);
  let texel = texels;
  for (let span = batch.start, own = maps.coordinates; span !== batch.end; span = after(span), own = after(own)) {
    const u = mulAdd(own.uPerX, splat(across), mulAdd(own.uPerY, splat(down), own.u));
    const v = mulAdd(own.vPerX, splat(across), mulAdd(own.vPerY, splat(down), own.v));
    span.u = plus(transformedU(matrix, u, v), splat(map.offsetU));
    span.v = plus(transformedV(matrix, u, v), splat(map.offsetV));
    const alongX = transformedLengthSquared(toTexels, own.uPerX, own.vPerX);
    span.footprint = greater(alongX, transformedLengthSquared(toTexels, own.uPerY, own.vPerY));
    texel.red = texel.green = texel.blue = texel.alpha = splat(1);
    texel = after(texel);
  }
  modulateByTexture(batch, map.texture, addressOf(texels), bytesOf<Rgba>());
  return texels;
}

/** glTF packs occlusion, roughness and metalness into one image, which is read once. */
function readOrShare(batch: Batch, maps: MapReader, slot: MapSlot): Rgba {
  const map = mapOf(batch.draw, slot);
  for (let earlier = maps.slots; earlier; earlier &= earlier - 1) {
    if (isSameMap(map, mapOf(batch.draw, ctz(earlier)))) return texelsOf(maps, ctz(earlier));
  }
  return readMap(batch, maps, map, slot, 0, 0);
}

/** Samples all the maps that lighting and emission read. */
// @optional detailed
export function readMaps(batch: Batch, maps: MapReader): void {
  const wanted = materialOf(batch.draw).lightingMaps;
  maps.slots = 0;
  for (let slot = 0; slot < MAP_COUNT; slot++) {
    const isRead = (wanted & (1 << slot)) !== 0 && hasMap(batch.draw, slot);
    setWord(maps.texelsBySlot, slot, i32(addressOf(isRead ? readOrShare(batch, maps, slot) : maps.white)));
    maps.slots |= i32(isRead) << slot;
  }
  if (!(maps.slots & (1 << MapSlot.Bump))) return;
  const bump = mapOf(batch.draw, MapSlot.Bump);
  setWord(maps.texelsBySlot, BUMP_RIGHT, i32(addressOf(readMap(batch, maps, bump, BUMP_RIGHT, 1, 0))));
  setWord(maps.texelsBySlot, BUMP_ABOVE, i32(addressOf(readMap(batch, maps, bump, BUMP_ABOVE, 0, -1))));
}

// @optional detailed
export function applyAlphaMap(batch: Batch, maps: MapReader): void {
  if (!hasMap(batch.draw, MapSlot.Alpha)) return;
  const texels = readMap(batch, maps, mapOf(batch.draw, MapSlot.Alpha), MapSlot.Alpha, 0, 0);
  for (let span = batch.start, texel = texels; span !== batch.end; span = after(span), texel = after(texel)) {
    span.alpha = times(span.alpha, texel.green);
  }
}
