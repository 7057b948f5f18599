// A material's own shaders.
import { MaterialRecord } from "./materials";

/** As one frame runs them. */
@unmanaged
export class ShaderRecord {
  /** Numbers on the job board. Each is 0 if it has no such shader. */
  vertexModule: i32;
  surfaceModule: i32;
  uniforms: usize;
  /** In the scene's `samplers`. */
  firstSampler: i32;
  /** A bit for each of the arrays of inputs that the surface shader reads, and its `SurfaceOutput`s. */
  inputs: i32;
  outputs: i32;
  /** Each thread's has the invariants, and then the private memory. */
  scratch: usize;
  scratchBytes: i32;
  invariantBytes: i32;
  /** Set by the kernels, if a loop was given up. */
  isExhausted: bool;
}

/** What a shader is given for a batch of spans, or for groups of four vertices. */
@unmanaged
export class ShaderCall {
  /** In the world: the camera's position and 1, or the direction toward an orthographic one and 0. */
  eye: v128;
  /** The rows of the pass's rotation. */
  viewFromWorldX: v128;
  viewFromWorldY: v128;
  viewFromWorldZ: v128;
  uniforms: usize;
  /** The address of a `TextureRecord` for each sampler. */
  samplers: usize;
  /** Arrays of `Rgba`s, one after the other. */
  inputs: usize;
  material: MaterialRecord;
  spans: usize;
  /** For each `MapSlot`, the address of its `Rgba`s. */
  texels: usize;
  /** What it changed: `Span`s with normals, `Rgba`s as a map of roughness and metalness has them, and added light. */
  normals: usize;
  roughnessAndMetalness: usize;
  emission: usize;
  /** For vertices: sixteen floats, and the number of the first. */
  modelMatrix: usize;
  firstVertex: i32;
}
