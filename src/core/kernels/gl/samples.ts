// Adapts the rasterizer's set-up to GL: the scissor box, stamps on the grid, and four samples in a pixel.
import { SUBPIXEL_SHIFT, SUBPIXELS } from "../raster/constants";
import { Setup, setUpFour } from "../raster/setup";
import { sampleReach } from "../raster/target";
import { bottomOf, leftOf, rightOf, topOf } from "../raster/triangle";
import { addressOf, bytesOf, setVector, vectorAt } from "../support/arrays";
import { reserve } from "../support/context";
import { greater, lesser, minus, mulAdd, splat, splatInt, spread, toFloats } from "../support/simd";
import { SAMPLE_XS, SAMPLE_YS } from "./constants";

/** How many triangles are set up together at most. One more `Setup` follows theirs, for a triangle on its own. */
export const MOST_SETUPS = 128;
const SETUPS_BYTES: usize = (MOST_SETUPS / 4 + 1) * bytesOf<Setup>();

/** Each `Setup` has, at a fixed distance, the three edges and the depth of each sample of the tile's first pixel. */
export const setups: usize = reserve(2 * SETUPS_BYTES);

export enum Plane {
  EdgeA,
  EdgeB,
  EdgeC,
  Depth,
}

/** Of one triangle, in every lane. */
// @inline
export function atSample(setup: Setup, plane: Plane, sample: i32): v128 {
  return spread(vectorAt(addressOf(setup) + SETUPS_BYTES, 4 * sample + plane));
}

// @inline
function offsetOf(pattern: i32, sample: i32): i32 {
  return (pattern << (24 - 8 * sample)) >> 24;
}

/** Returns the highest of the four values, which is what coarse coverage must go by. */
function setEdges(samples: usize, plane: Plane, center: v128, remainder: v128, perX: v128, perY: v128): v128 {
  let best = splatInt(i32.MIN_VALUE);
  // @unroll
  for (let sample = 0; sample < 4; sample++) {
    const x = i32x4.mul(perX, splatInt(offsetOf(SAMPLE_XS, sample)));
    const y = i32x4.mul(perY, splatInt(offsetOf(SAMPLE_YS, sample)));
    const value = i32x4.add(center, i32x4.shr_s(i32x4.add(i32x4.add(x, y), remainder), SUBPIXEL_SHIFT));
    setVector(samples, 4 * sample + plane, value);
    best = i32x4.max_s(best, value);
  }
  return best;
}

function setUpSamples(setup: Setup, samples: usize): void {
  setup.edgeA = setEdges(samples, Plane.EdgeA, setup.edgeA, setup.remainderA, setup.edgeAPerX, setup.edgeAPerY);
  setup.edgeB = setEdges(samples, Plane.EdgeB, setup.edgeB, setup.remainderB, setup.edgeBPerX, setup.edgeBPerY);
  setup.edgeC = setEdges(samples, Plane.EdgeC, setup.edgeC, setup.remainderC, setup.edgeCPerX, setup.edgeCPerY);
  let nearest = setup.depth;
  // @unroll
  for (let sample = 0; sample < 4; sample++) {
    const across = mulAdd(setup.depthPerX, splat(f32(offsetOf(SAMPLE_XS, sample)) / f32(SUBPIXELS)), setup.depth);
    const depth = mulAdd(setup.depthPerY, splat(f32(offsetOf(SAMPLE_YS, sample)) / f32(SUBPIXELS)), across);
    setVector(samples, 4 * sample + Plane.Depth, depth);
    nearest = greater(nearest, depth);
  }
  setup.depth = nearest;
}

/** `list` has the addresses of four triangles, which take the place of their ids. `box` is in the tile's pixels. */
export function setUpInBox(setup: Setup, list: usize, box: v128): void {
  setUpFour(setup, list);
  setup.id = v128.load(list);
  setup.nearest = i32x4.min_s(i32x4.max_s(setup.nearest, splatInt(0)), splat(1));
  const left = i32x4.max_s(setup.left, splatInt(leftOf(box)));
  const top = i32x4.max_s(setup.top, splatInt(topOf(box)));
  const right = i32x4.min_s(i32x4.add(setup.left, setup.moreAcross), splatInt(rightOf(box)));
  const bottom = i32x4.min_s(i32x4.add(setup.top, setup.moreDown), splatInt(bottomOf(box)));
  const isEmpty = v128.or(i32x4.gt_s(left, right), i32x4.gt_s(top, bottom));
  setup.left = v128.andnot(left, splatInt(3));
  setup.top = v128.andnot(top, splatInt(3));
  setup.moreAcross = v128.or(i32x4.sub(right, setup.left), isEmpty);
  setup.moreDown = i32x4.sub(bottom, setup.top);

  const samples = addressOf(setup) + SETUPS_BYTES;
  if (sampleReach) {
    setUpSamples(setup, samples);
    return;
  }
  setVector(samples, Plane.EdgeA, setup.edgeA);
  setVector(samples, Plane.EdgeB, setup.edgeB);
  setVector(samples, Plane.EdgeC, setup.edgeC);
  setVector(samples, Plane.Depth, setup.depth);
}

/** The depths of one sample in a row of a stamp. Every path takes them from here, so all get the same bits. */
// @inline
export function depthsOfRow(setup: Setup, sample: i32, columns: v128, row: v128): v128 {
  const across = mulAdd(spread(setup.depthPerX), toFloats(columns), atSample(setup, Plane.Depth, sample));
  const depth = lesser(spread(setup.nearest), greater(splat(0), mulAdd(spread(setup.depthPerY), row, across)));
  // GL's own depth, 1 - depth, has 24 bits in the far half. Without this rounding, coplanar surfaces that tie on a GPU
  // would fight over bits that it does not have.
  return minus(splat(1), minus(splat(1), depth));
}
