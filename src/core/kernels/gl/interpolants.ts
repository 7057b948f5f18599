// A corner's weight over w is linear on the screen. The planes come from homogeneous coordinates (Olano and Greer),
// which hold for corners behind the camera too, so clipping never has to interpolate a varying.
import { tileX, tileY } from "../raster/buffers";
import { SUBPIXEL_SHIFT, SUBPIXELS, TILE_SIZE } from "../raster/constants";
import { Triangle, tagOf, xOf, yOf } from "../raster/triangle";
import { addressOf, after } from "../support/arrays";
import {
  allW,
  allX,
  allY,
  cross,
  eachW,
  eachX,
  eachY,
  firstFloat,
  minus,
  over,
  splat,
  sum3,
  times,
  withW,
} from "../support/simd";
import { Mode } from "./constants";
import { depthSlopes, IS_BACK } from "./primitives";
import { Interpolant, Primitive } from "./records";

// @inline
export function primitiveOf(triangle: Triangle): Primitive {
  return changetype<Primitive>(tagOf(triangle.b));
}

/** The column, or with `yOf` the row, of the tile that a triangle's planes start from. Near it they are precise. */
// @inline
export function originOf(subpixels: i32, tileStart: i32): i32 {
  return min(max((subpixels >> SUBPIXEL_SHIFT) - tileStart, 0), TILE_SIZE - 1);
}

/** The three corners' planes, with their sum in place of the first. */
// @inline
function withSum(planes: v128): v128 {
  return f32x4.replace_lane(planes, 0, firstFloat(sum3(planes)));
}

/** In pixels from (x, y). */
// @inline
function relative(vertex: usize, x: f32, y: f32): v128 {
  const screen = v128.load(vertex);
  const inPixels = times(screen, f32x4(1 / f32(SUBPIXELS), 1 / f32(SUBPIXELS), 1, 1));
  return minus(inPixels, times(allW(screen), f32x4(x, y, 0, 0)));
}

function setUpPoint(interpolant: Interpolant, vertex: v128, size: f32): void {
  const center = over(vertex, allW(vertex));
  const step = f32(1) / size;
  const s: f32 = 0.5 - f32x4.extract_lane(center, 0) * step;
  const t: f32 = 0.5 + f32x4.extract_lane(center, 1) * step;
  interpolant.origin = f32x4(1, s, t, 0);
  interpolant.perX = f32x4(0, step, 0, 0);
  interpolant.perY = f32x4(0, 0, -step, 0);
}

function setUpWeights(interpolant: Interpolant, triangle: Triangle): void {
  const primitive = primitiveOf(triangle);
  const mode = primitive.draw.mode;
  const column = f32(tileX + originOf(xOf(triangle.a), tileX));
  const row = f32(tileY + originOf(yOf(triangle.a), tileY));
  interpolant.isFront = tagOf(triangle.c) & IS_BACK ? 0 : -1;
  interpolant.x = column + 0.5;
  interpolant.y = row + 0.5;
  const a = relative(primitive.a, column, row);
  if (mode === Mode.Points) {
    setUpPoint(interpolant, a, reinterpret<f32>(u32(primitive.c)));
    return;
  }
  const b = relative(primitive.b, column, row);
  let c = relative(primitive.c, column, row);
  let counts = i32x4(-1, -1, -1, 0);
  if (mode < Mode.Triangles) {
    // A line's third corner lies infinitely far off, in the direction across it, and has no weight.
    const along = minus(times(b, allW(a)), times(a, allW(b)));
    c = f32x4(-firstFloat(allY(along)), firstFloat(allX(along)), 0, 0);
    counts = i32x4(-1, -1, 0, 0);
  }
  const x = eachX(a, b, c, splat(0));
  const y = eachY(a, b, c, splat(0));
  const w = eachW(a, b, c, splat(0));
  interpolant.origin = withSum(v128.and(cross(x, y), counts));
  interpolant.perX = withSum(v128.and(cross(y, w), counts));
  interpolant.perY = withSum(v128.and(cross(w, x), counts));
}

/** From the triangle as it is rasterized, so it includes the depth range and polygon offset. */
function setUpDepth(interpolant: Interpolant, triangle: Triangle): void {
  const a = triangle.a;
  const slopes = depthSlopes(a, triangle.b, triangle.c);
  const x = interpolant.x - 0.5 - f32(xOf(a)) / f32(SUBPIXELS);
  const y = interpolant.y - 0.5 - f32(yOf(a)) / f32(SUBPIXELS);
  const perX = f32x4.extract_lane(slopes, 0);
  const perY = f32x4.extract_lane(slopes, 1);
  interpolant.origin = withW(interpolant.origin, f32x4.extract_lane(a, 2) + perX * x + perY * y);
  interpolant.perX = withW(interpolant.perX, perX);
  interpolant.perY = withW(interpolant.perY, perY);
}

/** Returns the end of what it has written. */
function setUpVaryings(out: usize, primitive: Primitive): usize {
  const a = primitive.a;
  const b = primitive.b;
  const c = primitive.draw.mode === Mode.Points ? a : primitive.c;
  for (let offset = 0, end = primitive.draw.vertexBytes; offset < end; offset += 16, out += 48) {
    const first = v128.load(a + offset);
    v128.store(out, first);
    v128.store(out, minus(v128.load(b + offset), first), 16);
    v128.store(out, minus(v128.load(c + offset), first), 32);
  }
  return out;
}

/** Returns where the next may start. */
export function setUpInterpolant(interpolant: Interpolant, triangle: Triangle): usize {
  const primitive = primitiveOf(triangle);
  setUpWeights(interpolant, triangle);
  if (primitive.draw.readsDepth) setUpDepth(interpolant, triangle);
  return setUpVaryings(addressOf(after(interpolant)), primitive);
}
