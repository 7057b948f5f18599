// The shadow of glass whose maps make parts of it solid or metal. Those parts go to the light's ordinary map. All of it
// goes to the map of clear casters: the two are filtered apart, so light would leak along the edge of a hole there.
import { claimPixels } from "../../raster/stamp";
import { after } from "../../support/arrays";
import { minus, rounded, splat, splatInt, times } from "../../support/simd";
import { pass } from "../context";
import { materialOf } from "../draws";
import { MapSlot, SHADOW_OPACITY_ONE } from "../material-constants";
import { MapReader, texelsOf } from "./maps";
import { Batch } from "./span";
import { surfaceOf } from "./surface";

/** No primitive has an id this low. In the map of clear casters, they stand for opacities from 0 up. */
export const FIRST_OPACITY_ID = 1;
const LEAST_CLEARNESS: f32 = 1 / 32;

/** In place of `writeVisibility`. */
// @optional glass
export function writeGlassShadow(batch: Batch, maps: MapReader): void {
  const material = materialOf(batch.draw);
  const metalness = splat(material.lightingMaps & (1 << MapSlot.Metalness) ? material.metalness : 0);
  let transmission = texelsOf(maps, MapSlot.Transmission);
  let metal = texelsOf(maps, MapSlot.Metalness);
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const dielectric = minus(splat(1), times(metalness, metal.blue));
    const clearness = times(times(splat(material.clearness), transmission.red), dielectric);
    const isClear = f32x4.ge(clearness, splat(LEAST_CLEARNESS));
    const mask = pass.takesClearCasters ? span.mask : v128.andnot(span.mask, isClear);
    const opacity = rounded(times(minus(splat(1), clearness), splat(f32(SHADOW_OPACITY_ONE))));
    const id = pass.takesClearCasters
      ? i32x4.add(opacity, splatInt(FIRST_OPACITY_ID))
      : splatInt(surfaceOf(span, 0).id);
    claimPixels(span.pixel, v128.or(span.depth, v128.not(mask)), id);
    transmission = after(transmission);
    metal = after(metal);
  }
}
