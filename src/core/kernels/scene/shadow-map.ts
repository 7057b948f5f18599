// What the kernels make of a light's `ShadowRecord`: its maps, and the passes that draw them.
import { ShadowRecord } from "./records/lights";
import { RenderPass } from "./records/pass";

/** One of a directional light's cascades, a spot light's map, or a face of the cube around a light. */
@unmanaged
export class ShadowMap {
  /**
   * Rows of the matrix from view space to texels and depth. A local light's take an offset from the light, and give w
   * in place of depth, and texels from the middle times w.
   */
  columnFromView: v128;
  rowFromView: v128;
  depthFromView: v128;
  /** Times a normal, and over its cosine to the light, these give the change of depth from texel to texel. */
  slopeAcross: v128;
  slopeDown: v128;
  middleColumn: f32;
  middleRow: f32;
  /** 0 if nothing casts a shadow here. They start inside a border. */
  depths: usize;
  /** The same for the casters that let some light through. */
  clearDepths: usize;
  rowBytes: i32;
  /** In the world's units. For a local light, at w = 1. */
  texelSize: f32;
  /** How far from the eye a cascade ends. */
  reach: f32;
}

/** A cascade fades into the next from this share of its reach on. */
export const CASCADE_FADE_START: f32 = 0.8;

/** The distance from a local light to its near plane. Depth is a reversed float, so this costs no precision. */
export const LOCAL_NEAR: f32 = 1e-5;

@unmanaged
export class ShadowPass extends RenderPass {
  next: ShadowPass;
  shadow: ShadowRecord;
  map: ShadowMap;
  /** Whether it has drawn walls of a cell grid. */
  hasShell: bool;
  /** In the current step. */
  jobCount: i32;
}

/** In texels. Smooth normals stray from their triangles, so a point is lifted along its normal, more for a wider filter. */
// @inline
export function liftOf(shadow: ShadowRecord): f32 {
  return 0.75 + 0.25 * shadow.softness;
}
