// A panorama behind the scene. Pixels that show nothing else form batches of their own, with the key `BACKGROUND`.

import { BRIGHTEST, Footprint, filtered, findFootprint } from "../../environment/panorama";
import { Background } from "../../environment/records";
import { tileX, tileY } from "../../raster/buffers";
import { SUBPIXELS } from "../../raster/constants";
import { after, nth } from "../../support/arrays";
import {
  allX,
  allY,
  allZ,
  combined,
  eachX,
  eachY,
  eachZ,
  lesser,
  mulAdd,
  plus,
  splat,
  times,
} from "../../support/simd";
import { display, view } from "../context";
import { encode } from "./encode";
import { write } from "./output";
import { mapsTonesOf } from "./shader-key";
import { Batch, columnsOfSpan, reservePerSpan, rowOfSpan, spanCountOf } from "./span";
import { mapTones } from "./tone";

const footprintsBuffer = reservePerSpan<Footprint>();

// @inline
function turned(background: Background, inView: v128): v128 {
  return combined(background.fromViewX, background.fromViewY, background.fromViewZ, inView);
}

/** A pixel's direction is linear in its place in the picture, so the same bits come whatever tile it lies in. */
function findFootprints(batch: Batch, background: Background, footprints: Footprint): void {
  const perColumn = times(turned(background, view.viewFromScreenX), splat(f32(SUBPIXELS)));
  const perRow = times(turned(background, view.viewFromScreenY), splat(f32(SUBPIXELS)));
  const onNearPlane = plus(view.viewFromScreenDepth, view.viewFromScreenW);
  const origin = plus(turned(background, onNearPlane), background.fromViewOrigin);
  const left = splat(f32(tileX));
  const top = splat(f32(tileY));
  for (let span = batch.start, end = batch.end, footprint = footprints; span !== end; span = after(span)) {
    const columns = plus(columnsOfSpan(span), left);
    const rows = plus(rowOfSpan(span), top);
    const x = mulAdd(columns, allX(perColumn), mulAdd(rows, allX(perRow), allX(origin)));
    const y = mulAdd(columns, allY(perColumn), mulAdd(rows, allY(perRow), allY(origin)));
    const z = mulAdd(columns, allZ(perColumn), mulAdd(rows, allZ(perRow), allZ(origin)));
    findFootprint(background.panorama, x, y, z, footprint);
    footprint = after(footprint);
  }
}

// @inline
function fetchColors(batch: Batch, background: Background, table: usize, footprints: Footprint): void {
  const intensity = splat(background.intensity);
  for (let index = 0, count = spanCountOf(batch); index < count; index++) {
    const a = filtered(table, nth(footprints, index), 0);
    const b = filtered(table, nth(footprints, index), 1);
    const c = filtered(table, nth(footprints, index), 2);
    const d = filtered(table, nth(footprints, index), 3);
    const span = nth(batch.start, index);
    span.red = lesser(splat(BRIGHTEST), times(eachX(a, b, c, d), intensity));
    span.green = lesser(splat(BRIGHTEST), times(eachY(a, b, c, d), intensity));
    span.blue = lesser(splat(BRIGHTEST), times(eachZ(a, b, c, d), intensity));
  }
}

// @optional background
export function shadeBackground(batch: Batch): void {
  const background = changetype<Background>(display.background);
  const table = background.panorama.decodingTable;
  findFootprints(batch, background, footprintsBuffer);
  // There are two copies of the loop, so that neither asks at each texel what kind it is.
  if (table) fetchColors(batch, background, table, footprintsBuffer);
  else fetchColors(batch, background, 0, footprintsBuffer);
  if (mapsTonesOf(background.isToneMapped)) mapTones(batch);
  encode(batch);
  write(batch);
}
