// What a context tells its device. All of it is valid by then. Enumerations have GL's values.
import type { Executable } from "../../shader/ir/environment.ts";
import type { DeviceBuffer, Image, TextureView } from "./resources.ts";

export const MAX_ATTRIBUTES = 16;
export const MAX_DRAW_BUFFERS = 8;
export { MAX_POINT_SIZE } from "../../kernels/gl/constants.ts";
/** A multisampled image has this many samples. */
export const SAMPLES = 4;

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Attachment {
  image: Image;
  layer: number;
}

/** A complete framebuffer. A context makes a new one when anything in it changes, and never edits one. */
export interface RenderTarget {
  readonly width: number;
  readonly height: number;
  readonly isMultisampled: boolean;
  /** For each draw buffer. It is missing where that is NONE, or nothing is attached. */
  readonly colors: readonly (Attachment | undefined)[];
  readonly depth: Attachment | undefined;
  readonly stencil: Attachment | undefined;
  /** 16, 24 or 32: it sets the unit of polygon offset. */
  readonly depthBits: number;
}

export interface VertexAttribute {
  /** Without one, the array is disabled, and `constant` is read. An index past its end reads its last element. */
  buffer: DeviceBuffer | undefined;
  offset: number;
  /** Never 0. */
  stride: number;
  size: number;
  type: number;
  isNormalized: boolean;
  isInteger: boolean;
  divisor: number;
  /** The bits of four components. */
  constant: Int32Array;
}

export interface SamplerState {
  minFilter: number;
  magFilter: number;
  wrapS: number;
  wrapT: number;
  wrapR: number;
  minLod: number;
  maxLod: number;
  /** 0 if it does not compare. */
  compareFunc: number;
  maxAnisotropy: number;
}

export interface TextureBinding {
  view: TextureView;
  sampler: SamplerState;
}

export interface BufferBinding {
  buffer: DeviceBuffer;
  offset: number;
}

export interface StencilFace {
  func: number;
  /** Clamped to 0..255. */
  reference: number;
  valueMask: number;
  writeMask: number;
  fail: number;
  depthFail: number;
  pass: number;
}

export interface BlendState {
  isEnabled: boolean;
  equationRgb: number;
  equationAlpha: number;
  sourceRgb: number;
  sourceAlpha: number;
  destinationRgb: number;
  destinationAlpha: number;
  color: Float32Array;
}

/** The fixed-function state. A context keeps one, and edits it in place. */
export interface RasterState {
  viewport: Rectangle;
  depthNear: number;
  depthFar: number;
  testsScissor: boolean;
  scissor: Rectangle;
  discardsPrimitives: boolean;
  cullsFaces: boolean;
  cullFace: number;
  frontFace: number;
  offsetsPolygons: boolean;
  polygonOffsetFactor: number;
  polygonOffsetUnits: number;
  testsDepth: boolean;
  depthFunc: number;
  writesDepth: boolean;
  testsStencil: boolean;
  stencilFront: StencilFace;
  stencilBack: StencilFace;
  blend: BlendState;
  /** A bit for each channel, red lowest. */
  colorMask: number;
  usesAlphaToCoverage: boolean;
  usesSampleCoverage: boolean;
  sampleCoverage: number;
  invertsSampleCoverage: boolean;
}

/** As in a new context, but with an empty viewport and scissor box. */
export function createRasterState(): RasterState {
  const [ONE, LESS, ALWAYS, BACK, CCW, KEEP, FUNC_ADD] = [1, 0x201, 0x207, 0x405, 0x901, 0x1e00, 0x8006];
  const rectangle = (): Rectangle => ({ x: 0, y: 0, width: 0, height: 0 });
  const face = (): StencilFace => ({
    func: ALWAYS,
    reference: 0,
    valueMask: -1,
    writeMask: -1,
    fail: KEEP,
    depthFail: KEEP,
    pass: KEEP,
  });
  return {
    viewport: rectangle(),
    depthNear: 0,
    depthFar: 1,
    testsScissor: false,
    scissor: rectangle(),
    discardsPrimitives: false,
    cullsFaces: false,
    cullFace: BACK,
    frontFace: CCW,
    offsetsPolygons: false,
    polygonOffsetFactor: 0,
    polygonOffsetUnits: 0,
    testsDepth: false,
    depthFunc: LESS,
    writesDepth: true,
    testsStencil: false,
    stencilFront: face(),
    stencilBack: face(),
    blend: {
      isEnabled: false,
      equationRgb: FUNC_ADD,
      equationAlpha: FUNC_ADD,
      sourceRgb: ONE,
      sourceAlpha: ONE,
      destinationRgb: 0,
      destinationAlpha: 0,
      color: new Float32Array(4),
    },
    colorMask: 15,
    usesAlphaToCoverage: false,
    usesSampleCoverage: false,
    sampleCoverage: 1,
    invertsSampleCoverage: false,
  };
}

/** A linked program's values. */
export interface ProgramState {
  readonly executable: Executable;
  /** The default block. */
  readonly uniforms: Int32Array;
  /** The context adds 1 whenever it changes `uniforms`. */
  uniformVersion: number;
}

/** Whether any sample has passed the tests. Read it once the device's `isDone` holds for a fence set after its draws. */
export interface OcclusionQuery {
  anyPassed: boolean;
}

export interface FeedbackState {
  /** One if the outputs are interleaved, and else one for each. Offsets are where this draw's first vertex goes. */
  buffers: readonly BufferBinding[];
}

/** The device reads it during the call alone, so a context may reuse it and all that it holds. */
export interface DrawCall {
  target: RenderTarget;
  raster: RasterState;
  program: ProgramState;
  /** By location. */
  attributes: readonly VertexAttribute[];
  /** For each of the program's samplers. An incomplete texture is left out. */
  textures: readonly (TextureBinding | undefined)[];
  /** For each of the program's uniform blocks. */
  uniformBlocks: readonly BufferBinding[];
  feedback: FeedbackState | undefined;
  query: OcclusionQuery | undefined;
  mode: number;
  /** The first vertex or, with `indices`, the byte offset of the first index. */
  first: number;
  count: number;
  instanceCount: number;
  drawId: number;
  indices: DeviceBuffer | undefined;
  indexBytes: number;
  /** Whether the greatest index starts a new primitive, as in WebGL 2. */
  restartsPrimitives: boolean;
}

export interface Clear {
  target: RenderTarget;
  scissor: Rectangle | undefined;
  /** A bit for each draw buffer that takes `color`. */
  drawBuffers: number;
  /** In linear light, or integers. */
  color: ArrayLike<number>;
  colorMask: number;
  depth: number | undefined;
  stencil: number | undefined;
  stencilMask: number;
}

/** Left, bottom, right and top. Ends that are swapped mirror the copy. */
export type Corners = readonly [x0: number, y0: number, x1: number, y1: number];

/**
 * Copies colour, depth or stencil between two images, scaling it and converting its format. It resolves a multisampled
 * source. Where the source's rectangle lies outside its image, nothing is written.
 */
export interface Blit {
  source: Attachment;
  from: Corners;
  destination: Attachment;
  to: Corners;
  isLinear: boolean;
  scissor?: Rectangle | undefined;
  /** "luminance" copies red to green and blue. */
  conversion?: "luminance" | undefined;
}

/** Straight alpha is not exact for a colour that is brighter than its alpha. */
export type PictureAlpha = "as-drawn" | "straight" | "straight-if-exact";
