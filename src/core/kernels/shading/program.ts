// A program is the set of shading stages that a triangle needs. Pixels with the same program are shaded together.
import { Blending, Fog, Primitive, Shading } from "../constants";
import { levelOf, materialOf, Pass, passOf } from "../geometry/draws";
import { Draw, Shape } from "../records";
import { frame } from "../support/context";
import { splat } from "../support/simd";

/** Program 0 draws nothing. */
export enum Feature {
  Drawn = 1,
  VertexColors = 2,
  Textured = 4,
  AlphaTested = 8,
  Lit = 16,
  Emissive = 32,
  /** The whole triangle has one colour, which is lit and encoded once. */
  Solid = 64,
  Fogged = 128,
  Blends = 256,
  Adds = 512,
  WritesDepth = 1024,
  /** Writes depth and id in place of colour. */
  Claims = 2048,
}

const MATERIAL_SHIFT = 12;
const FEATURES = (1 << MATERIAL_SHIFT) - 1;

/** Programs that read their material while shading carry its number. Others serve many materials in one batch. */
// @inline
export function withFeatures(features: i32, draw: Draw): i32 {
  const readsMaterial = features & (Feature.Textured | Feature.AlphaTested | Feature.Emissive);
  return (features & FEATURES) | (readsMaterial ? draw.material << MATERIAL_SHIFT : 0);
}

export function programOf(draw: Draw, shape: Shape): i32 {
  if (draw.isMask) return 0;
  const material = materialOf(draw);
  const isSurface = levelOf(shape, 0).primitive === Primitive.Triangle;
  const hasNormals = isSurface || (material.shading === Shading.Lambert && shape.normals !== 0);
  let features: i32 = Feature.Drawn;
  if (shape.colors) features |= Feature.VertexColors;
  if (draw.map >= 0) features |= Feature.Textured;
  if (material.shading !== Shading.Unlit && hasNormals) features |= Feature.Lit;
  if (v128.any_true(f32x4.ne(material.emissive, splat(0)))) features |= Feature.Emissive;
  if (material.takesFog && frame.fog !== Fog.None) features |= Feature.Fogged;
  if (passOf(draw) === Pass.Ordered) {
    if (material.alphaTest > 0) features |= Feature.AlphaTested;
    if (material.blending === Blending.Alpha) features |= Feature.Blends;
    if (material.blending === Blending.Additive) features |= Feature.Adds;
    if (material.testsDepth && material.writesDepth) features |= Feature.WritesDepth;
  }
  return withFeatures(features, draw);
}

/** The program that finds which pixels of a cutout triangle exist. */
export function claimingProgram(program: i32, draw: Draw): i32 {
  const alphaSources = program & (Feature.VertexColors | Feature.Textured);
  return withFeatures(alphaSources | Feature.Drawn | Feature.AlphaTested | Feature.Claims, draw);
}
