// Where a batch's pixels lie in view space, for the lights that care.
import { tileX, tileY } from "../../raster/buffers";
import { SUBPIXELS } from "../../raster/constants";
import { after, bytesOf, laneOf } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  lesser,
  minus,
  plus,
  splat,
  spread,
  sum3,
  times,
} from "../../support/simd";
import { view } from "../context";
import { LightRecord } from "../records/lights";
import { Batch, columnsOfQuad, QUADS_PER_BATCH, Quad, rowOfQuad } from "./quad";

/** One for each quad of the batch. */
@unmanaged
export class Spot {
  x: v128;
  y: v128;
  z: v128;
  /** The diffuse light that lamps and shadowed lights have cast on it so far. */
  red: v128;
  green: v128;
  blue: v128;
  /** How much of the light at hand reaches it. */
  strength: v128;
}

export const firstSpot: Spot = changetype<Spot>(reserve(QUADS_PER_BATCH * bytesOf<Spot>()));

/** The box around the batch's spots. */
let spotsLow = splat(0);
let spotsHigh = splat(0);

/** One coordinate in view space of the pixels at `x` and `y`, in subpixels. */
// @inline
function viewCoordinate(quad: Quad, axis: i32, x: v128, y: v128): v128 {
  const row = laneOf(view, axis);
  const sum = dot3(
    x,
    y,
    quad.depth,
    spread(row.viewFromScreenX),
    spread(row.viewFromScreenY),
    spread(row.viewFromScreenDepth),
  );
  return times(plus(sum, spread(row.viewFromScreenW)), quad.w);
}

// @inline
function lowestOfEach(x: v128, y: v128, z: v128): v128 {
  return lesser(lesser(eachX(x, y, z, z), eachY(x, y, z, z)), lesser(eachZ(x, y, z, z), eachW(x, y, z, z)));
}

export function locate(batch: Batch): void {
  let lowX = splat(Infinity);
  let lowY = lowX;
  let lowZ = lowX;
  let highX = splat(-Infinity);
  let highY = highX;
  let highZ = highX;
  const left = splat(f32(tileX));
  const top = splat(f32(tileY));
  for (let quad = batch.start, end = batch.end, spot = firstSpot; quad !== end; quad = after(quad)) {
    const column = times(plus(columnsOfQuad(quad), left), splat(f32(SUBPIXELS)));
    const row = times(plus(rowOfQuad(quad), top), splat(f32(SUBPIXELS)));
    // Pixels that are masked out become NaN, which the box ignores.
    const unused = v128.not(quad.mask);
    const x = v128.or(viewCoordinate(quad, 0, column, row), unused);
    const y = v128.or(viewCoordinate(quad, 1, column, row), unused);
    const z = v128.or(viewCoordinate(quad, 2, column, row), unused);
    spot.x = x;
    spot.y = y;
    spot.z = z;
    spot.red = spot.green = spot.blue = splat(0);
    lowX = lesser(lowX, x);
    lowY = lesser(lowY, y);
    lowZ = lesser(lowZ, z);
    highX = greater(highX, x);
    highY = greater(highY, y);
    highZ = greater(highZ, z);
    spot = after(spot);
  }
  spotsLow = lowestOfEach(lowX, lowY, lowZ);
  spotsHigh = f32x4.neg(lowestOfEach(f32x4.neg(highX), f32x4.neg(highY), f32x4.neg(highZ)));
}

/** A lamp that is out of range adds exactly nothing, so leaving it out changes no pixel. */
// @inline
export function reachesSpots(lamp: LightRecord): bool {
  const gap = greater(splat(0), greater(minus(spotsLow, lamp.vector), minus(lamp.vector, spotsHigh)));
  return !(firstFloat(sum3(times(gap, gap))) * lamp.inverseRange * lamp.inverseRange > 1.001);
}
