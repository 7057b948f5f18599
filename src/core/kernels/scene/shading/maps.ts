// The maps besides the colour's. Their coordinates are interpolated once for each set of UVs, and moved for each map.

import { addressOf, after, at, bytesOf } from "../../support/arrays";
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
  minus,
  mulAdd,
  over,
  plus,
  splat,
  times,
} from "../../support/simd";
import { MapSlot } from "../material-constants";
import { MapRecord, MipLevel } from "../records/materials";
import { atPixel, attributeOf } from "./interpolate";
import { hasMap, mapOf } from "./program";
import { Batch, columnsOfQuad, QUADS_PER_BATCH, Rgba, rowOfQuad } from "./quad";
import { sample } from "./sample";
import { Attribute } from "./surface";

/** A quad's UVs, and their steps to the next pixel across and down. */
@unmanaged
class Coordinates {
  u: v128;
  v: v128;
  uPerX: v128;
  vPerX: v128;
  uPerY: v128;
  vPerY: v128;
}

const firstCoordinates = changetype<Coordinates>(reserve(QUADS_PER_BATCH * bytesOf<Coordinates>()));
/** What `readMap` last read: one for each quad. */
export const firstTexel: Rgba = changetype<Rgba>(reserve(QUADS_PER_BATCH * bytesOf<Rgba>()));

let knownSet = -1;
let knownMap = changetype<MapRecord>(0);

/** Call before a batch's first map. */
export function forgetMaps(): void {
  knownSet = -1;
  knownMap = changetype<MapRecord>(0);
}

function interpolateSet(batch: Batch, attribute: Attribute): void {
  for (let quad = batch.start, own = firstCoordinates; quad !== batch.end; quad = after(quad), own = after(own)) {
    const x = columnsOfQuad(quad);
    const y = rowOfQuad(quad);
    const p0 = attributeOf(quad, 0, attribute);
    const p1 = attributeOf(quad, 1, attribute);
    const p2 = attributeOf(quad, 2, attribute);
    const p3 = attributeOf(quad, 3, attribute);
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
    own.uPerX = times(minus(eachX(a, b, c, d), times(u, eachZ(a, b, c, d))), w);
    own.vPerX = times(minus(eachY(a, b, c, d), times(v, eachZ(a, b, c, d))), w);
    a = p0.perY;
    b = p1.perY;
    c = p2.perY;
    d = p3.perY;
    own.uPerY = times(minus(eachX(a, b, c, d), times(u, eachZ(a, b, c, d))), w);
    own.vPerY = times(minus(eachY(a, b, c, d), times(v, eachZ(a, b, c, d))), w);
  }
}

// @inline
function newU(turn: v128, u: v128, v: v128): v128 {
  return mulAdd(allX(turn), u, times(allZ(turn), v));
}

// @inline
function newV(turn: v128, u: v128, v: v128): v128 {
  return mulAdd(allY(turn), u, times(allW(turn), v));
}

function isSameMap(a: MapRecord, b: MapRecord): bool {
  const readsSame = a.texture === b.texture && a.uvSet === b.uvSet;
  return readsSame && a.shiftU === b.shiftU && a.shiftV === b.shiftV && !v128.any_true(v128.xor(a.turn, b.turn));
}

/** Reads a map into the texels, at coordinates moved by some steps across and down. */
export function readShifted(batch: Batch, map: MapRecord, across: f32, down: f32): void {
  if (knownSet !== map.uvSet) interpolateSet(batch, Attribute.FirstUvs + map.uvSet);
  knownSet = map.uvSet;
  knownMap = changetype<MapRecord>(0);
  const size = at<MipLevel>(map.texture.levels, 0);
  const turn = map.turn;
  const inTexels = times(turn, f32x4(size.width, size.height, size.width, size.height));
  let texel = firstTexel;
  for (let quad = batch.start, own = firstCoordinates; quad !== batch.end; quad = after(quad), own = after(own)) {
    const u = mulAdd(own.uPerX, splat(across), mulAdd(own.uPerY, splat(down), own.u));
    const v = mulAdd(own.vPerX, splat(across), mulAdd(own.vPerY, splat(down), own.v));
    quad.u = plus(newU(turn, u, v), splat(map.shiftU));
    quad.v = plus(newV(turn, u, v), splat(map.shiftV));
    const alongX = plus(squared(newU(inTexels, own.uPerX, own.vPerX)), squared(newV(inTexels, own.uPerX, own.vPerX)));
    const alongY = plus(squared(newU(inTexels, own.uPerY, own.vPerY)), squared(newV(inTexels, own.uPerY, own.vPerY)));
    quad.footprint = greater(alongX, alongY);
    texel.red = texel.green = texel.blue = texel.alpha = splat(1);
    texel = after(texel);
  }
  sample(batch, map.texture, addressOf(firstTexel), bytesOf<Rgba>());
}

/** Reads one of the batch's maps into the texels. Returns false if it has none in that slot. */
export function readMap(batch: Batch, slot: MapSlot): bool {
  if (!hasMap(batch.draw, slot)) return false;
  const map = mapOf(batch.draw, slot);
  // glTF packs occlusion, roughness and metalness into one image.
  if (!addressOf(knownMap) || !isSameMap(map, knownMap)) readShifted(batch, map, 0, 0);
  knownMap = map;
  return true;
}

export function applyAlphaMap(batch: Batch): void {
  if (!readMap(batch, MapSlot.Alpha)) return;
  for (let quad = batch.start, texel = firstTexel; quad !== batch.end; quad = after(quad), texel = after(texel)) {
    quad.alpha = times(quad.alpha, texel.green);
  }
}
