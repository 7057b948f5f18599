import { NodeColumns, SceneRecord } from "./geometry";
import { Display, LightingRecord } from "./lights";
import { RenderPass } from "./pass";
import { UploadLists } from "./uploads";
/** The record that a frame's steps are given. It leads to all that they read. */
@unmanaged
export class Frame {
  /** The camera's. */
  pass: RenderPass;
  scene: SceneRecord;
  nodes: NodeColumns;
  lighting: LightingRecord;
  display: Display;
  uploads: UploadLists;
  materials: usize;
  /** Records that only the provider of procedural geometry reads. */
  proceduralDraws: usize;
  hasDetails: bool;
  /** Opaque draws of later layers must wait their turn, because a draw of this layer ignores or skips depth. */
  firstOrderedLayer: i32;

  // Settings.
  lodError: f32;
  /** How many pixels one unit of a line's width or a point's size is. */
  strokeScale: f32;
  culls: bool;
  /** Sorting is a step of its own, for other threads than those that draw the tiles. */
  sortsApart: bool;
  tintsThreads: bool;

  // Set by the kernels.
  hasTooManySlots: bool;
  casterBounds: usize;
}
