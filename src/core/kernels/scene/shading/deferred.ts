// Shades each pixel of the visibility buffer once. First every id becomes a surface, then the surfaces are set up in
// one loop, whose cache misses overlap, and then the pixels go to the batches of their shader keys.
import { COLORS, DEPTHS, firstRow, IDS, lastColumn, lastRow, PITCH, pixelAt, STAMP_SIZE } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { addressOf, after, at, bytesOf, setWord, wordAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { allX, choose, first, splatInt } from "../../support/simd";
import { display, frame } from "../context";
import { keepMixedIds, keepUniformId, stampNumber } from "../picking";
import { ADJACENCY_BYTES, clearAdjacency } from "./adjacency";
import { batchFor, flushBatches, makeRoom } from "./batch";
import { BACKGROUND, DRAWS_NOTHING, Feature } from "./shader-key";
import { Batch, fillSpan, oneRowDown, placeOf, Span } from "./span";
import { DETAILED_SURFACE_BYTES, PLAIN_SURFACE_BYTES, SURFACE_BYTES, Surface } from "./surface";
import { setUpSurface } from "./surface-setup";

/** One for each pixel at most, the background's, and room for `surfaceOfId` to write one id ahead. */
const SURFACE_COUNT = TILE_SIZE * TILE_SIZE + 3;
const LEAD_BYTES: usize = MULTISAMPLED ? ADJACENCY_BYTES : 0;
const surfaces = reserve(SURFACE_COUNT * (LEAD_BYTES + SURFACE_BYTES)) + LEAD_BYTES;

// @inline
function surfaceStride(): usize {
  return LEAD_BYTES + (frame.shaders ? SURFACE_BYTES : frame.hasDetails ? DETAILED_SURFACE_BYTES : PLAIN_SURFACE_BYTES);
}

/** The surface of a recent id. When two ids collide, one of them is merely set up twice. */
@unmanaged
class Recent {
  id: i32;
  surface: usize;
}

const RECENT_BITS = MULTISAMPLED ? 12 : 10;
const recents = reserve(offsetof<Recent>() << RECENT_BITS);
memory.fill(recents, 0xff, offsetof<Recent>() << RECENT_BITS);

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
function recentOf(table: usize, id: i32): Recent {
  return changetype<Recent>(table + ((id * 0x61c88647) >>> (32 - RECENT_BITS)) * offsetof<Recent>());
}

/** Finds an id's surface with no branch. If it has none, it takes the one at `unused`, which is free. */
// @inline
function surfaceOfId(id: i32, table: usize, unused: usize): usize {
  const recent = recentOf(table, id);
  const surface = select(unused, recent.surface, recent.id !== id);
  recent.id = id;
  recent.surface = surface;
  changetype<Surface>(unused).id = id;
  return surface;
}

/** All ones where an id is that of the pixel to its left, in the stamp. */
// @inline
function repeatsLeft(ids: v128): v128 {
  return i32x4.eq(ids, v128.shuffle<i32>(ids, splatInt(-1), 4, 0, 1, 2));
}

// @inline
function withSurface(owners: v128, ids: v128, id: v128, surface: v128): v128 {
  return i32x4.max_u(owners, v128.and(i32x4.eq(ids, id), surface));
}

/**
 * Replaces a stamp's ids by their surfaces. Only those that are not also to the left or above are looked up. `unused`
 * is the next free surface, before and after.
 */
// @inline
function assignSurfaces(pixel: usize, table: usize, unused: usize, stride: usize): usize {
  const a = v128.load(pixel, IDS);
  const b = v128.load(pixel, IDS + PITCH);
  const c = v128.load(pixel, IDS + 2 * PITCH);
  const d = v128.load(pixel, IDS + 3 * PITCH);
  const upper = i16x8.narrow_i32x4_s(repeatsLeft(a), v128.or(repeatsLeft(b), i32x4.eq(a, b)));
  const lower = i16x8.narrow_i32x4_s(v128.or(repeatsLeft(c), i32x4.eq(b, c)), v128.or(repeatsLeft(d), i32x4.eq(c, d)));
  let ofA = splatInt(0);
  let ofB = ofA;
  let ofC = ofA;
  let ofD = ofA;
  let rest = i8x16.bitmask(i8x16.narrow_i16x8_s(upper, lower)) ^ 0xffff;
  do {
    const own = pixel + (ctz(rest) >> 2) * (PITCH - 16) + 4 * ctz(rest);
    const id = v128.load32_splat(own, IDS);
    const address = surfaceOfId(load<i32>(own, IDS), table, unused);
    unused = select(unused + stride, unused, address === unused);
    const surface = splatInt(i32(address));
    ofA = withSurface(ofA, a, id, surface);
    ofB = withSurface(ofB, b, id, surface);
    ofC = withSurface(ofC, c, id, surface);
    ofD = withSurface(ofD, d, id, surface);
    rest &= rest - 1;
  } while (rest);
  v128.store(pixel, ofA, IDS);
  v128.store(pixel, ofB, IDS + PITCH);
  v128.store(pixel, ofC, IDS + 2 * PITCH);
  v128.store(pixel, ofD, IDS + 3 * PITCH);
  return unused;
}

// @inline
function fillStamp(pixel: usize, color: v128): void {
  // @unroll
  for (let down = 0; down < 4; down++) {
    v128.store(pixel + down * PITCH, color, COLORS);
  }
}

// @inline
function setUpAny(surface: Surface): void {
  if (surface.id !== 0) setUpSurface(surface, false);
  else {
    surface.shaderKey = DRAWS_NOTHING;
    if (MULTISAMPLED) clearAdjacency(surface);
  }
  if (surface.shaderKey === DRAWS_NOTHING && display.background) surface.shaderKey = BACKGROUND;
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
  // The first surface is the background's.
  changetype<Surface>(surfaces).id = 0;
  setUpAny(changetype<Surface>(surfaces));
  recentOf(table, 0).id = 0;
  recentOf(table, 0).surface = surfaces;
  let unused = surfaces + stride;
  uniform.count = mixed.count = 0;
  for (let y = firstRow; y <= lastRow; y += STAMP_SIZE) {
    for (let x = 0; x <= lastColumn; x += STAMP_SIZE) {
      const pixel = pixelAt(x, y);
      const id = allX(v128.load(pixel, IDS));
      const upper = v128.or(v128.xor(v128.load(pixel, IDS), id), v128.xor(v128.load(pixel, IDS + PITCH), id));
      const lower = v128.or(
        v128.xor(v128.load(pixel, IDS + 2 * PITCH), id),
        v128.xor(v128.load(pixel, IDS + 3 * PITCH), id),
      );
      if (v128.any_true(v128.or(upper, lower))) {
        fillStamp(pixel, background);
        if (keepsIds) keepMixedIds(stampNumber(x, y), pixel);
        setWord(entriesOf(mixed), mixed.count++, (y << 8) | x);
        unused = assignSurfaces(pixel, table, unused, stride);
      } else {
        if (keepsIds) keepUniformId(stampNumber(x, y), first(id));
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

/** Returns whether all but the background's have the same shader key and draw something, and it draws nothing. */
function setUpSurfaces(end: usize, stride: usize): bool {
  let anyHas = 0;
  let allHave = -1;
  for (let address = surfaces + stride; address < end; address += stride) {
    const surface = changetype<Surface>(address);
    if (!MULTISAMPLED) recentOf(recents, surface.id).id = -1;
    setUpAny(surface);
    anyHas |= surface.shaderKey;
    allHave &= surface.shaderKey;
  }
  return anyHas === allHave && anyHas !== DRAWS_NOTHING && !display.background;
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

let endOfSurfaces: usize = 0;

export function shadeVisible(keepsIds: bool): void {
  const stride = surfaceStride();
  endOfSurfaces = classifyStamps(uniformStamps, mixedStamps, stride, keepsIds);
  const areAlike = setUpSurfaces(endOfSurfaces, stride);
  queueUniformStamps(uniformStamps);
  if (areAlike) queueMixedStampsAlike(mixedStamps, changetype<Surface>(surfaces + stride));
  else queueMixedStamps(mixedStamps);
  flushBatches();
}

// With multisampling, the surfaces stay for the fragments of edge pixels, which may need more.

export function backgroundSurface(): Surface {
  return changetype<Surface>(surfaces);
}

// @inline
export function hasRoomForSurfaces(count: i32): bool {
  return endOfSurfaces + count * surfaceStride() <= surfaces + SURFACE_COUNT * (LEAD_BYTES + SURFACE_BYTES);
}

// @inline
export function surfaceFor(id: i32): Surface {
  const recent = recentOf(recents, id);
  if (recent.id !== id) {
    recent.id = id;
    recent.surface = endOfSurfaces;
    endOfSurfaces += surfaceStride();
    changetype<Surface>(recent.surface).id = id;
    setUpAny(changetype<Surface>(recent.surface));
  }
  return changetype<Surface>(recent.surface);
}

/** All but the background's. */
export function forgetSurfaces(): void {
  const stride = surfaceStride();
  for (let address = surfaces + stride; address < endOfSurfaces; address += stride) {
    recentOf(recents, changetype<Surface>(address).id).id = -1;
  }
  endOfSurfaces = surfaces + stride;
}
