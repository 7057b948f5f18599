// The maps besides the colour's. Their coordinates are interpolated once for each set of UVs, and transformed for each map.

import { addressOf, after, at, bytesOf, exists } from "../../support/arrays";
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
import { MapSlot } from "../material-constants";
import { MapRecord, MipLevel } from "../records/materials";
import { atPixel, derivativeOverW } from "./plane";
import { modulateByTexture } from "./sample";
import { hasMap, mapOf } from "./shader-key";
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

/** Reads one batch's maps, and remembers enough not to do the same work twice in a row. */
@unmanaged
export class MapReader {
  /** One for each span, of this set of UVs, or of none if that is -1. */
  coordinates: Coordinates;
  uvSet: i32;
  /** One for each span, of this map, or of none if that is 0. */
  texels: Rgba;
  map: MapRecord;
}

export function reserveMapReader(): MapReader {
  const maps = changetype<MapReader>(reserve(bytesOf<MapReader>()));
  maps.coordinates = reservePerSpan<Coordinates>();
  maps.texels = reservePerSpan<Rgba>();
  return maps;
}

/** Call before a batch's first map. */
export function resetMapReader(maps: MapReader): void {
  maps.uvSet = -1;
  maps.map = changetype<MapRecord>(0);
}

function interpolateUvSet(batch: Batch, attribute: Attribute, coordinates: Coordinates): void {
  for (let span = batch.start, end = batch.end, own = coordinates; span !== end; span = after(span), own = after(own)) {
    const x = columnsOfSpan(span);
    const y = rowOfSpan(span);
    const p0 = attributeOf(span, 0, attribute);
    const p1 = attributeOf(span, 1, attribute);
    const p2 = attributeOf(span, 2, attribute);
    const p3 = attributeOf(span, 3, attribute);
    let a = atPixel(p0, allX(x), y);
    let b = atPixel(p1, allY(x), y);
    let c = atPixel(p2, allZ(x), y);
    let d = atPixel(p3, allW(x), y);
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

/** Samples a map as if each pixel lay some pixels `across` and `down`. The texels hold until the next map is read. */
export function readMapAtOffset(batch: Batch, maps: MapReader, map: MapRecord, across: f32, down: f32): Rgba {
  if (maps.uvSet !== map.uvSet) interpolateUvSet(batch, Attribute.FirstUvs + map.uvSet, maps.coordinates);
  maps.uvSet = map.uvSet;
  maps.map = changetype<MapRecord>(0);
  const size = at<MipLevel>(map.texture.levels, 0);
  const matrix = map.matrix;
  const toTexels = times(matrix, f32x4(size.width, size.height, size.width, size.height));
  let texel = maps.texels;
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
  modulateByTexture(batch, map.texture, addressOf(maps.texels), bytesOf<Rgba>());
  return maps.texels;
}

/** Gives a texel for each span, which holds until the next map is read, or 0 if the batch has no map in that slot. */
// @optional detailed
export function readMap(batch: Batch, maps: MapReader, slot: MapSlot): Rgba {
  if (!hasMap(batch.draw, slot)) return changetype<Rgba>(0);
  const map = mapOf(batch.draw, slot);
  // glTF packs occlusion, roughness and metalness into one image.
  if (!exists(maps.map) || !isSameMap(map, maps.map)) readMapAtOffset(batch, maps, map, 0, 0);
  maps.map = map;
  return maps.texels;
}

// @optional detailed
export function applyAlphaMap(batch: Batch, maps: MapReader): void {
  const texels = readMap(batch, maps, MapSlot.Alpha);
  if (!exists(texels)) return;
  for (let span = batch.start, texel = texels; span !== batch.end; span = after(span), texel = after(texel)) {
    span.alpha = times(span.alpha, texel.green);
  }
}
