// Binning a world. Most bricks go to the bins as they are, by their boxes, and their faces are looked at only in a tile
// whose hi-Z does not hide them. So a cave, or the land behind a hill, costs little more than its box. Bricks that
// are near, blend or are clipped become triangles here.

import { allocate } from "../raster/arena";
import { binCustomRun, ownBin } from "../raster/bins";
import { MAX_TARGET_SIZE, SUBPIXELS, TILE_SHIFT } from "../raster/constants";
import { isWithinGuard } from "../raster/project";
import { target } from "../raster/target";
import { bottomOf, boxInTile, coversNoPixel, leftOf, pixelBox, rightOf, topOf } from "../raster/triangle";
import { MESHLET_SHIFT } from "../scene/constants";
import { counters, frame, pass, view } from "../scene/context";
import { Queue } from "../scene/draws";
import { boxSurvives, isCrossed } from "../scene/geometry/clipping";
import { object } from "../scene/geometry/current-object";
import { binStagedOfObject } from "../scene/geometry/queues";
import { ROUNDING_SLACK } from "../scene/geometry/spheres";
import { toScreen } from "../scene/object";
import { addressOf, bytesOf, setWord, wordAt } from "../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  combined,
  dot,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  times,
} from "../support/simd";
import { AlphaMode, BRICK_SIZE, CHUNK_SIZE, FAR_BLENDED, FAR_BLOCKS, FAR_OPAQUE } from "./constants";
import { BinnedBrick } from "./draw";
import { Brick, brickAt, firstFaceOf, firstFaceOfKind } from "./faces";
import { FACE_BATCH, OUTLINE_MARGIN, stageFaces } from "./outline";
import { ChunkMesh } from "./records";
import { selected, selectFaces, sidesFacing } from "./select";
import { chunk, enterChunk, enterWorld, keepChunk, VisibleChunk, voxelsOf } from "./view";

/** Each tile goes through all of a brick's faces, which no longer pays if there are more tiles than this. */
const MOST_TILES = 36;

/** The far level of detail is off by half a block on average. A chunk's diagonal is about this many times that. */
const CHUNK_SIZE_IN_ERRORS: f32 = 100;

enum BoxView {
  OutOfView,
  /** Its box on the screen is known. */
  Projected,
  /** It crosses the near plane or the guard band. */
  Clipped,
}

// Around the last box that was projected: x and y in subpixels, and depth.
let boxLow = splat(0);
let boxHigh = splat(0);

function projectBox(low: v128, high: v128): BoxView {
  const size = minus(high, low);
  const start = toScreen(chunk, low);
  const margin = OUTLINE_MARGIN + f32(SUBPIXELS);
  const viewLow = f32x4(-margin, -margin, -ROUNDING_SLACK, 0);
  const viewHigh = f32x4(f32(target.width * SUBPIXELS) + margin, f32(target.height * SUBPIXELS) + margin, 2, 1);
  let below = splatInt(-1);
  let above = below;
  let within = below;
  let lowest = splat(Infinity);
  let highest = splat(-Infinity);
  let leastW = lowest;
  for (let corner = 0; corner < 8; corner++) {
    let screen = corner & 1 ? mulAdd(chunk.screenPerX, allX(size), start) : start;
    if (corner & 2) screen = mulAdd(chunk.screenPerY, allY(size), screen);
    if (corner & 4) screen = mulAdd(chunk.screenPerZ, allZ(size), screen);
    below = v128.and(below, f32x4.lt(screen, times(viewLow, allW(screen))));
    above = v128.and(above, f32x4.gt(screen, times(viewHigh, allW(screen))));
    within = v128.and(within, isWithinGuard(screen));
    lowest = lesser(lowest, over(screen, allW(screen)));
    highest = greater(highest, over(screen, allW(screen)));
    leastW = lesser(leastW, allW(screen));
  }
  if (frame.culls && v128.any_true(v128.or(below, above))) return BoxView.OutOfView;
  if (!i32x4.all_true(within)) return BoxView.Clipped;

  const reach = plus(f32x4.abs(minus(low, chunk.pivot)), size);
  const terms = combined(f32x4.abs(chunk.screenPerX), f32x4.abs(chunk.screenPerY), f32x4.abs(chunk.screenPerZ), reach);
  const error = times(plus(terms, f32x4.abs(chunk.screenAtPivot)), splat(ROUNDING_SLACK));
  const slack = over(mulAdd(greater(f32x4.abs(lowest), f32x4.abs(highest)), allW(error), error), leastW);
  boxLow = minus(lowest, slack);
  boxHigh = plus(highest, slack);
  return BoxView.Projected;
}

/** The pixels within `margin` subpixels of the last box. */
function pixelsOfBox(margin: f32): v128 {
  const limit = splat(f32((MAX_TARGET_SIZE + 1) * SUBPIXELS));
  const low = lesser(limit, greater(f32x4.neg(limit), minus(boxLow, splat(margin))));
  return pixelBox(rounded(low), rounded(greater(f32x4.neg(limit), lesser(limit, plus(boxHigh, splat(margin))))));
}

function areaOfBox(box: v128): i32 {
  return (rightOf(box) - leftOf(box) + 1) * (bottomOf(box) - topOf(box) + 1);
}

function binByBox(kept: VisibleChunk, brick: Brick, tiles: v128): void {
  let faceCount = 0;
  for (let sides = sidesFacing(chunk, brick); sides; sides &= sides - 1) {
    faceCount += firstFaceOf(brick, ctz(sides) + 1) - firstFaceOf(brick, ctz(sides));
  }
  if (faceCount === 0) return;
  counters.trianglesDrawn += 2 * faceCount;
  const binned = changetype<BinnedBrick>(allocate(bytesOf<BinnedBrick>()));
  binned.chunk = kept;
  binned.brick = brick;
  const queue = object.queue;
  const pixels = pixelsOfBox(OUTLINE_MARGIN);
  const nearest = i32x4.extract_lane(boxHigh, 2);
  const cost = (30 * faceCount) / areaOfBox(tiles);
  for (let row = topOf(tiles); row <= bottomOf(tiles); row++) {
    for (let column = leftOf(tiles); column <= rightOf(tiles); column++) {
      const box = boxInTile(pixels, column, row);
      binCustomRun(ownBin(column, row), addressOf(binned), box, nearest, queue, f32(cost + areaOfBox(box) / 2));
    }
  }
}

function binFaces(brick: Brick): void {
  const count = selectFaces(chunk, brick, f32x4(0, 0, f32(target.width - 1), f32(target.height - 1)), false, 0);
  for (let done = 0; done < count; done += FACE_BATCH) {
    const overlaps = brick.kind !== AlphaMode.Blended;
    counters.trianglesDrawn += stageFaces(chunk, selected + 4 * done, min(count - done, FACE_BATCH), overlaps);
    binStagedOfObject();
  }
}

/** `corner` is the chunk's, in its world. */
function binBrick(kept: VisibleChunk, brick: Brick, corner: v128): void {
  const extent = times(minus(brick.high, brick.low), splat(0.5));
  if (!boxSurvives(plus(plus(brick.low, extent), corner), extent)) return;
  const seen = projectBox(brick.low, brick.high);
  if (seen === BoxView.OutOfView) return;
  if (seen === BoxView.Projected && object.queue !== Queue.Ordered && !isCrossed) {
    const pixels = pixelsOfBox(2);
    if (coversNoPixel(pixels)) return;
    const tiles = i32x4.shr_s(pixels, TILE_SHIFT);
    if (areaOfBox(tiles) <= MOST_TILES) {
      binByBox(kept, brick, tiles);
      return;
    }
  }
  binFaces(brick);
}

/** Follows `projectBox` of the chunk. Without perspective nothing is far, and shadows are cast by the blocks as they are. */
function isFar(): bool {
  if (!view.isPerspective || pass.isShadowPass) return false;
  const fromEye = minus(chunk.pivot, splat(f32(BRICK_SIZE)));
  const largest = splat(frame.lodError * CHUNK_SIZE_IN_ERRORS * f32(SUBPIXELS));
  const isSmall = (i32x4.bitmask(f32x4.lt(minus(boxHigh, boxLow), largest)) & 3) === 3;
  return isSmall && dot(fromEye, fromEye) > f32(FAR_BLOCKS * FAR_BLOCKS);
}

function binChunk(mesh: ChunkMesh, alphaMode: i32, firstSlot: i32, endSlot: i32): void {
  enterChunk(mesh);
  const seen = projectBox(splat(0), splat(f32(CHUNK_SIZE)));
  if (seen === BoxView.OutOfView) return;
  let kind = alphaMode;
  if (seen === BoxView.Projected && isFar()) {
    if (alphaMode === AlphaMode.Opaque && mesh.farOpaqueCount > 0) kind = FAR_OPAQUE;
    if (alphaMode === AlphaMode.Blended && mesh.farBlendedCount > 0) kind = FAR_BLENDED;
  }
  chunk.firstId = (firstSlot << MESHLET_SHIFT) - firstFaceOfKind(mesh, kind);
  const kept = keepChunk();
  for (let slot = firstSlot; slot < endSlot; slot++) setWord(pass.slotObjects, slot, i32(addressOf(kept)));
  const corner = f32x4(f32(mesh.x), f32(mesh.y), f32(mesh.z), 0);
  for (let index = 0; index < mesh.brickCount; index++) {
    if (brickAt(mesh.body, index).kind === kind) binBrick(kept, brickAt(mesh.body, index), corner);
  }
}

/** Bins the chunks of `object` whose first slots lie from `start` up to `end`. */
export function binChunks(firstSlot: i32, start: i32, end: i32): void {
  const voxels = voxelsOf(object.draw);
  const slots = voxels.firstSlots;
  let index = 0;
  for (let step = 1 << (31 - clz(voxels.chunkCount)); step > 0; step >>= 1) {
    if (index + step <= voxels.chunkCount && firstSlot + wordAt(slots, index + step - 1) < start) index += step;
  }
  enterWorld();
  for (; index < voxels.chunkCount && firstSlot + wordAt(slots, index) < end; index++) {
    if (wordAt(slots, index) === wordAt(slots, index + 1)) continue;
    const mesh = changetype<ChunkMesh>(wordAt(voxels.meshes, index));
    binChunk(mesh, voxels.alphaMode, firstSlot + wordAt(slots, index), firstSlot + wordAt(slots, index + 1));
  }
}
