// The surfaces of the ids that show in a region. Each is set up once, however many pixels have it.
import { IDS, PITCH } from "../../raster/buffers";
import { TILE_SIZE } from "../../raster/constants";
import { reserve } from "../../support/context";
import { splatInt } from "../../support/simd";
import { display, frame } from "../context";
import { ADJACENCY_BYTES, clearAdjacency } from "./adjacency";
import { BACKGROUND, DRAWS_NOTHING } from "./shader-key";
import { DETAILED_SURFACE_BYTES, PLAIN_SURFACE_BYTES, SURFACE_BYTES, Surface } from "./surface";
import { setUpSurface } from "./surface-setup";

/** One for each pixel at most, the background's, and room for `surfaceOfId` to write one id ahead. */
const SURFACE_COUNT = TILE_SIZE * TILE_SIZE + 3;
const LEAD_BYTES: usize = MULTISAMPLED ? ADJACENCY_BYTES : 0;
export const surfaces: usize = reserve(SURFACE_COUNT * (LEAD_BYTES + SURFACE_BYTES)) + LEAD_BYTES;

// @inline
export function surfaceStride(): usize {
  return LEAD_BYTES + (frame.shaders ? SURFACE_BYTES : frame.hasDetails ? DETAILED_SURFACE_BYTES : PLAIN_SURFACE_BYTES);
}

/** The surface of a recent id. When two ids collide, one of them is merely set up twice. */
@unmanaged
class Recent {
  id: i32;
  surface: usize;
}

const RECENT_BITS = MULTISAMPLED ? 12 : 10;
export const recents: usize = reserve(offsetof<Recent>() << RECENT_BITS);
memory.fill(recents, 0xff, offsetof<Recent>() << RECENT_BITS);

// @inline
function recentOf(table: usize, id: i32): Recent {
  return changetype<Recent>(table + ((id * 0x61c88647) >>> (32 - RECENT_BITS)) * offsetof<Recent>());
}

/** Finds an id's surface with no branch. If it has none, it takes the one at `unused`, which is free. */
// @inline
export function surfaceOfId(id: i32, table: usize, unused: usize): usize {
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
export function assignSurfaces(pixel: usize, table: usize, unused: usize, stride: usize): usize {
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
function setUpAny(surface: Surface): void {
  if (surface.id !== 0) setUpSurface(surface, false);
  else {
    surface.shaderKey = DRAWS_NOTHING;
    if (MULTISAMPLED) clearAdjacency(surface);
  }
  if (surface.shaderKey === DRAWS_NOTHING && display.background) surface.shaderKey = BACKGROUND;
}

/** Call before a region's ids get their surfaces. */
// @inline
export function beginSurfaces(): void {
  // The first surface is the background's.
  changetype<Surface>(surfaces).id = 0;
  setUpAny(changetype<Surface>(surfaces));
  recentOf(recents, 0).id = 0;
  recentOf(recents, 0).surface = surfaces;
}

let endOfSurfaces: usize = 0;

/** Returns whether all but the background's have the same shader key and draw something, and it draws nothing. */
export function setUpSurfaces(end: usize, stride: usize): bool {
  endOfSurfaces = end;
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
