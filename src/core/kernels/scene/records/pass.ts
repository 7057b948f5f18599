// One drawing of the scene: by the camera, or from a light for its shadow map.
import { Target, TargetThread } from "../../raster/records";

/** A box of cells, with a byte for each that is not 0 if it may be seen. */
@unmanaged
export class VolumeRecord {
  size: v128;
  cellFromWorld: usize;
  cells: usize;
}

/** Screen space is the rasterizer's: x and y in subpixels with pixel centres on whole pixels, reversed depth, and w. */
@unmanaged
export class ViewRecord {
  /** Columns of the matrix from screen space to view space. */
  viewFromScreenX: v128;
  viewFromScreenY: v128;
  viewFromScreenDepth: v128;
  viewFromScreenW: v128;
  /** Four rows of four doubles each. */
  screenFromWorld: usize;
  screenFromView: usize;
  /** An affine matrix. */
  viewFromWorld: usize;
  /** How many pixels a unit covers at w = 1. */
  pixelsPerUnit: f32;
  isPerspective: bool;
  /** 0 if nothing but the view culls. */
  volume: VolumeRecord;
}

/** Where finished tiles are stored. Each array is 0 if the pass does not keep it. */
@unmanaged
export class Framebuffer {
  pixels: usize;
  /** A float for each pixel. */
  depths: usize;
  /** For effects, two words for each pixel: the id of its node, and its instance. */
  objects: usize;
  /** For picking, as picking.ts lays them out: a word for each stamp of each tile, four for each, and thirty-two. */
  stampIds: usize;
  stampDepths: usize;
  mixedStamps: usize;
  /** For each tile, 1 + the pixel that it is known to be filled with, or 0. They take 64 bits each. */
  tileFills: usize;
}

/** An object that culling has kept. */
@unmanaged
export class Candidate {
  draw: i32;
  /** -1 if the draw has no instances. */
  instance: i32;
  /** Counted from the first slot of its `CullResult`. */
  firstSlot: i32;
  level: u8;
  isOccluder: bool;
  /** It is a cloud that has an entry in `thinnings`. */
  isThinned: bool;
}

/** What one culling job found. */
@unmanaged
export class CullResult {
  candidates: usize;
  candidateCount: i32;
  firstSlot: i32;
  slotCount: i32;
  occluderSlotCount: i32;
  /** For each candidate, the address of its clusters' `Thinning`s. It is 0 if none has any. */
  thinnings: usize;
}

/** What one thread has counted while binning. */
@unmanaged
export class PassThread extends TargetThread {
  trianglesDrawn: f64;
  slotsOccluded: i32;
}

@unmanaged
export class RenderPass {
  /** Its threads are `PassThread`s. */
  target: Target;
  view: ViewRecord;
  framebuffer: Framebuffer;
  /** It keeps the depth of what casts shadows, and nothing else. */
  isShadowPass: bool;
  /** A shadow pass takes either the casters that let some light through, or all others. */
  takesClearCasters: bool;
  /** The camera's pass leaves glass out, or all of it but its far walls, and draws only the tiles that it can show. */
  isBackdrop: bool;
  /**
   * Unless it is 0, the camera's pass keeps the depth of these objects, and nothing else. Each is a node's id above
   * 1 + an instance, or above 0 for all of them, in 64 bits. They are sorted.
   */
  selection: usize;
  selectionCount: i32;
  /** Occluders are drawn ahead only if they may hide more slots than this. */
  slotsToOcclude: i32;

  // The rest is set by the kernels.
  cullResults: usize;
  slotCount: i32;
  slotsPerJob: i32;
  /** The `VisibleObject` of each slot. */
  slotObjects: usize;
  occludes: bool;
  /** For each tile, the `HiZ` of its occluders. */
  occluderHiZ: usize;
  /** A `SortedRegion` for each of the target's regions, if sorting is a step of its own. */
  sortedRegions: usize;
  /** The addresses of the `ParkedRegion`s. The caller runs `Stage.Resume` until there are none. */
  parkedRegions: usize;
  parkedCount: i32;
}
