// The environments' diffuse light, for Lambert's shading. It is `environmentIrradiance` of core/shading/environment.glsl,
// which explains the lookup.

import { COARSEST_STEPS, MAP_VERTEX_BYTES, ZENITH_FACTOR } from "../../environment/constants";
import { after, exists, laneOf, nth } from "../../support/arrays";
import {
  allX,
  allY,
  allZ,
  choose,
  dot3,
  eachX,
  eachY,
  eachZ,
  first,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  spread,
  times,
} from "../../support/simd";
import { lighting } from "../context";
import { Environment } from "../records/lights";
import { Batch, Rgba, reservePerSpan, spanCountOf } from "./span";

/** For each of four normals, the addresses of three vertices, and their weights. */
@unmanaged
class MapTriangle {
  a: v128;
  b: v128;
  c: v128;
  ofA: v128;
  ofB: v128;
  ofC: v128;
}

const triangles = reservePerSpan<MapTriangle>();
const scattered = reservePerSpan<Rgba>();

// @inline
function nextOf(environment: Environment): Environment {
  return changetype<Environment>(environment.next);
}

// @inline
function rotated(environment: Environment, axis: i32, x: v128, y: v128, z: v128): v128 {
  const row = laneOf(environment, axis);
  return dot3(x, y, z, spread(row.fromViewX), spread(row.fromViewY), spread(row.fromViewZ));
}

// @inline
function findTriangle(environment: Environment, viewX: v128, viewY: v128, viewZ: v128, triangle: MapTriangle): void {
  const x = rotated(environment, 0, viewX, viewY, viewZ);
  const y = rotated(environment, 1, viewX, viewY, viewZ);
  const z = rotated(environment, 2, viewX, viewY, viewZ);
  const scale = over(splat(f32(COARSEST_STEPS)), plus(plus(f32x4.abs(x), f32x4.abs(y)), f32x4.abs(z)));
  const fold = greater(splat(0), f32x4.neg(y));
  const edge = splat(f32(COARSEST_STEPS) - 0.001);
  const column = lesser(edge, times(plus(f32x4.abs(x), fold), scale));
  const row = lesser(edge, times(plus(f32x4.abs(z), fold), scale));
  const across = minus(column, f32x4.floor(column));
  const down = minus(row, f32x4.floor(row));
  const pitch = f32(MAP_VERTEX_BYTES * (2 * COARSEST_STEPS + 1));
  const strideX = choose(f32x4.lt(x, splat(0)), splat(-f32(MAP_VERTEX_BYTES)), splat(f32(MAP_VERTEX_BYTES)));
  const strideZ = choose(f32x4.lt(z, splat(0)), splat(-pitch), splat(pitch));
  const inner = mulAdd(f32x4.floor(column), strideX, times(f32x4.floor(row), strideZ));
  const pastDiagonal = minus(plus(across, down), splat(1));
  const corner = v128.and(plus(strideX, strideZ), f32x4.gt(pastDiagonal, splat(0)));
  const zenith = splatInt(i32(environment.map) + MAP_VERTEX_BYTES * ZENITH_FACTOR * COARSEST_STEPS * COARSEST_STEPS);
  triangle.a = i32x4.add(zenith, rounded(plus(inner, strideX)));
  triangle.b = i32x4.add(zenith, rounded(plus(inner, strideZ)));
  triangle.c = i32x4.add(zenith, rounded(plus(inner, corner)));
  triangle.ofA = lesser(across, minus(splat(1), down));
  triangle.ofB = lesser(down, minus(splat(1), across));
  triangle.ofC = f32x4.abs(pastDiagonal);
}

// @inline
function weighed(vertices: v128, weights: v128): v128 {
  return times(i32x4.shl(v128.load(usize(first(vertices))), 16), spread(weights));
}

// @inline
function readTriangle(triangle: MapTriangle, lane: i32): v128 {
  const own = laneOf(triangle, lane);
  return plus(plus(weighed(own.a, own.ofA), weighed(own.b, own.ofB)), weighed(own.c, own.ofC));
}

/** On one normal of any length. The fourth lane means nothing. */
// @optional environment
export function environmentLightOn(normal: v128): v128 {
  let sum = splat(0);
  for (let environment = lighting.environment; exists(environment); environment = nextOf(environment)) {
    findTriangle(environment, allX(normal), allY(normal), allZ(normal), triangles);
    sum = mulAdd(readTriangle(triangles, 0), environment.color, sum);
  }
  return sum;
}

/** Finds what each pixel's colour scatters of the light on its normal, before other lights replace that colour. */
// @optional environment
export function scatterEnvironmentLight(batch: Batch): void {
  const count = spanCountOf(batch);
  const found = triangles;
  const sums = scattered;
  for (let index = 0; index < count; index++)
    nth(sums, index).red = nth(sums, index).green = nth(sums, index).blue = splat(0);
  for (let environment = lighting.environment; exists(environment); environment = nextOf(environment)) {
    for (let span = batch.start, index = 0; index < count; span = after(span), index++) {
      findTriangle(environment, span.normalX, span.normalY, span.normalZ, nth(found, index));
    }
    for (let index = 0; index < count; index++) {
      const a = readTriangle(nth(found, index), 0);
      const b = readTriangle(nth(found, index), 1);
      const c = readTriangle(nth(found, index), 2);
      const d = readTriangle(nth(found, index), 3);
      const span = nth(batch.start, index);
      const sum = nth(sums, index);
      sum.red = mulAdd(eachX(a, b, c, d), times(span.red, allX(environment.color)), sum.red);
      sum.green = mulAdd(eachY(a, b, c, d), times(span.green, allY(environment.color)), sum.green);
      sum.blue = mulAdd(eachZ(a, b, c, d), times(span.blue, allZ(environment.color)), sum.blue);
    }
  }
}

/** Adds what `scatterEnvironmentLight` found. */
// @optional environment
export function addEnvironmentLight(batch: Batch): void {
  for (let span = batch.start, end = batch.end, sum = scattered; span !== end; span = after(span), sum = after(sum)) {
    span.red = plus(span.red, sum.red);
    span.green = plus(span.green, sum.green);
    span.blue = plus(span.blue, sum.blue);
  }
}
