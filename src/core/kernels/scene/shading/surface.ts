// A surface is a primitive set up for shading in this tile. Only primitives that show get one.

import { addressOf, bytesOf, laneOf, tripleAt, wordAt } from "../../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  combined,
  cross,
  dot3,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  highHalves,
  minus,
  mulAdd,
  over,
  plus,
  SHORTEST_SQUARE,
  splat,
  spread,
  sum3,
  times,
  withW,
  yzx,
  zxy,
} from "../../support/simd";
import { Primitive } from "../constants";
import { view } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Side, Wrap } from "../material-constants";
import { objectOf, toScreen, VisibleObject } from "../object";
import { MapRecord } from "../records/materials";
import { encodeColor } from "./encode";
import { lightOn } from "./light";
import { claimingProgram, Feature, hasMap, mapOf, needsSpots, withFeatures } from "./program";
import { Plane, weigh, weighSquare, weights } from "./weights";

/** It is followed by a `Plane` for each attribute, of which only those that its program reads are set. */
@unmanaged
export class Surface {
  program: i32;
  id: i32;
  /** If it is solid. */
  pixel: u32;
  object: VisibleObject;
}

export enum Attribute {
  /** Red, green, blue and alpha over w. Without vertex colours, its origin is the one colour, not over w. */
  Color,
  /** The normal over w, and 1 over w. */
  Normal,
  /** u, v and 1, over w, as the colour map reads them. */
  Texture,
  /** No plane, but how fast the normal turns from pixel to pixel, and the triangle's lines of equal u and equal v. */
  Tangents,
  /** u, v and 1, over w, as the geometry has them. */
  FirstUvs,
  SecondUvs,
}

/** Only detailed surfaces have the attributes from `Tangents` on. */
export const PLAIN_SURFACE_BYTES: usize = 16 + 3 * 48;
export const SURFACE_BYTES: usize = 16 + 6 * 48;

// @inline
export function planeOf(surface: Surface, attribute: Attribute): Plane {
  return changetype<Plane>(addressOf(surface) + (bytesOf<Surface>() + attribute * bytesOf<Plane>()));
}

// @inline
function setPlane(plane: Plane, a: v128, b: v128, c: v128): void {
  const ofA = laneOf(weights, 0);
  const ofB = laneOf(weights, 1);
  const ofC = laneOf(weights, 2);
  plane.origin = dot3(a, b, c, spread(ofA.origin), spread(ofB.origin), spread(ofC.origin));
  plane.perX = dot3(a, b, c, spread(ofA.perX), spread(ofB.perX), spread(ofC.perX));
  plane.perY = dot3(a, b, c, spread(ofA.perY), spread(ofB.perY), spread(ofC.perY));
}

// @inline
export function colorAt(seen: VisibleObject, vertex: i32): v128 {
  const color = v128.load(seen.shape.colors + usize(vertex) * seen.shape.colorBytes);
  return times(seen.color, seen.shape.colorBytes === 12 ? withW(color, 1) : color);
}

/** A point without UVs has its maps spread over its square. */
// @inline
function spansSquare(seen: VisibleObject): bool {
  return seen.topology.primitive === Primitive.Point && !seen.shape.uvs;
}

/** `corner` counts the primitive's corners from 0. */
// @inline
function uvAt(seen: VisibleObject, uvSet: i32, vertex: i32, corner: i32): v128 {
  const uvs = uvSet ? seen.shape.secondUvs : seen.shape.uvs;
  if (uvs) return v128.load64_zero(uvs + usize(vertex) * 8);
  return spansSquare(seen) ? f32x4(f32(corner === 1), f32(corner === 2), 0, 0) : splat(0);
}

/** In the first two lanes. */
// @inline
function mappedUvAt(seen: VisibleObject, map: MapRecord, vertex: i32, corner: i32): v128 {
  const uv = uvAt(seen, map.uvSet, vertex, corner);
  if (!map.isMoved) return uv;
  const terms = times(map.turn, v128.shuffle<f32>(uv, uv, 0, 0, 1, 1));
  return v128.and(
    plus(plus(terms, highHalves(terms, terms)), f32x4(map.shiftU, map.shiftV, 0, 0)),
    i32x4(-1, -1, 0, 0),
  );
}

// @inline
function setTexturePlane(surface: Surface, seen: VisibleObject, a: i32, b: i32, c: i32): void {
  // Whole periods are taken off, which leaves a texture that repeats a thousand times its precision.
  const map = mapOf(seen.draw, MapSlot.Color);
  const periodic = i32x4(-i32(map.texture.wrapU !== Wrap.Clamp), -i32(map.texture.wrapV !== Wrap.Clamp), 0, 0);
  const uv = mappedUvAt(seen, map, a, 0);
  const periods = v128.and(times(f32x4.trunc(times(uv, splat(0.5))), splat(2)), periodic);
  const shift = minus(f32x4(0, 0, 1, 0), periods);
  setPlane(
    planeOf(surface, Attribute.Texture),
    plus(uv, shift),
    plus(mappedUvAt(seen, map, b, 1), shift),
    plus(mappedUvAt(seen, map, c, 2), shift),
  );
}

// @inline
function toView(seen: VisibleObject, normal: v128): v128 {
  return combined(seen.normalX, seen.normalY, seen.normalZ, normal);
}

/** Of a homogeneous point, or a difference of two. */
function screenToView(screen: v128): v128 {
  const linear = combined(view.viewFromScreenX, view.viewFromScreenY, view.viewFromScreenDepth, screen);
  return mulAdd(view.viewFromScreenW, allW(screen), linear);
}

// @inline
function setNormalPlane(surface: Surface, a: v128, b: v128, c: v128, facing: v128): void {
  const x = eachX(a, b, c, c);
  const y = eachY(a, b, c, c);
  const z = eachZ(a, b, c, c);
  const scales = over(facing, f32x4.sqrt(greater(splat(SHORTEST_SQUARE), dot3(x, y, z, x, y, z))));
  const plane = planeOf(surface, Attribute.Normal);
  setPlane(plane, withW(times(a, allX(scales)), 1), withW(times(b, allY(scales)), 1), withW(times(c, allZ(scales)), 1));
}

// @inline
function largestOf(vector: v128): v128 {
  const size = f32x4.abs(vector);
  return allX(greater(size, greater(yzx(size), zxy(size))));
}

function edgeInView(seen: VisibleObject, from: i32, to: i32): v128 {
  const edge = minus(tripleAt(seen.shape.positions, to), tripleAt(seen.shape.positions, from));
  return screenToView(combined(seen.screenPerX, seen.screenPerY, seen.screenPerZ, edge));
}

function setTangents(tangents: Plane, seen: VisibleObject, a: i32, b: i32, c: i32): void {
  const map = mapOf(seen.draw, MapSlot.Normal);
  const toB = minus(mappedUvAt(seen, map, b, 1), mappedUvAt(seen, map, a, 0));
  const toC = minus(mappedUvAt(seen, map, c, 2), mappedUvAt(seen, map, a, 0));
  const ofEqualU = minus(times(edgeInView(seen, a, c), allX(toB)), times(edgeInView(seen, a, b), allX(toC)));
  const ofEqualV = minus(times(edgeInView(seen, a, c), allY(toB)), times(edgeInView(seen, a, b), allY(toC)));
  const size = greater(splat(SHORTEST_SQUARE), greater(largestOf(ofEqualU), largestOf(ofEqualV)));
  const scale = over(splat(seen.isMirrored ? -1 : 1), size);
  tangents.perX = times(ofEqualU, scale);
  tangents.perY = times(ofEqualV, scale);
}

/** At the first corner, so that it is the same in every tile. */
function curvatureOf(surface: Surface, normal: v128, w: v128): v128 {
  const plane = planeOf(surface, Attribute.Normal);
  const unit = over(normal, f32x4.sqrt(greater(splat(SHORTEST_SQUARE), sum3(times(normal, normal)))));
  const across = largestOf(minus(plane.perX, times(unit, allW(plane.perX))));
  const down = largestOf(minus(plane.perY, times(unit, allW(plane.perY))));
  return greater(splat(0), times(greater(across, down), w));
}

function setUvPlanes(surface: Surface, seen: VisibleObject, a: i32, b: i32, c: i32): void {
  const one = f32x4(0, 0, 1, 0);
  for (let uvSet = 0; uvSet < 2; uvSet++) {
    if (!((i32(materialOf(seen.draw).uvSets) >> uvSet) & 1)) continue;
    const plane = planeOf(surface, Attribute.FirstUvs + uvSet);
    setPlane(
      plane,
      plus(uvAt(seen, uvSet, a, 0), one),
      plus(uvAt(seen, uvSet, b, 1), one),
      plus(uvAt(seen, uvSet, c, 2), one),
    );
  }
}

/** A line or a point has no winding. If both its sides show, the one that its normal is seen from does. */
function strokeShowsBack(seen: VisibleObject, position: v128, normal: v128): bool {
  if (materialOf(seen.draw).side !== Side.Double) return false;
  const sight = view.isPerspective ? screenToView(toScreen(seen, position)) : f32x4(0, 0, -1, 0);
  return firstFloat(sum3(times(sight, toView(seen, normal)))) > 0;
}

// @inline
function areEqual(a: v128, b: v128, c: v128): i32 {
  return i32x4.bitmask(v128.and(f32x4.eq(a, b), f32x4.eq(a, c)));
}

/** Sets the surface up for the primitive with its `id`: for drawing, or for finding the pixels that it `claims`. */
export function setUpSurface(surface: Surface, claims: bool): void {
  const seen = objectOf(surface.id);
  if (seen.program & Feature.Blocks) {
    setUpProceduralSurface(surface, seen, claims);
    return;
  }
  const draw = seen.draw;
  let program = claims ? claimingProgram(seen.program, draw) : seen.program;
  const corners = seen.topology.primitive;
  const indices = seen.topology.indices + usize((surface.id - seen.firstId) * corners) * 4;
  const a = wordAt(indices, 0);
  const b = wordAt(indices, corners >> 1);
  const c = wordAt(indices, corners - 1);
  const positionA = tripleAt(seen.shape.positions, a);
  const positionB = tripleAt(seen.shape.positions, b);
  const positionC = tripleAt(seen.shape.positions, c);
  let showsBack = weigh(seen, positionA, positionB, positionC);
  if (program & (Feature.Textured | Feature.Detailed) && spansSquare(seen)) weighSquare(seen, positionA);

  let color = seen.color;
  let light = splat(1);
  if (program & Feature.Lit) {
    const normals = materialOf(draw).takesNormals ? seen.shape.normals : 0;
    let normalA = normals ? tripleAt(normals, a) : splat(0);
    let normalB = normals ? tripleAt(normals, b) : normalA;
    let normalC = normals ? tripleAt(normals, c) : normalA;
    const isLevel = (areEqual(normalA, normalB, normalC) & 7) === 7;
    if (isLevel && (i32x4.bitmask(f32x4.eq(normalA, splat(0))) & 7) === 7) {
      normalA = normalB = normalC = cross(minus(positionB, positionA), minus(positionC, positionA));
    }
    if (corners !== Primitive.Triangle) showsBack = strokeShowsBack(seen, positionA, normalA);
    const facing = splat(showsBack ? -1 : 1);
    normalA = toView(seen, normalA);
    if (isLevel && !needsSpots(program)) {
      light = lightOn(times(normalA, facing));
      program &= ~Feature.Lit;
    } else {
      setNormalPlane(surface, normalA, toView(seen, normalB), toView(seen, normalC), facing);
    }
    if (program & Feature.Detailed) {
      const tangents = planeOf(surface, Attribute.Tangents);
      tangents.origin = isLevel
        ? splat(0)
        : curvatureOf(surface, times(normalA, facing), allW(toScreen(seen, positionA)));
      if (hasMap(draw, MapSlot.Normal)) setTangents(tangents, seen, a, b, c);
    }
  }
  if (program & Feature.Textured) setTexturePlane(surface, seen, a, b, c);
  if (program & Feature.Detailed) setUvPlanes(surface, seen, a, b, c);
  const colorPlane = planeOf(surface, Attribute.Color);
  if (program & Feature.VertexColors) {
    color = colorAt(seen, a);
    if (areEqual(color, colorAt(seen, b), colorAt(seen, c)) === 15) program &= ~Feature.VertexColors;
    else setPlane(colorPlane, times(color, light), times(colorAt(seen, b), light), times(colorAt(seen, c), light));
  }
  if (!(program & Feature.VertexColors)) colorPlane.origin = times(color, light);
  if (!(program & Feature.Lit) && program & (Feature.VertexColors | Feature.Fogged)) {
    setPlane(planeOf(surface, Attribute.Normal), splat(1), splat(1), splat(1));
  }
  const varies = Feature.Lit | Feature.Textured | Feature.VertexColors | Feature.Detailed | Feature.ToneMapped;
  if (program && !(program & varies)) {
    surface.pixel = encodeColor(plus(colorPlane.origin, seen.emissive));
    program = withFeatures((program & ~Feature.Emissive) | Feature.Solid, draw);
  }
  surface.program = program;
  surface.object = seen;
}
