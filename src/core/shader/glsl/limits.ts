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
