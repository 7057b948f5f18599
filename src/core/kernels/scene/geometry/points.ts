// Opaque points skip the triangles' path. Each becomes a dot: a rectangle of one depth, in the bins that it touches.
// If its colour needs no pixel to be known, it is painted here, while its vertex is in cache.
import { Bin } from "../../raster/bins";
import { SUBPIXELS, TILE_SHIFT } from "../../raster/constants";
import { bottomOf, boxInTile, coversNoPixel, leftOf, packedBox, pixelBox, rightOf, topOf } from "../../raster/triangle";
import { allocate } from "../../support/arena";
import { addressOf, at, bytesOf, tripleAt, wordAt } from "../../support/arrays";
import { frame, lane } from "../../support/context";
import { plus, splatInt } from "../../support/simd";
import { materialOf } from "../draws";
import { encodeColor } from "../shading/encode";
import { Feature } from "../shading/program";
import { colorAt } from "../shading/surface";
import { Meshlet } from "../upload/meshlets";
import { item, toScreen } from "./item";
import { isWithinGuard, project } from "./project";
import { pointSizeAt } from "./strokes";

@unmanaged
export class Dot {
  /** The pixels of the tile that it covers, ends included. */
  left: u8;
  top: u8;
  right: u8;
  bottom: u8;
  /** 0 if it is shaded from its id, as a triangle is. */
  pixel: u32;
  depth: i32;
  id: i32;
}

/** Dots are kept in chunks, each followed by the address of the chunk before it. */
export const DOTS_PER_CHUNK = 32;
/** Roughly, in nanoseconds. */
const DOT_COST: f32 = 15;

// @inline
export function dotsBefore(chunk: usize): usize {
  return load<usize>(chunk + DOTS_PER_CHUNK * bytesOf<Dot>());
}

/** `box` is in the picture's pixels, and `dot` has all but its first word. */
// @inline
function addDot(column: i32, row: i32, box: v128, dot: v128): void {
  const bin = at<Bin>(lane.bins, row * frame.tilesAcross + column);
  const index = bin.dotCount++ & (DOTS_PER_CHUNK - 1);
  if (index === 0) {
    const chunk = allocate((DOTS_PER_CHUNK + 1) * bytesOf<Dot>());
    store<usize>(chunk + DOTS_PER_CHUNK * bytesOf<Dot>(), bin.lastDots);
    bin.lastDots = chunk;
    bin.cost += DOT_COST * f32(DOTS_PER_CHUNK);
  }
  const place = packedBox(boxInTile(box, column, row));
  v128.store(addressOf(at<Dot>(bin.lastDots, index)), v128.shuffle<i32>(place, dot, 0, 5, 6, 7));
}

/** Bins the points of a meshlet of `item`, whose look must be set. */
export function binDots(meshlet: Meshlet, firstId: i32): void {
  const material = materialOf(item.draw);
  const vertices = item.topology.indices + usize(firstId - item.firstId) * 4;
  const isPainted = (item.program & ~(Feature.VertexColors | Feature.Emissive)) === Feature.Drawn;
  const hasColors = isPainted && (item.program & Feature.VertexColors) !== 0;
  let pixel = isPainted ? encodeColor(plus(item.color, item.emissive)) : 0;
  for (let primitive = 0; primitive < meshlet.primitiveCount; primitive++) {
    const vertex = wordAt(vertices, primitive);
    const screen = toScreen(item, tripleAt(item.shape.positions, vertex));
    if (!i32x4.all_true(isWithinGuard(screen)) || f32x4.extract_lane(screen, 2) < 0) continue;
    const center = project(screen);
    const half = splatInt(i32(nearest(pointSizeAt(material, f32x4.extract_lane(screen, 3)) * f32(SUBPIXELS / 2))));
    // By the top-left rule, the right and bottom edges are outside.
    const box = pixelBox(i32x4.sub(center, half), i32x4.add(center, i32x4.sub(half, splatInt(1))));
    if (coversNoPixel(box)) continue;
    if (hasColors) pixel = encodeColor(plus(colorAt(item, vertex), item.emissive));
    const dot = i32x4.replace_lane(i32x4.replace_lane(center, 1, pixel), 3, firstId + primitive);
    const tiles = i32x4.shr_s(box, TILE_SHIFT);
    for (let row = topOf(tiles); row <= bottomOf(tiles); row++) {
      for (let column = leftOf(tiles); column <= rightOf(tiles); column++) addDot(column, row, box, dot);
    }
  }
}
