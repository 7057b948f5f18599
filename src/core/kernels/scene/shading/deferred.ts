// Shades each pixel of the visibility buffer once. First every id becomes a surface, then the surfaces are set up in
// one loop, whose cache misses overlap, and then the pixels go to the batches of their shader keys.
import { COLORS, DEPTHS, firstRow, IDS, lastColumn, lastRow, PITCH, pixelAt, STAMP_SIZE } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { addressOf, after, at, bytesOf, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { allX, choose, first, splatInt } from "../../support/simd";
import { display } from "../context";
import { hasOtherIds, keepMixedIds, keepUniformId, shownDepthOf, stampNumber } from "../picking";
import { batchFor, flushBatches, makeRoom } from "./batch";
import { DRAWS_NOTHING, Feature } from "./shader-key";
import { Batch, fillSpan, oneRowDown, placeOf, Span } from "./span";
import { Surface } from "./surface";
import {
  assignSurfaces,
  beginSurfaces,
  recents,
  setUpSurfaces,
  surfaceOfId,
  surfaceStride,
  surfaces,
} from "./visible-surfaces";

/** Its entries follow it: a word for each stamp, y << 8 | x. Each uniform one is followed by its surface. */
@unmanaged
class StampList {
  count: i32;
}

const STAMP_LIST_BYTES = bytesOf<StampList>() + (8 * TILE_SIZE * TILE_SIZE) / (STAMP_SIZE * STAMP_SIZE);
/** Stamps that hold one id, and stamps that hold more. */
const uniformStamps = changetype<StampList>(reserve(STAMP_LIST_BYTES));
const mixedStamps = changetype<StampList>(reserve(STAMP_LIST_BYTES));

// @inline
function entriesOf(stamps: StampList): usize {
  return addressOf(after(stamps));
}

// @inline
function fillStamp(pixel: usize, color: v128): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    v128.store(pixel + down * PITCH, color, COLORS);
  }
}

/** Multisampling looks up the surface of any pixel later. */
// @inline
function spreadSurface(pixel: usize, surface: usize): void {
  fillStamp(pixel + IDS - COLORS, splatInt(i32(surface)));
}

/** Fills the two lists, and gives each id a surface. Returns the end of the surfaces. */
function classifyStamps(uniform: StampList, mixed: StampList, stride: usize, keepsIds: bool): usize {
  const table = recents;
  const background = splatInt(display.backgroundPixel);
  beginSurfaces();
  let unused = surfaces + stride;
  uniform.count = mixed.count = 0;
  for (let y = firstRow; y <= lastRow; y += STAMP_SIZE) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const pixel = pixelAt(x, y);
      const id = allX(v128.load(pixel, IDS));
      if (hasOtherIds(pixel, id)) {
        fillStamp(pixel, background);
        if (keepsIds) keepMixedIds(stampNumber(x, y), pixel, shownDepthOf(pixel));
        setWord(entriesOf(mixed), mixed.count++, (y << 8) | x);
        unused = assignSurfaces(pixel, table, unused, stride);
      } else {
        if (keepsIds) keepUniformId(stampNumber(x, y), first(id), shownDepthOf(pixel));
        if (first(id) === 0 && !display.background) {
          fillStamp(pixel, background);
          if (MULTISAMPLED) spreadSurface(pixel, surfaces);
          continue;
        }
        const surface = surfaceOfId(first(id), table, unused);
        unused = select(unused + stride, unused, surface === unused);
        if (MULTISAMPLED) spreadSurface(pixel, surface);
        setWord(entriesOf(uniform), 2 * uniform.count, (y << 8) | x);
        setWord(entriesOf(uniform), 2 * uniform.count++ + 1, i32(surface));
      }
    }
  }
  return unused;
}

// @inline
function surfaceAt(pixel: usize, across: i32): Surface {
  return changetype<Surface>(load<usize>(pixel + 4 * across, IDS));
}

/** Stands in for a null batch, which saves a test. No span is ever queued with its key. */
const noBatch = changetype<Batch>(reserve(offsetof<Batch>()));
noBatch.shaderKey = DRAWS_NOTHING;

function queueUniformStamps(stamps: StampList): void {
  let batch = noBatch;
  for (let index = 0, count = stamps.count, list = entriesOf(stamps); index < count; index++) {
    const x = wordAt(list, 2 * index) & 0xff;
    const y = wordAt(list, 2 * index) >> 8;
    const pixel = pixelAt(x, y);
    const surface = changetype<Surface>(wordAt(list, 2 * index + 1));
    if (surface.shaderKey === Feature.Solid || surface.shaderKey === DRAWS_NOTHING) {
      fillStamp(pixel, splatInt(surface.shaderKey ? surface.pixel : display.backgroundPixel));
      continue;
    }
    if (surface.shaderKey !== batch.shaderKey) batch = batchFor(surface);
    makeRoom(batch, STAMP_SIZE);
    const top = batch.end;
    let place = placeOf(pixel, x, y, STAMP_SIZE);
    // @unroll
    for (let down = 0; down < 4; down++) {
      fillSpan(
        at<Span>(addressOf(top), down),
        place,
        splatInt(i32(addressOf(surface))),
        splatInt(-1),
        v128.load(pixel + down * PITCH, DEPTHS),
      );
      place = oneRowDown(place);
    }
    batch.end = at<Span>(addressOf(top), STAMP_SIZE);
  }
}

/** In a tile with one key, a pixel is drawn unless it is the background's, and no key need be looked up. */
function queueMixedStampsAlike(stamps: StampList, lead: Surface): void {
  const batch = batchFor(lead);
  const background = splatInt(i32(surfaces));
  const standIn = splatInt(i32(addressOf(lead)));
  for (let index = 0, count = stamps.count, list = entriesOf(stamps); index < count; index++) {
    const x = wordAt(list, index) & 0xff;
    const y = wordAt(list, index) >> 8;
    const pixel = pixelAt(x, y);
    makeRoom(batch, STAMP_SIZE);
    let span = batch.end;
    let place = placeOf(pixel, x, y, 0);
    // @unroll
    for (let down = 0; down < 4; down++) {
      const owners = v128.load(pixel + down * PITCH, IDS);
      const mask = i32x4.gt_s(i32x4.sub(owners, background), splatInt(0));
      fillSpan(span, place, choose(mask, owners, standIn), mask, v128.load(pixel + down * PITCH, DEPTHS));
      span = select(after(span), span, i32x4.bitmask(mask));
      place = oneRowDown(place);
    }
    batch.end = span;
  }
}

function queueMixedStamps(stamps: StampList): void {
  let batch = noBatch;
  for (let index = 0, count = STAMP_SIZE * stamps.count, list = entriesOf(stamps); index < count; index++) {
    const x = wordAt(list, index >> 2) & 0xff;
    const y = (wordAt(list, index >> 2) >> 8) + (index & 3);
    const pixel = pixelAt(x, y);
    const keys = i32x4(
      surfaceAt(pixel, 0).shaderKey,
      surfaceAt(pixel, 1).shaderKey,
      surfaceAt(pixel, 2).shaderKey,
      surfaceAt(pixel, 3).shaderKey,
    );
    for (let waiting = i32x4.bitmask(i32x4.eq(keys, splatInt(DRAWS_NOTHING))) ^ 15; waiting; ) {
      const lead = surfaceAt(pixel, ctz(waiting));
      if (lead.shaderKey !== batch.shaderKey) batch = batchFor(lead);
      makeRoom(batch, 1);
      const mask = i32x4.eq(keys, splatInt(lead.shaderKey));
      const owners = choose(mask, v128.load(pixel, IDS), splatInt(i32(addressOf(lead))));
      fillSpan(batch.end, placeOf(pixel, x, y, 0), owners, mask, v128.load(pixel, DEPTHS));
      batch.end = after(batch.end);
      waiting &= ~i32x4.bitmask(mask);
    }
  }
}

export function shadeVisible(keepsIds: bool): void {
  const stride = surfaceStride();
  const areAlike = setUpSurfaces(classifyStamps(uniformStamps, mixedStamps, stride, keepsIds), stride);
  queueUniformStamps(uniformStamps);
  if (areAlike) queueMixedStampsAlike(mixedStamps, changetype<Surface>(surfaces + stride));
  else queueMixedStamps(mixedStamps);
  flushBatches();
}
