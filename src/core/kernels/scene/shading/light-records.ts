// What the lighting stages hand to each other. Each is an array with one record for each span of the batch, and holds
// four pixels' values in each field. Vectors are in view space.

import { BackdropRecord, Refraction } from "../records/backdrop";
import { LightingRecord, LightRecord } from "../records/lights";
import { MaterialRecord } from "../records/materials";
import { ViewRecord } from "../records/pass";
import { Rgba, Span } from "./span";

@unmanaged
export class Position {
  x: v128;
  y: v128;
  z: v128;
}

/** One light as the pixels see it. */
@unmanaged
export class LightSample {
  /** The unit vector toward it. */
  x: v128;
  y: v128;
  z: v128;
  /** The share of it that arrives, after falloff and shadows. */
  attenuation: v128;
}

/** What lighting needs of each pixel's triangle. */
@unmanaged
export class SurfaceDetails {
  /** A stored tangent and the bitangent's sign. Without those, the triangle's line of equal u. */
  tangentX: v128;
  tangentY: v128;
  tangentZ: v128;
  tangentW: v128;
  /** Without stored tangents, its line of equal v. */
  bitangentX: v128;
  bitangentY: v128;
  bitangentZ: v128;
  curvature: v128;
}

/** What a lighting module is given for a batch. core/shading/inputs.glsl reads it. */
@unmanaged
export class LightingCall {
  material: MaterialRecord;
  lighting: LightingRecord;
  view: ViewRecord;
  isLit: bool;
  hasStoredTangents: bool;
  /** A bit for each `MapSlot` that was sampled, and for every slot the address of its `Rgba`s. */
  mapSlots: i32;
  texels: usize;
  spans: Span;
  /** The same, unless a surface shader has changed their normals. Shadows go by the geometry's. */
  normals: Span;
  /** A surface shader has given roughness and metalness, as texels, and the material's own count for nothing. */
  hasShadedRoughness: bool;
  positions: Position;
  details: SurfaceDetails;
  /** For glass, which fills in the second. */
  backdrop: BackdropRecord;
  refractions: Refraction;
  /** The addresses of the `LightRecord`s that were sampled. The `LightSample`s of one lie a pitch after the last one's. */
  sampledLights: usize;
  sampledLightCount: i32;
  lightSamples: usize;
  lightSamplesPitch: usize;
  /** The directional lights without shadows, which need no samples. */
  uniformLights: LightRecord;
  uniformLightsEnd: LightRecord;
  /** A batch with many lights takes several calls, which hand their sums on. */
  resumes: bool;
  isLast: bool;
  sums: Rgba;
}
