// Lights and their shadows, and what happens to a colour between lighting and the picture.

/** Lights are in view space, with their intensity multiplied into their colour. */
@unmanaged
export class LightRecord {
  /** A local light's position, or the unit vector toward a distant light. */
  vector: v128;
  color: v128;
  /** Of a spot light: the unit vector against its beam, the cosine at its edge, and 1 over the cosines that it fades in. */
  axis: v128;
  coneEdge: f32;
  /** 0 for a point light. */
  coneScale: f32;
  /** 0 for a light without end. */
  inverseRange: f32;
  /** The power of the distance that a local light is divided by, or `LINEAR_FALLOFF`. */
  decay: f32;
  /** The least cosine that a distant light counts by: 0, or minus infinity for the difference of two hemispheres. */
  leastCosine: f32;
  /** 0 for a local light that casts none. */
  shadow: ShadowRecord;
}

/** How a light casts shadows. Its space has x to the right, y up and z toward the light, or against its beam. */
@unmanaged
export class ShadowRecord {
  /** Those axes in view space. */
  right: v128;
  up: v128;
  toward: v128;
  /** What the map covers, if it is bounded. */
  low: v128;
  high: v128;
  /** An affine matrix. */
  lightFromWorld: usize;
  size: i32;
  softness: f32;
  isBounded: bool;

  /** `ShadowMap`s, which the kernels make. */
  maps: usize;
  mapCount: i32;
}

/** An `EnvironmentLight`. */
@unmanaged
export class Environment {
  color: v128;
  /** The columns of the rotation from view space to that of its map. */
  fromViewX: v128;
  fromViewY: v128;
  fromViewZ: v128;
  /** The prefiltered map's first vertex, the steps from zenith to horizon in its sharpest level, and its levels. */
  map: usize;
  steps: f32;
  levelCount: f32;
  /** The frame's next one, or 0. */
  next: usize;
}

/** All the lights of a frame. */
@unmanaged
export class LightingRecord {
  ambient: v128;
  /** The first `shadowCount` have shadows, and the first `directLightCount` make highlights. The rest are hemisphere lights. */
  distantLights: usize;
  distantLightCount: i32;
  directLightCount: i32;
  shadowCount: i32;
  /** Point and spot lights. */
  localLights: usize;
  localLightCount: i32;
  /** Culled ones count too. Shading rounds otherwise without any, and culling must change no pixel. */
  hasLocalLights: bool;
  /** Whether any light casts shadows. If so, the camera's projection for the whole picture is given too. */
  hasShadows: bool;
  clipFromView: usize;
  /** Whether any sprite casts shadows. */
  hasCastingSprites: bool;
  /** The first, or 0. */
  environment: Environment;
  /** A word for each `LightingModule` that the frame uses: its number on the job board. */
  modules: usize;
}

/** Tone mapping, encoding, fog and the background. */
@unmanaged
export class Display {
  toneMapping: i32;
  exposure: f32;
  isLinear: bool;
  /** Multisampling takes the mean of the samples' bytes, and not of their light. */
  averagesBytes: bool;
  /** As `Scene` has it. */
  followsThree: bool;
  fog: i32;
  /** Its alpha is how thick the fog can get. */
  fogPixel: u32;
  fogNear: f32;
  /** One over the fog's depth range, or its density. */
  fogScale: f32;
  backgroundPixel: u32;
  /** A `Background` that shows in place of that, or 0. */
  background: usize;
  /** Of an `attenuationDistance`, in the world. */
  unitLength: f32;
}
