// Turns a primitive's id into the planes of its attributes, and drops from its shader key what this primitive can skip.

import { bytesOf, tripleAt, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import {
  allW,
  allX,
  allY,
  allZ,
  dot,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  lengthOf,
  minus,
  over,
  plus,
  splat,
  times,
  withW,
} from "../../support/simd";
import { Primitive } from "../constants";
import { view } from "../context";
import { materialOf } from "../draws";
import { MapSlot, Side, Wrap } from "../material-constants";
import { objectOf, toScreen, VisibleObject } from "../object";
import { clearAdjacency, setAdjacency } from "./adjacency";
import { cornerWs, findSquareWeights, findWeights } from "./barycentrics";
import { encodeColor } from "./encode";
import { distantLightOn } from "./lambert";
import { derivativeOverW, Plane, setPlane } from "./plane";
import { DRAWS_NOTHING, Feature, hasSurfaceShader, keyFor, mapOf, needsPositions, visibilityKeyOf } from "./shader-key";
import { Attribute, facetOf, localPositionOf, planeOf, Surface, uvLinesOf } from "./surface";
import { setTangentPlane, setUvLines } from "./tangents";
import {
  colorAt,
  faceNormalOf,
  largestOf,
  mappedUvAt,
  mapsFillSquare,
  normalized,
  normalToView,
  packedNormalAt,
  rescalingFor,
  screenToView,
  uvAt,
} from "./vertices";

const cornerWeights = changetype<Plane>(reserve(bytesOf<Plane>()));

/** With any of these, a surface's pixels differ in colour. */
const VARIES = Feature.Lit | Feature.Textured | Feature.VertexColors | Feature.Detailed | Feature.ToneMapped;

// @inline
function setTexturePlane(plane: Plane, weights: Plane, object: VisibleObject, a: i32, b: i32, c: i32): void {
  // Whole periods are taken off, so that a texture that repeats a thousand times keeps its precision.
  const map = mapOf(object.draw, MapSlot.Color);
  const periodic = i32x4(-i32(map.texture.wrapU !== Wrap.Clamp), -i32(map.texture.wrapV !== Wrap.Clamp), 0, 0);
  const uv = mappedUvAt(object, map, a, 0);
  const periods = v128.and(times(f32x4.trunc(times(uv, splat(0.5))), splat(2)), periodic);
  const shift = minus(f32x4(0, 0, 1, 0), periods);
  // Only the ratios of this plane's lanes count, and the footprint takes their fourth powers.
  const scale = rescalingFor(largestOf(weights.origin));
  setPlane(
    plane,
    weights,
    times(plus(uv, shift), scale),
    times(plus(mappedUvAt(object, map, b, 1), shift), scale),
    times(plus(mappedUvAt(object, map, c, 2), shift), scale),
  );
}

/** `facing` is -1 where the back is seen, and 1 elsewhere. */
// @inline
function setNormalPlane(plane: Plane, weights: Plane, a: v128, b: v128, c: v128, facing: v128): void {
  const x = eachX(a, b, c, c);
  const y = eachY(a, b, c, c);
  const z = eachZ(a, b, c, c);
  const scales = over(facing, lengthOf(x, y, z));
  const unitA = withW(times(a, allX(scales)), 1);
  setPlane(plane, weights, unitA, withW(times(b, allY(scales)), 1), withW(times(c, allZ(scales)), 1));
}

/** At the first corner, which has this `normal` and `w`, so that it is the same in every tile. */
// @optional detailed
function curvatureAt(normals: Plane, normal: v128, w: v128): f32 {
  const unit = normalized(normal);
  const across = largestOf(derivativeOverW(unit, normals.perX, allW(normals.perX)));
  const down = largestOf(derivativeOverW(unit, normals.perY, allW(normals.perY)));
  return firstFloat(greater(splat(0), times(greater(across, down), w)));
}

// @optional detailed
function setUvPlanes(surface: Surface, weights: Plane, object: VisibleObject, a: i32, b: i32, c: i32): void {
  const one = f32x4(0, 0, 1, 0);
  for (let uvSet = 0; uvSet < 2; uvSet++) {
    if (!((i32(materialOf(object.draw).uvSets) >> uvSet) & 1)) continue;
    setPlane(
      planeOf(surface, Attribute.FirstUvs + uvSet),
      weights,
      plus(uvAt(object, uvSet, a, 0), one),
      plus(uvAt(object, uvSet, b, 1), one),
      plus(uvAt(object, uvSet, c, 2), one),
    );
  }
}

/** A line or a point has no winding. If both its sides show, its normal is turned toward the camera. */
function strokeShowsBack(object: VisibleObject, position: v128, normal: v128): bool {
  if (materialOf(object.draw).side !== Side.Double) return false;
  const sight = view.isPerspective ? screenToView(toScreen(object, position)) : f32x4(0, 0, -1, 0);
  return dot(sight, normalToView(object, normal)) > 0;
}

/** A bit for each lane in which all three are equal. */
// @inline
function equalLanes(a: v128, b: v128, c: v128): i32 {
  return i32x4.bitmask(v128.and(f32x4.eq(a, b), f32x4.eq(a, c)));
}

/** Sets the surface up for the primitive with its `id`: for shading, or only for the alpha test of the visibility pass. */
export function setUpSurface(surface: Surface, isVisibilityOnly: bool): void {
  const object = objectOf(surface.id);
  if (MULTISAMPLED) clearAdjacency(surface);
  if (object.shaderKey & Feature.Procedural) {
    setUpProceduralSurface(surface, object, isVisibilityOnly);
    return;
  }
  const draw = object.draw;
  if (draw.isDepthOnly) {
    surface.shaderKey = DRAWS_NOTHING;
    return;
  }
  let key = isVisibilityOnly ? visibilityKeyOf(object.shaderKey, draw) : object.shaderKey;
  const corners = object.topology.primitive;
  const indices = object.topology.indices;
  const place = (surface.id - object.firstId) * corners;
  const a = indices ? wordAt(indices, place) : place;
  const b = indices ? wordAt(indices, place + (corners >> 1)) : place;
  const c = indices ? wordAt(indices, place + corners - 1) : place;
  const positionA = tripleAt(object.shape.positions, a);
  const positionB = tripleAt(object.shape.positions, b);
  const positionC = tripleAt(object.shape.positions, c);
  const weights = cornerWeights;
  let showsBack = findWeights(weights, object, positionA, positionB, positionC);
  if (key & (Feature.Textured | Feature.Detailed) && mapsFillSquare(object))
    findSquareWeights(weights, object, a, positionA);

  const normalPlane = planeOf(surface, Attribute.Normal);
  let light = splat(1);
  let isFaceted = false;
  const isShaded = hasSurfaceShader(key, draw);
  if (isShaded)
    setPlane(localPositionOf(surface), weights, withW(positionA, 1), withW(positionB, 1), withW(positionC, 1));
  if (key & Feature.Lit || isShaded) {
    const normals = materialOf(draw).takesNormals ? object.shape.normals : 0;
    let normalA = splat(0);
    let normalB = normalA;
    let normalC = normalA;
    if (normals && indices) {
      normalA = tripleAt(normals, a);
      normalB = tripleAt(normals, b);
      normalC = tripleAt(normals, c);
    } else if (normals) normalA = normalB = normalC = packedNormalAt(normals, a);
    const isFlat = (equalLanes(normalA, normalB, normalC) & 7) === 7;
    if (isFlat && (i32x4.bitmask(f32x4.eq(normalA, splat(0))) & 7) === 7) {
      normalA = normalB = normalC = faceNormalOf(positionA, positionB, positionC);
      isFaceted = true;
    }
    if (corners !== Primitive.Triangle) showsBack = strokeShowsBack(object, positionA, normalA);
    const facing = splat(showsBack ? -1 : 1);
    normalA = normalToView(object, normalA);
    if (isFlat && !needsPositions(key) && !isShaded) {
      light = distantLightOn(times(normalA, facing));
      key &= ~Feature.Lit;
    } else {
      setNormalPlane(
        normalPlane,
        weights,
        normalA,
        normalToView(object, normalB),
        normalToView(object, normalC),
        facing,
      );
    }
    if (key & Feature.Detailed) {
      facetOf(surface).showsBack = showsBack;
      facetOf(surface).curvature = isFlat
        ? 0
        : curvatureAt(normalPlane, times(normalA, facing), allW(toScreen(object, positionA)));
      if (key & Feature.StoredTangents)
        setTangentPlane(planeOf(surface, Attribute.Tangent), weights, object, a, b, c, facing);
      else if (materialOf(draw).tangentSlot >= 0) setUvLines(uvLinesOf(surface), object, a, b, c);
    }
  }
  if (key & Feature.Textured) setTexturePlane(planeOf(surface, Attribute.Texture), weights, object, a, b, c);
  if (key & Feature.Detailed) setUvPlanes(surface, weights, object, a, b, c);

  const colorPlane = planeOf(surface, Attribute.Color);
  let color = object.color;
  if (key & Feature.VertexColors) {
    color = colorAt(object, a);
    const colorB = colorAt(object, b);
    const colorC = colorAt(object, c);
    if (equalLanes(color, colorB, colorC) === 15) key &= ~Feature.VertexColors;
    else setPlane(colorPlane, weights, times(color, light), times(colorB, light), times(colorC, light));
  }
  if (!(key & Feature.VertexColors)) colorPlane.origin = times(color, light);
  // Without a normal, the plane still has to give 1 over w.
  if (!(key & Feature.Lit) && !isShaded && key & (Feature.VertexColors | Feature.Fogged)) {
    setPlane(normalPlane, weights, splat(1), splat(1), splat(1));
  }
  if (!(key & VARIES)) {
    surface.pixel = encodeColor(plus(colorPlane.origin, object.emissive));
    key = keyFor((key & ~Feature.Emissive) | Feature.Solid, draw);
  }
  surface.shaderKey = key;
  surface.object = object;
  if (MULTISAMPLED && !isVisibilityOnly) setAdjacency(surface, weights, cornerWs, a, b, c, isFaceted);
}
