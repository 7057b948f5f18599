// The memory layout of passes. As for ../raster/records.ts, the build turns each class into a TypeScript view.

/** One sweep over a picture, after the tiles are drawn. Its jobs are bands of the rows that it writes. */
@unmanaged
export class EffectPass {
  rowsPerJob: i32;
  source: usize;
  sourceWidth: i32;
  sourceHeight: i32;
  target: usize;
  width: i32;
  height: i32;
  /** A record of the routine's own. */
  settings: usize;
  /** From a byte to linear light, of which `TEXEL_ONE` is 1, and from `ENCODING_STEPS` of light to a byte. */
  decodingTable: usize;
  encodingTable: usize;
  /** Whether the background, and so every pixel, is opaque. */
  isOpaque: bool;
}

@unmanaged
export class FxaaSettings {
  /** A byte for each pixel, with `LUMA_MARGIN` at both ends of a row. */
  luma: usize;
}

@unmanaged
export class GlowSettings {
  /** For `gatherGlow`: the light from which on a pixel glows. */
  threshold: f32;
  /** What the glow that is there, and the glow that is mixed in, count for. */
  ofTarget: f32;
  ofSource: f32;
  /** For `addGlow`: the finest level. */
  glow: usize;
  glowWidth: i32;
  glowHeight: i32;
}

@unmanaged
export class VignetteSettings {
  pixel: u32;
  intensity: f32;
  radius: f32;
}

@unmanaged
export class GradeSettings {
  /** 256 bytes each for red, green and blue. */
  curves: usize;
  saturation: f32;
}

@unmanaged
export class FringeSettings {
  amount: f32;
}

@unmanaged
export class ScanlineSettings {
  intensity: f32;
  spacing: i32;
}

@unmanaged
export class RetroSettings {
  pixelSize: i32;
  /** Pixels, with the last one repeated up to a multiple of four. */
  palette: usize;
  paletteLength: i32;
  /** Of each channel, if there is no palette. */
  levels: i32;
  /** The span of the dither, in bytes. */
  dither: f32;
}

/** Of a user's effect. */
@unmanaged
export class ScriptSettings {
  /** A `ScriptInput`, as JSON in UTF-8. */
  input: usize;
  inputLength: i32;
  /** Reversed depths, with `samples` each way for a pixel. */
  depths: usize;
  samples: i32;
  /** A word that is 0 until a job fails, and then the length of the `message` that it leaves. */
  messageLength: usize;
  message: usize;
}
