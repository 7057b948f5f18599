// Finds the tiles of the backdrop that glass can show, so that no others are drawn.
import { SUBPIXELS, TILE_SIZE } from "../../raster/constants";
import { target } from "../../raster/target";
import {
  allW,
  firstFloat,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  times,
} from "../../support/simd";
import { Primitive } from "../constants";
import { frame } from "../context";
import { materialOf } from "../draws";
import { MOST_ADDED_ROUGHNESS } from "../material-constants";
import { toScreen } from "../object";
import { Candidate } from "../records/pass";
import { beginObject, columnLength, forgetMesh, object } from "./current-object";

/** In pixels: the filter takes in two texels each way, of the coarser of its two levels. */
function blurReach(roughness: f32): f32 {
  const backdrop = frame.backdrop;
  const level = backdrop.sharpestLevel + (roughness + f32(MOST_ADDED_ROUGHNESS)) * backdrop.levelsPerRoughness;
  return f32(2 << max(i32(ceil(level + 0.001)), 0)) + 1;
}

/** Marks the tiles under a glass object's box, widened by how far its rays go and by their blur. */
// @optional glass
export function wantTilesBehind(candidate: Candidate): void {
  forgetMesh();
  if (!beginObject(candidate, 0)) return;
  const material = materialOf(object.draw);
  const scales = f32x4(f32(columnLength(0)), f32(columnLength(1)), f32(columnLength(2)), 1);
  const longestRay =
    f32x4.extract_lane(material.refraction, 1) * f32(max(columnLength(0), max(columnLength(1), columnLength(2))));
  const extent = plus(object.shape.extent, over(splat(longestRay), scales));
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let corner = 0; corner < 8; corner++) {
    const signs = f32x4(corner & 1 ? 1 : -1, corner & 2 ? 1 : -1, corner & 4 ? 1 : -1, 0);
    const screen = toScreen(object, mulAdd(extent, signs, object.shape.center));
    // A corner behind the camera may project anywhere, and lines and points are wider than their box.
    const isBounded = firstFloat(allW(screen)) > 0 && object.topology.primitive === Primitive.Triangle;
    const pixel = over(screen, times(allW(screen), splat(f32(SUBPIXELS))));
    low = isBounded ? lesser(low, pixel) : splat(-Infinity);
    high = isBounded ? greater(high, pixel) : splat(Infinity);
  }
  const margin = splat(blurReach(material.hasSurfaceShader ? 1 : material.roughness));
  const first = tileAt(minus(low, margin));
  const last = tileAt(plus(high, margin));
  const left = i32x4.extract_lane(first, 0);
  for (let row = i32x4.extract_lane(first, 1); row <= i32x4.extract_lane(last, 1); row++) {
    memory.fill(
      frame.backdrop.wantedTiles + row * target.tilesAcross + left,
      1,
      i32x4.extract_lane(last, 0) - left + 1,
    );
  }
  frame.backdrop.isWanted = true;
}

/** The column and row of the tile that is nearest to a pixel. */
function tileAt(pixel: v128): v128 {
  const inside = lesser(f32x4(f32(target.width - 1), f32(target.height - 1), 0, 0), greater(splat(0), pixel));
  return rounded(f32x4.floor(times(inside, splat(1 / f32(TILE_SIZE)))));
}
