// A surface is a primitive set up for shading in this tile. Only primitives that show get one.
import { Shading, Wrap } from "../constants";
import { materialOf } from "../geometry/draws";
import { Item, itemOf } from "../geometry/item";
import { Draw, TextureRecord } from "../records";
import { addressOf, bytesOf, laneOf, tripleAt, wordAt } from "../support/arrays";
import { frame } from "../support/context";
import {
  allX,
  allY,
  allZ,
  combined,
  cross,
  dot3,
  eachX,
  eachY,
  eachZ,
  greater,
  minus,
  over,
  plus,
  splat,
  spread,
  times,
  withW,
} from "../support/simd";
import { encodeColor } from "./encode";
import { lightOn, SHORTEST_SQUARE } from "./light";
import { claimingProgram, Feature, withFeatures } from "./program";
import { Plane, weigh, weights } from "./weights";

/** It is followed by a `Plane` for each attribute, of which only those that its program reads are set. */
@unmanaged
export class Surface {
  program: i32;
  id: i32;
  /** If it is solid. */
  pixel: u32;
  draw: Draw;
}

export enum Attribute {
  /** Red, green, blue and alpha over w. Without vertex colours, its origin is the one colour, not over w. */
  Color,
  /** The normal over w, and 1 over w. */
  Normal,
  /** u, v and 1, over w. */
  Texture,
}

export const SURFACE_BYTES: usize = 16 + 3 * 48;

// @inline
export function planeOf(surface: Surface, attribute: Attribute): Plane {
  return changetype<Plane>(addressOf(surface) + (bytesOf<Surface>() + attribute * bytesOf<Plane>()));
}

// @inline
export function textureOf(draw: Draw): TextureRecord {
  return changetype<TextureRecord>(wordAt(frame.scene.textures, draw.map));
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
function colorAt(seen: Item, vertex: i32): v128 {
  const color = v128.load(seen.shape.colors + usize(vertex) * seen.shape.colorBytes);
  return times(seen.color, seen.shape.colorBytes === 12 ? withW(color, 1) : color);
}

// @inline
function uvAt(seen: Item, vertex: i32): v128 {
  return seen.shape.uvs ? v128.load64_zero(seen.shape.uvs + usize(vertex) * 8) : splat(0);
}

// @inline
function setTexturePlane(surface: Surface, seen: Item, a: i32, b: i32, c: i32): void {
  // Whole periods are taken off, which leaves a texture that repeats a thousand times its precision.
  const texture = textureOf(seen.draw);
  const periodic = i32x4(-i32(texture.wrapU !== Wrap.Clamp), -i32(texture.wrapV !== Wrap.Clamp), 0, 0);
  const uv = uvAt(seen, a);
  const periods = v128.and(times(f32x4.trunc(times(uv, splat(0.5))), splat(2)), periodic);
  const shift = minus(f32x4(0, 0, 1, 0), periods);
  setPlane(
    planeOf(surface, Attribute.Texture),
    plus(uv, shift),
    plus(uvAt(seen, b), shift),
    plus(uvAt(seen, c), shift),
  );
}

// @inline
function toView(seen: Item, normal: v128): v128 {
  return combined(seen.normalX, seen.normalY, seen.normalZ, normal);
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

/** Sets the surface up for the primitive with its `id`: for drawing, or for finding the pixels that it `claims`. */
export function setUpSurface(surface: Surface, claims: bool): void {
  const seen = itemOf(surface.id);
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
  const facing = splat(weigh(seen, positionA, positionB, positionC) ? -1 : 1);

  let color = seen.color;
  let light = splat(1);
  if (program & Feature.Lit) {
    const normals = materialOf(draw).shading === Shading.Lambert ? seen.shape.normals : 0;
    let normalA = normals ? tripleAt(normals, a) : splat(0);
    let normalB = normals ? tripleAt(normals, b) : normalA;
    let normalC = normals ? tripleAt(normals, c) : normalA;
    const isLevel = (i32x4.bitmask(v128.and(f32x4.eq(normalA, normalB), f32x4.eq(normalA, normalC))) & 7) === 7;
    if (isLevel && (i32x4.bitmask(f32x4.eq(normalA, splat(0))) & 7) === 7) {
      normalA = normalB = normalC = cross(minus(positionB, positionA), minus(positionC, positionA));
    }
    if (isLevel && frame.pointLightCount === 0) {
      light = lightOn(times(toView(seen, normalA), facing));
      color = times(color, light);
      program &= ~Feature.Lit;
    } else {
      setNormalPlane(surface, toView(seen, normalA), toView(seen, normalB), toView(seen, normalC), facing);
    }
  }
  if (!(program & Feature.Lit) && program & (Feature.VertexColors | Feature.Fogged)) {
    setPlane(planeOf(surface, Attribute.Normal), splat(1), splat(1), splat(1));
  }
  if (program & Feature.Textured) setTexturePlane(surface, seen, a, b, c);
  const colorPlane = planeOf(surface, Attribute.Color);
  if (program & Feature.VertexColors) {
    setPlane(
      colorPlane,
      times(colorAt(seen, a), light),
      times(colorAt(seen, b), light),
      times(colorAt(seen, c), light),
    );
  } else {
    colorPlane.origin = color;
  }
  if (program && !(program & (Feature.Lit | Feature.Textured | Feature.VertexColors))) {
    surface.pixel = encodeColor(plus(color, materialOf(draw).emissive));
    program = withFeatures((program & ~Feature.Emissive) | Feature.Solid, draw);
  }
  surface.program = program;
  surface.draw = draw;
}
