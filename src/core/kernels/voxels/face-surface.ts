// A voxel face, set up for shading. It takes the place of the planes that follow a triangle's `Surface`.
import { frame } from "../scene/context";
import { MAP_SET_SHIFT, Shading } from "../scene/material-constants";
import { VisibleObject } from "../scene/object";
import { MaterialRecord } from "../scene/records/materials";
import { Feature } from "../scene/shading/shader-key";
import { facetOf, Surface } from "../scene/shading/surface";
import { addressOf, at, bytesOf, wordAt } from "../support/arrays";
import { allW, lowHalves, minus, over, splat, sum3, times, toFloats } from "../support/simd";
import { BOTTOM, faceAt, isUpright, levelOfFace, SQUARE_BYTES, SQUARE_SHIFT, sideOf, TOP } from "./faces";
import { BlockTraits } from "./records";
import { shadeOf, VisibleChunk } from "./view";

@unmanaged
export class FaceSurface {
  /** Its lowest u and v, from the pivot, and then just under its width and height. */
  extent: v128;
  /** The address of its squares, the bytes in a row of them, and all ones if it lies across x, and across y. */
  squares: v128;
  /** Its light, or its normal. */
  shade: v128;
  /** 1 if its texture runs against u, and against v; then its alpha test. */
  texturing: v128;
  /** How u, v and 1, each over w, change along the face from one pixel to the next: across, and down. */
  perColumn: v128;
  perRow: v128;
  /** The row of its block's material. */
  material: i32;
}

/** Keeps a pixel on the far edge of a face within its last square. */
export const INSET: f32 = 1.0 / 4096;

// @inline
export function faceOf(surface: Surface): FaceSurface {
  return changetype<FaceSurface>(addressOf(surface) + bytesOf<Surface>());
}

/** Projects a step to the next pixel, taken at the same depth, along the line of sight onto the face's plane. */
// @inline
function alongFace(step: v128, eye: v128, axis: i32, level: f32): v128 {
  const plane = f32x4(f32(axis === 0), f32(axis === 1), f32(axis === 2), 0);
  const away = minus(sum3(times(step, plane)), times(allW(step), splat(level)));
  const back = minus(sum3(times(eye, plane)), times(allW(eye), splat(level)));
  const along = minus(step, times(eye, over(away, back)));
  if (axis === 0) return v128.shuffle<f32>(along, along, 2, 1, 3, 3);
  return axis === 1 ? v128.shuffle<f32>(along, along, 0, 2, 3, 3) : v128.shuffle<f32>(along, along, 0, 1, 3, 3);
}

/** Gives the features that a block's material adds to the world's. */
// @inline
function takeMaterial(surface: Surface, row: i32): i32 {
  const material = at<MaterialRecord>(frame.materials, row);
  const glow = v128.any_true(material.emissive) ? Feature.Emissive : 0;
  faceOf(surface).material = row;
  if (material.shading !== Shading.Pbr) return glow;
  facetOf(surface).curvature = 0;
  return glow | Feature.Detailed | Feature.Lit;
}

export function setUpFace(surface: Surface, seen: VisibleObject, isVisibilityOnly: bool): void {
  const chunk = changetype<VisibleChunk>(seen);
  const voxels = chunk.view.draw;
  const face = faceAt(chunk.faces, surface.id - chunk.firstId);
  const side = sideOf(face);
  const axis = side >> 1;
  const squares = chunk.squares + (face.place >> SQUARE_SHIFT) * SQUARE_BYTES;
  const pivot = addressOf(chunk) + offsetof<VisibleObject>("pivot");
  const edges = toFloats(i32x4.extend_low_i16x8_u(v128.load8x8_u(addressOf(face))));
  const pivotU = load<f32>(pivot + select(8, 0, axis === 0));
  const low = f32x4(pivotU, load<f32>(pivot + select(8, 4, axis === 1)), INSET, INSET);
  const own = faceOf(surface);
  own.extent = minus(minus(edges, lowHalves(splat(0), edges)), low);
  own.squares = i32x4(i32(squares), i32(SQUARE_BYTES) * (face.right - face.left), -i32(axis === 0), -i32(axis === 1));

  let material = 0;
  let key = chunk.shaderKey;
  if (voxels.readsTraits) {
    const traits = at<BlockTraits>(voxels.traits, load<u16>(squares));
    material = side === TOP ? traits.topMaterial : side === BOTTOM ? traits.bottomMaterial : traits.sideMaterial;
    own.texturing = f32x4(f32(axis !== 1 && !isUpright(side)), f32(side === TOP), traits.alphaTest, 0);
    if (isVisibilityOnly) key = Feature.Procedural | Feature.VisibilityOnly;
    else key |= takeMaterial(surface, wordAt(voxels.materials, 2 * material + 1));
  }
  own.shade = shadeOf(chunk.view, side, key);
  if (MULTISAMPLED || voxels.readsTraits) {
    const level = f32(levelOfFace(face)) - load<f32>(pivot + 4 * axis);
    own.perColumn = alongFace(chunk.view.perColumn, chunk.eye, axis, level);
    own.perRow = alongFace(chunk.view.perRow, chunk.eye, axis, level);
  }
  surface.shaderKey = key | (wordAt(voxels.materials, 2 * material) << MAP_SET_SHIFT);
  surface.object = seen;
}
