// What the device records, and what the kernels hand to compiled shaders.
import { Target } from "../raster/records";

/** One layer of an image. */
@unmanaged
export class Surface {
  origin: usize;
  rowBytes: i32;
  /** From one layer, or one sample's plane, to the next. */
  layerBytes: i32;
  /** A texel has 2^this bytes. It is 0 for stencil, whose stamps each lie in one vector, quad by quad. */
  texelShift: i32;
  width: i32;
  height: i32;
  /** For a multisampled colour image, a byte for each stamp. Where it is 0, the first plane stands for all samples. */
  splitFlags: usize;
}

/** What all the passes of a device share. */
@unmanaged
export class Status {
  /** A shader's loop was given up. Nothing is drawn from then on. */
  isExhausted: bool;
  /** For each thread, the record through which it calls shaders. */
  calls: usize;
}

/** Commands for one framebuffer. */
@unmanaged
export class RenderPass {
  target: Target;
  status: Status;
  /** 1 or 4. */
  samples: i32;
  depth: Surface;
  stencil: Surface;
  /** The address of each `Command`, in order. */
  commands: usize;
  commandCount: i32;
  idCount: i32;
  /** The ids that are drawn now: all of them, unless the arena cannot grow to hold them. */
  partStart: i32;
  partEnd: i32;
  idsPerJob: i32;
  /** The last of all its outputs. */
  outputs: Output;
}

/** A draw or a clear. Ids number the primitives of a pass in the order of submission. */
@unmanaged
export class Command {
  firstId: i32;
  isClear: bool;
  /** The pixels that it may touch, ends included. */
  left: i32;
  top: i32;
  right: i32;
  bottom: i32;
}

@unmanaged
export class ClearCommand extends Command {
  surface: Surface;
  isColor: bool;
  /** Sixteen bytes of texels, and the bits of them that are written. */
  value: v128;
  mask: v128;
}

@unmanaged
export class StencilTest {
  func: u8;
  reference: u8;
  valueMask: u8;
  writeMask: u8;
  fail: u8;
  depthFail: u8;
  pass: u8;
}

/** A compiled routine that blends a fragment shader's colours into a surface. It is its own parameter. */
@unmanaged
export class Output {
  blendColor: v128;
  surface: Surface;
  module: i32;
  invariants: usize;
  previous: Output;
}

@unmanaged
export class DrawCommand extends Command {
  /** What its shaders read. */
  parameter: usize;

  mode: i32;
  /** 0 bytes if it has no indices. `first` is then the first vertex, and else the address of the first index. */
  indexBytes: i32;
  first: usize;
  primitivesPerInstance: i32;
  /** A huge draw is cut into several commands. */
  firstInstance: i32;
  firstPrimitive: i32;
  primitiveCount: i32;

  /** The modules of its shaders, or 0. The first may store the varyings too, and then there is no second. */
  positionModule: i32;
  varyingModule: i32;
  fragmentModule: i32;
  positionInvariantBytes: i32;
  varyingInvariantBytes: i32;
  fragmentInvariantBytes: i32;
  /** Set while it is binned. */
  fragmentInvariants: usize;
  vertexBytes: i32;
  quadBytes: i32;
  /** Roughly in nanoseconds. */
  pixelCost: i32;
  storesVaryingsFirst: bool;
  readsCoverage: bool;
  readsDepth: bool;

  /** Sets of `Winding`s. With none shown, even points and lines are dropped. */
  shownWindings: u8;
  backWinding: u8;
  /** The depth range and polygon offset, as they apply to reversed depth. */
  adjustsDepth: bool;
  depthScale: f32;
  depthShift: f32;
  slopeFactor: f32;

  tests: u8;
  /** `Passes`, of GL's depth. */
  depthFunc: u8;
  writesDepth: bool;
  shaderSetsDepth: bool;
  /** Whatever lies behind the depth buffer has no effect. */
  usesHiZ: bool;
  /** It replaces every colour of the samples that pass, so what was drawn there before need not be shaded. */
  isOpaque: bool;
  /** A bit for each sample that it may cover. */
  sampleMask: u8;
  /** The front's `StencilTest` and then the back's, or 0. */
  stencilTests: usize;
  /** The address of a byte that is set if any sample passes, or 0. */
  query: usize;
  /** One for each colour in its quads. */
  outputs: usize;
  outputCount: i32;
}

/** What the first vertex routine leaves for each vertex. */
@unmanaged
export class Position {
  projected: v128;
  screen: v128;
}

/** The vertices in the arena of a point, a line or a triangle. `a` gives the flat varyings. */
@unmanaged
export class Primitive {
  a: usize;
  b: usize;
  /** A point has its size here. */
  c: usize;
  draw: DrawCommand;
}

/**
 * How to interpolate a primitive's varyings in one tile. Three values are linear on the screen: the weights of `b` and
 * of `c` are the second and the third, over the first. For a point, those are its s and t. The fourth lane is the
 * reversed depth, if the shader reads it. It is followed by three vectors for each of a vertex: `a`, `b - a` and `c - a`.
 */
@unmanaged
export class Interpolant {
  origin: v128;
  perX: v128;
  perY: v128;
  /** All ones, or 0. */
  isFront: i32;
  /** The centre of the pixel that the origin is at, in the framebuffer. */
  x: f32;
  y: f32;
}

/** The record of a fragment routine: 2x2 pixels. It is followed by their colours. */
@unmanaged
export class Quad {
  interpolant: Interpolant;
  /** From the interpolant's origin. */
  x: f32;
  y: f32;
  /** For each sample, four bits: the pixels in which it is covered. */
  coverage: i32;
  /** These are set by the shader, if it can change them. `kept` has the same form as `coverage`. */
  depth: v128;
  kept: i32;
}

/** The record of an output's routine: a quad, bound for one plane of samples. */
@unmanaged
export class Fragment {
  quad: Quad;
  /** The address of its first texel. */
  texel: usize;
  /** A bit for each pixel. */
  mask: i32;
}

/** Copies texels between surfaces of one kind of storage, each from the nearest. */
@unmanaged
export class Copy {
  /** Where in the source the centre of the destination's pixel (0, 0) is, and how far apart the centres are. */
  x: f64;
  y: f64;
  stepX: f64;
  stepY: f64;
  source: Surface;
  destination: Surface;
  /** In the destination, ends included. All of it has a source. */
  left: i32;
  top: i32;
  right: i32;
  bottom: i32;
  average: i32;
}

/** A band of a drawing buffer's picture, whose rows count from the top. */
@unmanaged
export class Picture {
  source: Surface;
  /** Where they go, with no gap between them. */
  rows: usize;
  firstRow: i32;
  rowCount: i32;
  unpremultiplies: bool;
  /** Whether a colour that is brighter than its alpha, which unpremultiplying would dim, ends the work. */
  stopsAtGlow: bool;
  isStopped: bool;
}

/** An image, or the six faces of one level of a cube, whose borders are out of date. */
@unmanaged
export class Borders {
  surfaces: usize;
  /** 0 for a cube. */
  layers: i32;
  previous: Borders;
}
