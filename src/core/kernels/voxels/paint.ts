// The first stage of shading for voxel faces. A pixel's depth tells where on its face it lies, and the square there
// gives its block's colour and its occlusion. So a face needs no planes of its own, however small it is.
import { tileX, tileY } from "../raster/buffers";
import { scene, view } from "../scene/context";
import { LOOK_SHIFT, MAP_COUNT } from "../scene/material-constants";
import { VisibleObject } from "../scene/object";
import { MapRecord, MipLevel, TextureRecord } from "../scene/records/materials";
import { surfaceOf } from "../scene/shading/interpolate";
import { Feature } from "../scene/shading/program";
import { Batch, columnsOfQuad, Quad, rowOfQuad } from "../scene/shading/quad";
import { sample } from "../scene/shading/sample";
import { Surface } from "../scene/shading/surface";
import { addressOf, after, at, bytesOf, vectorAt, wordAt } from "../support/arrays";
import {
  allW,
  allX,
  allY,
  allZ,
  choose,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  lesser,
  lowHalves,
  minus,
  mix,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  sum3,
  times,
  toFloats,
} from "../support/simd";
import { BOTTOM, faceAt, isUpright, levelOfFace, SQUARE_BYTES, SQUARE_SHIFT, sideOf, TOP } from "./faces";
import { withoutOverlaps } from "./layers";
import { BlockTraits } from "./records";
import { shadeOf, VisibleChunk, WorldView } from "./view";

@unmanaged
class FaceSurface {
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
}

/** Keeps a pixel on the far edge of a face within its last square. */
const INSET: f32 = 1.0 / 4096;

// @inline
function faceOf(surface: Surface): FaceSurface {
  return changetype<FaceSurface>(addressOf(surface) + bytesOf<Surface>());
}

/** A step at the same depth leaves the face, and the way back to it is along the line of sight. */
// @inline
function alongFace(step: v128, eye: v128, axis: i32, level: f32): v128 {
  const plane = f32x4(f32(axis === 0), f32(axis === 1), f32(axis === 2), 0);
  const away = minus(sum3(times(step, plane)), times(allW(step), splat(level)));
  const back = minus(sum3(times(eye, plane)), times(allW(eye), splat(level)));
  const along = minus(step, times(eye, over(away, back)));
  if (axis === 0) return v128.shuffle<f32>(along, along, 2, 1, 3, 3);
  return axis === 1 ? v128.shuffle<f32>(along, along, 0, 2, 3, 3) : v128.shuffle<f32>(along, along, 0, 1, 3, 3);
}

export function setUpFace(surface: Surface, seen: VisibleObject, claims: bool): void {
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
  own.shade = shadeOf(chunk.view, side);

  let look = 0;
  let program = chunk.program;
  if (voxels.readsTraits) {
    const traits = at<BlockTraits>(voxels.traits, load<u16>(squares));
    look = side === TOP ? traits.topLook : side === BOTTOM ? traits.bottomLook : traits.sideLook;
    own.texturing = f32x4(f32(axis !== 1 && !isUpright(side)), f32(side === TOP), traits.alphaTest, 0);
    const level = f32(levelOfFace(face)) - load<f32>(pivot + 4 * axis);
    own.perColumn = alongFace(chunk.view.perColumn, chunk.eye, axis, level);
    own.perRow = alongFace(chunk.view.perRow, chunk.eye, axis, level);
    if (claims) program = Feature.Drawn | Feature.Blocks | Feature.Claims;
  }
  surface.program = program | (wordAt(voxels.looks, look) << LOOK_SHIFT);
  surface.object = seen;
}

// One field of the four pixels' faces.

// @inline
function fieldOf(quad: Quad, pixel: i32, field: usize): v128 {
  return v128.load(addressOf(faceOf(surfaceOf(quad, pixel))) + field);
}

// @inline
function laneOfEach(quad: Quad, field: usize, lane: i32, isUniform: bool): v128 {
  if (isUniform) return v128.load32_splat(addressOf(faceOf(surfaceOf(quad, 0))) + field + 4 * lane);
  const a = fieldOf(quad, 0, field);
  const b = fieldOf(quad, 1, field);
  const c = fieldOf(quad, 2, field);
  const d = fieldOf(quad, 3, field);
  return lane === 0
    ? eachX(a, b, c, d)
    : lane === 1
      ? eachY(a, b, c, d)
      : lane === 2
        ? eachZ(a, b, c, d)
        : eachW(a, b, c, d);
}

const EXTENT = offsetof<FaceSurface>("extent");
const SQUARES = offsetof<FaceSurface>("squares");
const SHADE = offsetof<FaceSurface>("shade");
const TEXTURING = offsetof<FaceSurface>("texturing");
const PER_COLUMN = offsetof<FaceSurface>("perColumn");
const PER_ROW = offsetof<FaceSurface>("perRow");

/** Leaves each pixel's place in the world, from the pivot, in its red, green and blue. */
function findPlaces(batch: Batch, world: WorldView): void {
  const perColumn = world.perColumn;
  const perRow = world.perRow;
  const perDepth = world.perDepth;
  const corner = mulAdd(perColumn, splat(f32(tileX)), mulAdd(perRow, splat(f32(tileY)), world.origin));
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const row = mulAdd(perRow, rowOfQuad(quad), corner);
    const x = columnsOfQuad(quad);
    const depth = quad.depth;
    const w = over(splat(1), mulAdd(allW(perDepth), depth, mulAdd(allW(perColumn), x, allW(row))));
    quad.w = w;
    quad.red = times(mulAdd(allX(perDepth), depth, mulAdd(allX(perColumn), x, allX(row))), w);
    quad.green = times(mulAdd(allY(perDepth), depth, mulAdd(allY(perColumn), x, allY(row))), w);
    quad.blue = times(mulAdd(allZ(perDepth), depth, mulAdd(allZ(perColumn), x, allZ(row))), w);
  }
}

function skipOverlaps(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    quad.mask = withoutOverlaps(quad.pixel, quad.mask, quad.red, quad.green, quad.blue);
  }
}

/**
 * Leaves the address of each pixel's square in `encoded`, its place in the square in `u` and `v`, and its place along
 * the face's own axes in `red` and `green`.
 */
// @inline
function findSquare(quad: Quad, isUniform: bool): void {
  const placeU = choose(laneOfEach(quad, SQUARES, 2, isUniform), quad.blue, quad.red);
  const placeV = choose(laneOfEach(quad, SQUARES, 3, isUniform), quad.blue, quad.green);
  const start = laneOfEach(quad, SQUARES, 0, isUniform);
  const rowBytes = laneOfEach(quad, SQUARES, 1, isUniform);
  const fromLeft = greater(splat(0), minus(placeU, laneOfEach(quad, EXTENT, 0, isUniform)));
  const fromBottom = greater(splat(0), minus(placeV, laneOfEach(quad, EXTENT, 1, isUniform)));
  const u = lesser(laneOfEach(quad, EXTENT, 2, isUniform), fromLeft);
  const v = lesser(laneOfEach(quad, EXTENT, 3, isUniform), fromBottom);
  const column = f32x4.floor(u);
  const row = f32x4.floor(v);
  quad.red = placeU;
  quad.green = placeV;
  quad.u = minus(u, column);
  quad.v = minus(v, row);
  quad.encoded = i32x4.add(start, rounded(mulAdd(row, toFloats(rowBytes), times(column, splat(f32(SQUARE_BYTES))))));
}

function findSquares(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    if (quad.uniformRows > 0) findSquare(quad, true);
    else findSquare(quad, false);
  }
}

/** The square of the step along the face from one pixel to the next, in texels, over w squared. */
// @inline
function stepSquared(quad: Quad, step: usize, width: v128, height: v128, isUniform: bool): v128 {
  const ofW = laneOfEach(quad, step, 2, isUniform);
  const u = times(minus(laneOfEach(quad, step, 0, isUniform), times(quad.red, ofW)), width);
  const v = times(minus(laneOfEach(quad, step, 1, isUniform), times(quad.green, ofW)), height);
  return plus(times(u, u), times(v, v));
}

// @inline
function findFootprint(quad: Quad, width: v128, height: v128, isUniform: bool): void {
  const across = stepSquared(quad, PER_COLUMN, width, height, isUniform);
  const down = stepSquared(quad, PER_ROW, width, height, isUniform);
  quad.footprint = times(greater(across, down), times(quad.w, quad.w));
}

function findFootprints(batch: Batch, size: MipLevel): void {
  const width = splat(size.width);
  const height = splat(size.height);
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    if (quad.uniformRows > 0) findFootprint(quad, width, height, true);
    else findFootprint(quad, width, height, false);
  }
}

// @inline
function squareOf(quad: Quad, pixel: i32): i32 {
  return load<i32>(wordAt(addressOf(quad) + offsetof<Quad>("encoded"), pixel));
}

// @inline
function blocksAtCorner(squares: v128, corner: i32): v128 {
  return toFloats(v128.and(i32x4.shr_u(squares, 16 + 2 * corner), splatInt(3)));
}

function findColors(batch: Batch, world: WorldView): void {
  const colors = world.draw.colors;
  // Claiming reads only the alpha.
  const occlusion: f32 = batch.program & Feature.Claims ? 0 : world.draw.occlusion;
  const isLitLater = (batch.program & Feature.Lit) !== 0;
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const first = squareOf(quad, 0);
    const second = squareOf(quad, 1);
    const third = squareOf(quad, 2);
    const fourth = squareOf(quad, 3);
    let a = vectorAt(colors, first & 0xffff);
    let b = vectorAt(colors, second & 0xffff);
    let c = vectorAt(colors, third & 0xffff);
    let d = vectorAt(colors, fourth & 0xffff);
    if (isLitLater) {
      quad.normalX = laneOfEach(quad, SHADE, 0, false);
      quad.normalY = laneOfEach(quad, SHADE, 1, false);
      quad.normalZ = laneOfEach(quad, SHADE, 2, false);
    } else {
      a = times(a, fieldOf(quad, 0, SHADE));
      b = times(b, fieldOf(quad, 1, SHADE));
      c = times(c, fieldOf(quad, 2, SHADE));
      d = times(d, fieldOf(quad, 3, SHADE));
    }
    let openness = splat(1);
    if (occlusion > 0) {
      const squares = i32x4(first, second, third, fourth);
      const lower = mix(blocksAtCorner(squares, 0), blocksAtCorner(squares, 1), quad.u);
      const upper = mix(blocksAtCorner(squares, 2), blocksAtCorner(squares, 3), quad.u);
      openness = minus(openness, times(mix(lower, upper, quad.v), splat(occlusion)));
    }
    quad.red = times(eachX(a, b, c, d), openness);
    quad.green = times(eachY(a, b, c, d), openness);
    quad.blue = times(eachZ(a, b, c, d), openness);
    quad.alpha = eachW(a, b, c, d);
  }
}

// @inline
function turnUpright(quad: Quad, isUniform: bool): void {
  // An exact 1 would wrap around to the far edge.
  const last = splat(1 - INSET);
  quad.u = f32x4.abs(minus(lesser(last, quad.u), times(laneOfEach(quad, TEXTURING, 0, isUniform), last)));
  quad.v = f32x4.abs(minus(lesser(last, quad.v), times(laneOfEach(quad, TEXTURING, 1, isUniform), last)));
}

function applyTexture(batch: Batch, texture: TextureRecord): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    if (quad.uniformRows > 0) turnUpright(quad, true);
    else turnUpright(quad, false);
  }
  sample(batch, texture, addressOf(batch.start) + offsetof<Quad>("red"), bytesOf<Quad>());
}

/** Each kind of block has a threshold of its own. */
function testAlphas(batch: Batch): void {
  for (let quad = batch.start, end = batch.end; quad !== end; quad = after(quad)) {
    const threshold = times(laneOfEach(quad, TEXTURING, 2, true), splat(0.99999));
    quad.mask = v128.and(quad.mask, f32x4.ge(quad.alpha, threshold));
  }
}

/** A batch has one look, and so one world and one texture. */
export function paintBlocks(batch: Batch): void {
  if (batch.start === batch.end) return;
  const world = changetype<VisibleChunk>(surfaceOf(batch.start, 0).object).view;
  const texture = at<MapRecord>(scene.maps, (batch.program >>> LOOK_SHIFT) * MAP_COUNT).texture;
  findPlaces(batch, world);
  if (batch.program & Feature.Blends && view.isPerspective) skipOverlaps(batch);
  findSquares(batch);
  if (addressOf(texture)) findFootprints(batch, at<MipLevel>(texture.levels, 0));
  findColors(batch, world);
  if (addressOf(texture)) applyTexture(batch, texture);
  if (world.draw.readsTraits && batch.program & (Feature.Claims | Feature.Blends)) testAlphas(batch);
}
