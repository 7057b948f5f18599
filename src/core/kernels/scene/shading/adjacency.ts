// With multisampling, a pixel whose samples lie on several triangles is still shaded once if they are one smooth
// surface: if they share a vertex, and the shading changes little from pixel to pixel. And nothing is ever shaded at a
// point outside its triangle if that could give a colour which the surface does not have.
import { DepthPlane } from "../../raster/samples";
import { addressOf, bytesOf, tripleAt } from "../../support/arrays";
import {
  allX,
  allY,
  allZ,
  eachX,
  eachY,
  eachZ,
  greater,
  lesser,
  lowHalves,
  minus,
  mulAdd,
  splat,
  splatInt,
  times,
  yzx,
  zxy,
} from "../../support/simd";
import { Primitive } from "../constants";
import { view } from "../context";
import { materialOf, Queue } from "../draws";
import { MapSlot, Side } from "../material-constants";
import { VisibleObject } from "../object";
import { Plane, setPlane } from "./plane";
import { Feature, mapOf } from "./shader-key";
import { Attribute, planeOf, Surface } from "./surface";
import { uvAt } from "./vertices";

/** It lies just before its `Surface`. */
@unmanaged
export class Adjacency {
  /** The numbers of its vertices. */
  corners: v128;
  /** Of its object's triangles. There are none if it shades no others' samples. */
  indices: usize;
  firstId: i32;
  triangleCount: u32;
  /** Whether it may be shaded at a pixel's centre that lies just outside it. */
  mayExtrapolate: bool;
  /** Both its sides show, so a triangle that shares a vertex may lie far behind it. */
  mayFold: bool;
}

/** Of a triangle that is shaded as it is drawn. They lie before its `Adjacency`, in this order. */
export const FORWARD_EXTRA_BYTES: usize = offsetof<DepthPlane>() + offsetof<Plane>();
export const ADJACENCY_BYTES: usize = 32;

// @inline
export function adjacencyOf(surface: Surface): Adjacency {
  return changetype<Adjacency>(addressOf(surface) - ADJACENCY_BYTES);
}

/** Four functions of the pixel, none of which is negative where it may be shaded. */
// @inline
export function shadingBoundsOf(surface: Surface): Plane {
  return changetype<Plane>(addressOf(surface) - ADJACENCY_BYTES - bytesOf<Plane>());
}

// @inline
export function depthPlaneOf(surface: Surface): DepthPlane {
  return changetype<DepthPlane>(addressOf(surface) - ADJACENCY_BYTES - FORWARD_EXTRA_BYTES);
}

/** A triangle that is thinner than this, in pixels, is never extrapolated. */
const THINNEST: f32 = 0.25;
/** A unit normal or a colour that changes by more than this from pixel to pixel makes an edge, as a narrow bevel does. */
const STEEPEST_NORMAL: f32 = 0.5;
const STEEPEST_COLOR: f32 = 0.25;
/** In pixels' widths. Samples that lie farther apart in depth are on two sides of a fold. */
const DEEPEST_STEP: f32 = 4;

/** It then shades its own samples alone, and only at points that it covers. */
// @inline
export function clearAdjacency(surface: Surface): void {
  v128.store(addressOf(adjacencyOf(surface)), splatInt(0), offsetof<Adjacency>("indices"));
}

/** A bit for each lane of the plane which, times `w`, changes by more than `limit` from pixel to pixel. */
// @inline
function steepLanes(plane: Plane, w: v128, limit: f32): i32 {
  return i32x4.bitmask(f32x4.le(times(greater(f32x4.abs(plane.perX), f32x4.abs(plane.perY)), w), splat(limit))) ^ 15;
}

/** A textured triangle may be extrapolated within the box of its UVs, so that a sprite's diagonal does not show. */
function setUvBounds(surface: Surface, weights: Plane, object: VisibleObject, a: i32, b: i32, c: i32): void {
  const uvSet = surface.shaderKey & Feature.Textured ? mapOf(object.draw, MapSlot.Color).uvSet : 0;
  const ofA = bothWays(uvAt(object, uvSet, a, 0));
  const ofB = bothWays(uvAt(object, uvSet, b, 1));
  const ofC = bothWays(uvAt(object, uvSet, c, 2));
  const least = lesser(ofA, lesser(ofB, ofC));
  setPlane(shadingBoundsOf(surface), weights, minus(ofA, least), minus(ofB, least), minus(ofC, least));
}

// @inline
function bothWays(uv: v128): v128 {
  return lowHalves(uv, f32x4.neg(uv));
}

/** Call last. `ws` are the w of the corners `a`, `b` and `c`. It `isFaceted` if it is lit by its face's normal. */
// @inline
export function setAdjacency(
  surface: Surface,
  weights: Plane,
  ws: v128,
  a: i32,
  b: i32,
  c: i32,
  isFaceted: bool,
): void {
  const object = surface.object;
  const key = surface.shaderKey;
  const own = adjacencyOf(surface);
  const w = f32x4.abs(ws);
  const nearestW = allX(lesser(w, lesser(yzx(w), zxy(w))));
  let steep = i32(isFaceted) | i32(object.topology.primitive !== Primitive.Triangle);
  if (key & Feature.Lit) steep |= steepLanes(planeOf(surface, Attribute.Normal), nearestW, STEEPEST_NORMAL) & 7;
  if (key & Feature.VertexColors) steep |= steepLanes(planeOf(surface, Attribute.Color), nearestW, STEEPEST_COLOR);
  const mayExtrapolate = !((steepLanes(weights, w, 1 / THINNEST) & 7) | (key & Feature.VertexColors));
  own.corners = i32x4(a, b, c, c);
  own.indices = object.topology.indices;
  own.firstId = object.firstId;
  own.triangleCount = select(0, object.topology.primitiveCount, steep);
  own.mayExtrapolate = mayExtrapolate;
  own.mayFold = materialOf(object.draw).side === Side.Double;
  if (object.queue !== Queue.Ordered) return;

  // What blends is shaded triangle by triangle, and knows nothing of its neighbours.
  const hasMaps = (key & (Feature.Textured | Feature.Detailed)) !== 0;
  own.mayExtrapolate = mayExtrapolate && !hasMaps;
  if (!mayExtrapolate)
    setPlane(shadingBoundsOf(surface), weights, f32x4(1, 0, 0, 0), f32x4(0, 1, 0, 0), f32x4(0, 0, 1, 0));
  else if (hasMaps) setUvBounds(surface, weights, object, a, b, c);
}

/** How far apart two depths near `depth` may be on one smooth surface: a share of it, and a constant. */
export function depthSlack(): v128 {
  // In view space, z = (depth * perDepth + constant) * w, and 1 / w is linear in depth.
  const pixels = DEEPEST_STEP / view.pixelsPerUnit;
  const wPerDepth = f32x4.extract_lane(view.viewFromScreenDepth, 3);
  if (!view.isPerspective) return f32x4(0, abs(pixels / f32x4.extract_lane(view.viewFromScreenDepth, 2)), 0, 0);
  return f32x4(abs(pixels), abs((pixels * f32x4.extract_lane(view.viewFromScreenW, 3)) / wPerDepth), 0, 0);
}

// @inline
export function areNear(depths: v128, others: v128, slack: v128): v128 {
  return f32x4.le(f32x4.abs(minus(depths, others)), mulAdd(others, allX(slack), allY(slack)));
}

// @inline
function isAnyOf(vertices: v128, a: v128, b: v128, c: v128): v128 {
  return v128.or(v128.or(i32x4.eq(vertices, a), i32x4.eq(vertices, b)), i32x4.eq(vertices, c));
}

/** All ones for each of a pixel's samples that the surface may shade, though it lies on another triangle. */
// @inline
export function adjoining(surface: Surface, ids: v128, depths: v128, ownDepth: v128, slack: v128): v128 {
  const own = adjacencyOf(surface);
  const numbers = i32x4.sub(ids, splatInt(own.firstId));
  const isOfObject = v128.andnot(i32x4.lt_s(numbers, splatInt(own.triangleCount)), i32x4.shr_s(numbers, 31));
  const safe = v128.and(numbers, isOfObject);
  const t0 = tripleAt(own.indices, i32x4.extract_lane(safe, 0));
  const t1 = tripleAt(own.indices, i32x4.extract_lane(safe, 1));
  const t2 = tripleAt(own.indices, i32x4.extract_lane(safe, 2));
  const t3 = tripleAt(own.indices, i32x4.extract_lane(safe, 3));
  const a = allX(own.corners);
  const b = allY(own.corners);
  const c = allZ(own.corners);
  const shares = v128.or(
    v128.or(isAnyOf(eachX(t0, t1, t2, t3), a, b, c), isAnyOf(eachY(t0, t1, t2, t3), a, b, c)),
    isAnyOf(eachZ(t0, t1, t2, t3), a, b, c),
  );
  if (!own.mayFold) return v128.and(shares, isOfObject);
  return v128.and(v128.and(shares, isOfObject), areNear(depths, ownDepth, slack));
}
