import { BackdropRecord } from "./backdrop";
import { NodeColumns, SceneRecord } from "./geometry";
import { Display, LightingRecord } from "./lights";
import { RenderPass } from "./pass";

/** Distances in front of the camera. It is empty if `near` is beyond `far`. */
@unmanaged
export class DepthRange {
  near: f64;
  far: f64;
}

/** The planes that cut a draw in one kind of pass. */
@unmanaged
export class ClipSet {
  /** Four doubles each, in the world. A point is behind a plane if its product with those is negative. */
  planes: usize;
  count: i32;
  /** The planes from this one on cut only what lies behind all of them. */
  firstIntersected: i32;
}

/** The record that a frame's steps are given. It leads to all that they read. */
@unmanaged
export class Frame {
  /** The camera's. */
  pass: RenderPass;
  scene: SceneRecord;
  nodes: NodeColumns;
  lighting: LightingRecord;
  display: Display;
  /** `UploadList`s. */
  uploads: usize;
  materials: usize;
  /** 0 if the scene has no glass. */
  backdrop: BackdropRecord;
  /** Records that only the provider of procedural geometry reads. */
  proceduralDraws: usize;
  /** For each map set, the address of its `ShaderRecord`. It is 0 if no material has shaders. */
  shaders: usize;
  /** The number of the scene's module, which those call to sample a texture. */
  kernels: i32;
  hasDetails: bool;
  /** The optional parts of the kernels that it may call, as bits of `KernelPart`. */
  kernelParts: i32;
  /** Opaque draws of later layers must wait their turn, because a draw of this layer ignores or skips depth. */
  firstOrderedLayer: i32;

  /** Two `ClipSet`s for each number: for the camera, and for shadows. It is 0 if the frame has no planes. */
  clipSets: usize;

  // Settings.
  /** Of the camera's `layers`. */
  layerMask: i32;
  /** The alpha above which a blended pixel leaves its id. At 1, nothing in the ordered queue does. */
  pickAlpha: f32;
  lodError: f32;
  /** How many pixels one unit of a line's width or a point's size is. */
  strokeScale: f32;
  culls: bool;
  /** Sorting is a step of its own, for other threads than those that draw the tiles. */
  sortsApart: bool;
  tintsThreads: bool;

  // For `Stage.FitDepth`: the camera's planes, and a `DepthRange` for each culling job, or 0.
  near: f64;
  far: f64;
  depthRanges: usize;

  // Set by the kernels.
  hasTooManySlots: bool;
  shadowBounds: usize;
  /** The first `ShadowPass`, or 0. */
  shadowPasses: usize;
  /** The start of the arena that holds the shadow maps, or 0. An attempt that starts with them does not draw them. */
  shadowBytes: u32;
}
