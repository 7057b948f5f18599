// The shadow map of a light's clear casters says in each texel how much light the nearest of them blocks.
import { DEPTHS, firstRow, IDS, lastColumn, lastRow, pixelAt } from "../../raster/buffers";
import { materialOf } from "../draws";
import { SHADOW_OPACITY_ONE } from "../material-constants";
import { objectOf } from "../object";
import { FIRST_OPACITY_ID } from "../shading/glass-shadow";

function opacityOf(id: i32): i32 {
  if (id <= FIRST_OPACITY_ID + SHADOW_OPACITY_ONE) return id - FIRST_OPACITY_ID;
  return i32(nearest((f32(1) - materialOf(objectOf(id).draw).clearness) * f32(SHADOW_OPACITY_ONE)));
}

/** Call when a tile's depths and ids are drawn. */
// @optional glass
export function tagWithOpacity(): void {
  for (let y = firstRow; y <= lastRow; y++) {
    for (let pixel = pixelAt(0, y), last = pixelAt(lastColumn, y); pixel <= last; pixel += 4) {
      const id = load<i32>(pixel, IDS);
      if (!id) continue;
      store<i32>(pixel, (load<i32>(pixel, DEPTHS) & ~SHADOW_OPACITY_ONE) | opacityOf(id), DEPTHS);
    }
  }
}
