// Numbers that the GL kernels and the device agree on. This file compiles as both AssemblyScript and TypeScript.

/** The kinds of steps. */
export enum Entry {
  /** Shades vertices, and bins primitives and clears. It writes no image, so it can be run again. */
  Bin,
  Draw,
  /** Halts if the pass is drawn in parts, and one is left. */
  EndPart,
  Copy,
  FillBorders,
  FinishPicture,
}

/** As in GL. */
export enum Mode {
  Points,
  Lines,
  LineLoop,
  LineStrip,
  Triangles,
  TriangleStrip,
  TriangleFan,
}

/** The low three bits of GL's comparison functions say when they pass. */
export enum Passes {
  IfLess = 1,
  IfEqual = 2,
  IfGreater = 4,
  Always = 7,
}

export enum StencilOp {
  Keep,
  Zero,
  Replace,
  Increment,
  Decrement,
  Invert,
  IncrementWrap,
  DecrementWrap,
}

/** When and how a draw's samples meet the depth and stencil buffers. */
export enum Tests {
  None,
  /** LESS or LEQUAL, and no stencil: the common case, with a loop of its own. */
  Nearer,
  /** Any others that can come before the fragment shader. */
  Early,
  /** The shader may discard or move a sample, and the tests write something. */
  Late,
}

/** How the four samples of a pixel are averaged. */
export enum Average {
  /** The first stands for all. */
  None,
  Bytes,
  Shorts,
  Floats,
}

/** The standard pattern of four samples, in subpixels from the pixel's centre: a signed byte for each. */
export const SAMPLE_XS = 0x20a060e0;
export const SAMPLE_YS = 0x6020e0a0;

export const MAX_POINT_SIZE = 1024;

/** Vertices are shared among this many consecutive primitives. */
export const BATCH_PRIMITIVES = 256;
/** A draw takes this many ids besides those of its primitives, so that jobs of as many ids are about as long. */
export const IDS_PER_COMMAND = 16;

/** Bytes of one array in a list of vertices: room for three to a primitive, and for padding to a multiple of eight. */
export const VERTEX_ARRAY_BYTES = 3136;

/** The arrays of such a list, each with a word for each vertex. A vertex routine's record is four words of the first. */
export enum VertexArray {
  Index = 0,
  Instance = 3136,
  PointSize = 2 * 3136,
  /** Addresses of `Position`s. */
  Position = 3 * 3136,
  /** Addresses of vertices in the arena: a position in screen space, and then the varyings. */
  Vertex = 4 * 3136,
}

/** Bytes of four colours, one channel after another. */
export const QUAD_COLOR_BYTES = 64;
