// A program is the set of shading stages that a triangle needs. Pixels with the same program are shaded together.

import { addressOf, at } from "../../support/arrays";
import { Primitive } from "../constants";
import { display, lighting, scene } from "../context";
import { levelOf, materialOf, Queue, queueOf } from "../draws";
import { Blending, Fog, LOOK_SHIFT, MAP_COUNT, MapSlot, Shading, ToneMapping } from "../material-constants";
import { Draw, Shape } from "../records/geometry";
import { MapRecord } from "../records/materials";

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
  /** It has maps besides the colour's, or a shading beyond Lambert's. */
  Detailed = 4096,
  Shadowed = 8192,
  ToneMapped = 16384,
  /** Its colour comes from the blocks of a voxel face. */
  Blocks = 32768,
}

export const FEATURES = (1 << LOOK_SHIFT) - 1;

/** For a draw that has a look. */
// @inline
export function mapOf(draw: Draw, slot: MapSlot): MapRecord {
  return at<MapRecord>(scene.maps, draw.look * MAP_COUNT + slot);
}

// @inline
export function hasMap(draw: Draw, slot: MapSlot): bool {
  return addressOf(mapOf(draw, slot).texture) !== 0;
}

/** Programs that read their material while shading carry its look. Others serve many materials in one batch. */
// @inline
export function withFeatures(features: i32, draw: Draw): i32 {
  const readsMaterial = features & (Feature.Textured | Feature.AlphaTested | Feature.Detailed);
  return (features & FEATURES) | (readsMaterial ? draw.look << LOOK_SHIFT : 0);
}

function featuresOfLook(draw: Draw): i32 {
  if (draw.look < 0) return 0;
  const isDetailed = materialOf(draw).shading > Shading.Lambert || materialOf(draw).uvSets !== 0;
  return (isDetailed ? Feature.Detailed : 0) | (hasMap(draw, MapSlot.Color) ? Feature.Textured : 0);
}

export function programOf(draw: Draw, shape: Shape, isEmissive: bool): i32 {
  if (draw.isMask) return 0;
  const material = materialOf(draw);
  const isSurface = levelOf(shape, 0).primitive === Primitive.Triangle;
  const hasNormals = isSurface || (material.takesNormals && shape.normals !== 0);
  let features: i32 = Feature.Drawn | featuresOfLook(draw);
  if (shape.colors && material.takesVertexColors) features |= Feature.VertexColors;
  if (material.shading !== Shading.Unlit && hasNormals) {
    features |= Feature.Lit | (draw.receivesShadows && lighting.shadowCount > 0 ? Feature.Shadowed : 0);
  }
  if (isEmissive) features |= Feature.Emissive;
  if (material.shading !== Shading.Normal) {
    if (material.isToneMapped && display.toneMapping !== ToneMapping.None) features |= Feature.ToneMapped;
    if (material.takesFog && display.fog !== Fog.None) features |= Feature.Fogged;
  }
  if (queueOf(draw) === Queue.Ordered) {
    if (material.alphaTest > 0) features |= Feature.AlphaTested;
    if (material.blending === Blending.Alpha) features |= Feature.Blends;
    if (material.blending === Blending.Additive) features |= Feature.Adds;
    if (material.testsDepth && material.writesDepth) features |= Feature.WritesDepth;
  }
  return withFeatures(features, draw);
}

/** The program that finds which pixels of a cutout triangle exist. */
export function claimingProgram(program: i32, draw: Draw): i32 {
  const alphaSources = Feature.VertexColors | Feature.Textured | (hasMap(draw, MapSlot.Alpha) ? Feature.Detailed : 0);
  return withFeatures((program & alphaSources) | Feature.Drawn | Feature.AlphaTested | Feature.Claims, draw);
}

/** Whether lighting asks where in view space each pixel lies. */
// @inline
export function needsSpots(program: i32): bool {
  return (
    (program & Feature.Lit) !== 0 && (lighting.lampCount | (program & (Feature.Detailed | Feature.Shadowed))) !== 0
  );
}
