/** What shaders may use. The `gl_Max*` constants and `getParameter` both report these. */
export const LIMITS = {
  vertexAttribs: 16,
  /** For each stage. */
  uniformVectors: 4096,
  varyingVectors: 30,
  /** For each stage. */
  textureUnits: 16,
  combinedTextureUnits: 32,
  drawBuffers: 8,
  /** For each stage. */
  uniformBlocks: 12,
  combinedUniformBlocks: 24,
  uniformBlockBytes: 65536,
  minTexelOffset: -8,
  maxTexelOffset: 7,
  feedbackInterleavedComponents: 120,
  feedbackSeparateAttribs: 4,
  feedbackSeparateComponents: 4,
} as const;

// Past these, a shader is refused at once, so that none can overflow the stack or hold the thread.

export const MAX_SOURCE_LENGTH = 1 << 22;
/** Counts the tokens of the source and all that macros expand to. */
export const MAX_TOKENS = 1 << 20;
/** Of expressions, statements and macro arguments. */
export const MAX_NESTING = 400;
/** The same, through all calls. */
export const MAX_INLINED_NESTING = 600;
/** The scalars of one array or struct. */
export const MAX_TYPE_SIZE = 1 << 16;
/** An estimate of the instructions once every call is inlined. It also bounds the folding of constants. */
export const MAX_COST = 1 << 20;
