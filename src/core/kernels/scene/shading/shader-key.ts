// A shader key says which stages a primitive's pixels go through: its low bits are `Feature`s, and the rest is the
// number of its map set, if any stage reads the material. Pixels with the same key are shaded together.

import { addressOf, at, exists } from "../../support/arrays";
import { Primitive } from "../constants";
import { display, lighting, pass, scene } from "../context";
import { castsByMaps, materialOf, Queue, skipsDepth } from "../draws";
import { Blending, Fog, MAP_COUNT, MAP_SET_SHIFT, MapSlot, Shading, ToneMapping } from "../material-constants";
import { VisibleObject } from "../object";
import { Draw, Shape } from "../records/geometry";
import { LightRecord } from "../records/lights";
import { MapRecord } from "../records/materials";

export enum Feature {
  VertexColors = 1,
  /** It has a colour map. */
  Textured = 2,
  AlphaTested = 4,
  Lit = 8,
  Shadowed = 16,
  Emissive = 32,
  ToneMapped = 64,
  Fogged = 128,
  Blends = 256,
  Adds = 512,
  WritesDepth = 1024,
  /** It has maps besides the colour's, or a shading beyond Lambert's. */
  Detailed = 2048,
  /** Its normal map follows the geometry's tangents. */
  StoredTangents = 4096,
  /** The whole primitive has one colour, which is lit and encoded once. */
  Solid = 8192,
  /** The pixels that pass the alpha test write depth and id, and are shaded later with the opaque ones. */
  VisibilityOnly = 16384,
  /** Its colour and normal come from `shadeProcedural`. */
  Procedural = 32768,
}

export const FEATURES = (1 << MAP_SET_SHIFT) - 1;

/** Without any of these, a pixel's alpha is never looked at. */
export const READS_ALPHA = Feature.AlphaTested | Feature.VisibilityOnly | Feature.Blends | Feature.Adds;

/** The key of a surface that leaves the background as it is. Any other is solid or has a feature that makes it vary. */
export const DRAWS_NOTHING = 0;
/** It takes the place of that if the background is a picture. No surface has it, since a solid one is lit already. */
export const BACKGROUND = Feature.Solid | Feature.Lit;

/** For a draw that has a map set. */
// @inline
export function mapOf(draw: Draw, slot: MapSlot): MapRecord {
  return at<MapRecord>(scene.maps, draw.mapSet * MAP_COUNT + slot);
}

// @inline
export function hasMap(draw: Draw, slot: MapSlot): bool {
  return addressOf(mapOf(draw, slot).texture) !== 0;
}

// @inline
export function hasSurfaceShader(key: i32, draw: Draw): bool {
  return (key & Feature.Detailed) !== 0 && materialOf(draw).hasSurfaceShader;
}

/** Keys whose stages read no material leave out the map set, so that many materials can share a batch. */
// @inline
export function keyFor(features: i32, draw: Draw): i32 {
  const readsMaterial = features & (Feature.Textured | Feature.AlphaTested | Feature.Detailed);
  return (features & FEATURES) | (readsMaterial ? draw.mapSet << MAP_SET_SHIFT : 0);
}

function featuresOfMaps(draw: Draw, shape: Shape): i32 {
  if (draw.mapSet < 0) return 0;
  const material = materialOf(draw);
  let features: i32 = hasMap(draw, MapSlot.Color) ? Feature.Textured : 0;
  if (material.shading > Shading.Lambert || material.uvSets !== 0) features |= Feature.Detailed;
  if (shape.tangents && shape.normals && material.takesNormals && material.tangentSlot >= 0) {
    features |= Feature.StoredTangents;
  }
  return features;
}

/** Whether light that is to be tone mapped, or not, goes through the display's curve. All of a backdrop's does. */
// @inline
export function mapsTonesOf(isToneMapped: bool): bool {
  return isToneMapped ? display.toneMapping !== ToneMapping.None : pass.isBackdrop;
}

/** Of a whole object. Setting a surface up may take features away. */
export function shaderKeyOf(object: VisibleObject): i32 {
  const draw = object.draw;
  const shape = object.shape;
  const material = materialOf(draw);
  const isSurface = object.topology.primitive === Primitive.Triangle;
  const hasNormals = isSurface || (material.takesNormals && shape.normals !== 0);
  let features = featuresOfMaps(draw, shape);
  if (shape.colors && material.takesVertexColors) features |= Feature.VertexColors;
  if (material.shading !== Shading.Unlit && hasNormals) {
    features |= Feature.Lit | (draw.receivesShadows && lighting.hasShadows ? Feature.Shadowed : 0);
  }
  if (v128.any_true(object.emissive)) features |= Feature.Emissive;
  if (material.shading !== Shading.Normal) {
    if (mapsTonesOf(material.isToneMapped)) features |= Feature.ToneMapped;
    if (material.takesFog && display.fog !== Fog.None) features |= Feature.Fogged;
  }
  if (object.queue === Queue.Ordered) {
    if (material.alphaTest > 0) features |= Feature.AlphaTested;
    if (object.blending === Blending.Alpha) features |= Feature.Blends;
    if (object.blending === Blending.Additive) features |= Feature.Adds;
    // An object that its tint alone makes translucent writes no depth, as with a translucent material.
    if (!skipsDepth(material) && object.blending === material.blending) features |= Feature.WritesDepth;
  }
  return keyFor(features, draw);
}

/** The key that finds which pixels of a cut-out primitive pass the alpha test. */
export function visibilityKeyOf(key: i32, draw: Draw): i32 {
  const needsDetails =
    (key & Feature.Detailed) !== 0 && (hasMap(draw, MapSlot.Alpha) || hasSurfaceShader(key, draw) || castsByMaps(draw));
  const alphaSources = Feature.VertexColors | Feature.Textured | (needsDetails ? Feature.Detailed : 0);
  return keyFor((key & alphaSources) | Feature.AlphaTested | Feature.VisibilityOnly, draw);
}

/** Whether lighting needs each pixel's position in view space. */
// @inline
export function needsPositions(key: i32): bool {
  return (
    (key & Feature.Lit) !== 0 && (i32(lighting.hasLocalLights) | (key & (Feature.Detailed | Feature.Shadowed))) !== 0
  );
}

/** How many of the distant lights, from the first on, cast shadows on pixels with this key. */
// @inline
export function shadowCountOf(key: i32): i32 {
  return key & Feature.Shadowed ? lighting.shadowCount : 0;
}

/** Whether a local light casts shadows on pixels with this key. */
// @inline
export function isShadowedBy(key: i32, light: LightRecord): bool {
  return (key & Feature.Shadowed) !== 0 && exists(light.shadow);
}
