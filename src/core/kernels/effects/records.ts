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

@unmanaged
export class OutlineSettings {
  /** Linear red, green and blue, and then alpha. */
  visibleColor: v128;
  hiddenColor: v128;
  thickness: f32;
  /** The reversed depths of the selection alone, with `samples` each way for a pixel. Only `drawnTiles` have any. */
  mask: usize;
  samples: i32;
  /** 64 bits for each of the mask's tiles. */
  drawnTiles: usize;
  /** Those of the whole scene. */
  depths: usize;
  depthSamples: i32;
  /** What the first pass leaves: a word for each pixel, and a byte for each cell that has any of the selection. */
  marks: usize;
  cells: usize;
  cellsAcross: i32;
}

/** Of an effect in GLSL. Each thread gives the shader a copy of its own. */
@unmanaged
export class ShaderEffectSettings {
  /** The columns of the matrix from a sample's column, row and reversed depth to its offset from the eye in the world. */
  offsetPerColumn: v128;
  offsetPerRow: v128;
  offsetPerDepth: v128;
  offsetAtOrigin: v128;
  eye: v128;
  forward: v128;
  source: usize;
  width: i32;
  height: i32;
  /** These two have `samples` each way for a pixel. Each is 0 if the shader does not read it. */
  depths: usize;
  objects: usize;
  samples: i32;
  decodingTable: usize;
  encodingTable: usize;
  uniforms: usize;
  /** The address of a `TextureRecord` for each sampler. */
  samplers: usize;
  /** Numbers on the job board: of the shader, and of the scene's kernels, which sample its textures. */
  module: i32;
  host: i32;
  /** Each thread's has a call, the copy, the quads, the invariants, and then the private memory. */
  scratch: usize;
  scratchBytes: i32;
  quadBytes: i32;
  invariantBytes: i32;
  /** Set in the copy: the upper of the two rows in hand, and where a vector of pixels goes for each of their quads. */
  top: i32;
  quads: usize;
  /** Set in the original, if a loop was given up. */
  isExhausted: bool;
}

/** Of an effect in JavaScript. */
@unmanaged
export class ScriptSettings {
  /** A `ScriptInput`, as JSON in UTF-8. */
  input: usize;
  inputLength: i32;
  /** Reversed depths, with `samples` each way for a pixel. */
  depths: usize;
  /** Likewise, the id of a node and its instance. */
  objects: usize;
  samples: i32;
  /** A word that is 0 until a job fails, and then the length of the `message` that it leaves. */
  messageLength: usize;
  message: usize;
}
