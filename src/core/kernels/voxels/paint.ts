// The first stage of shading for voxel faces. A pixel's depth tells where on its face it lies, and the square there
// gives its block's colour and its occlusion. So a face needs no planes of its own, however small it is.
import { tileX, tileY } from "../raster/buffers";
import { scene, view } from "../scene/context";
import { MAP_COUNT, MAP_SET_SHIFT } from "../scene/material-constants";
import { Draw } from "../scene/records/geometry";
import { MapRecord, MipLevel, TextureRecord } from "../scene/records/materials";
import { ALPHA_TEST_SLACK } from "../scene/shading/output";
import { derivativeOverW } from "../scene/shading/plane";
import { applyColorMap, measureFootprints } from "../scene/shading/sample";
import { Feature } from "../scene/shading/shader-key";
import { Batch, columnsOfSpan, reservePerSpan, rowOfSpan, Span } from "../scene/shading/span";
import { surfaceOf } from "../scene/shading/surface";
import { addressOf, after, at, bytesOf, vectorAt, wordAt } from "../support/arrays";
import { reserve } from "../support/context";
import {
  allOfLane,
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
  minus,
  mix,
  mulAdd,
  over,
  plus,
  rounded,
  splat,
  splatInt,
  times,
  toFloats,
} from "../support/simd";
import { acrossBorder, Border, findBorder } from "./borders";
import { EXTENT, FacePoint, fieldOf, laneOfEach, PER_COLUMN, PER_ROW, SHADE, SQUARES, TEXTURING } from "./face-point";
import { faceOf, INSET } from "./face-surface";
import { SQUARE_BYTES } from "./faces";
import { skipOverlap } from "./layers";
import { VisibleChunk, WorldView } from "./view";

const pointsBuffer = reservePerSpan<FacePoint>();
const blockDraw = changetype<Draw>(reserve(bytesOf<Draw>()));
const border = changetype<Border>(MULTISAMPLED ? reserve(bytesOf<Border>()) : 0);

/** One component of `start` + `perRow` * `y`, for each pixel. Without multisampling, they all lie in one row. */
// @inline
function inRows(perRow: v128, y: v128, start: v128, component: i32): v128 {
  if (MULTISAMPLED) return mulAdd(allOfLane(perRow, component), y, allOfLane(start, component));
  return allOfLane(mulAdd(perRow, y, start), component);
}

/** Sets each span's w, and each point's x, y and z. */
function findPlaces(batch: Batch, points: FacePoint, world: WorldView): void {
  const perColumn = world.perColumn;
  const perRow = world.perRow;
  const perDepth = world.perDepth;
  const corner = mulAdd(perColumn, splat(f32(tileX)), mulAdd(perRow, splat(f32(tileY)), world.origin));
  for (
    let span = batch.start, end = batch.end, point = points;
    span !== end;
    span = after(span), point = after(point)
  ) {
    const y = rowOfSpan(span);
    const x = columnsOfSpan(span);
    const depth = span.depth;
    const w = over(splat(1), mulAdd(allW(perDepth), depth, mulAdd(allW(perColumn), x, inRows(perRow, y, corner, 3))));
    span.w = w;
    point.x = times(mulAdd(allX(perDepth), depth, mulAdd(allX(perColumn), x, inRows(perRow, y, corner, 0))), w);
    point.y = times(mulAdd(allY(perDepth), depth, mulAdd(allY(perColumn), x, inRows(perRow, y, corner, 1))), w);
    point.z = times(mulAdd(allZ(perDepth), depth, mulAdd(allZ(perColumn), x, inRows(perRow, y, corner, 2))), w);
  }
}

function skipOverlaps(batch: Batch, points: FacePoint): void {
  for (
    let span = batch.start, end = batch.end, point = points;
    span !== end;
    span = after(span), point = after(point)
  ) {
    skipOverlap(span, point.x, point.y, point.z);
  }
}

/** Sets the rest of the point, and the span's u and v to where in its square each pixel lies. */
// @inline
function findSquare(span: Span, point: FacePoint, isUniform: bool): void {
  const placeU = choose(laneOfEach(span, SQUARES, 2, isUniform), point.z, point.x);
  const placeV = choose(laneOfEach(span, SQUARES, 3, isUniform), point.z, point.y);
  const start = laneOfEach(span, SQUARES, 0, isUniform);
  const rowBytes = laneOfEach(span, SQUARES, 1, isUniform);
  const fromLeft = greater(splat(0), minus(placeU, laneOfEach(span, EXTENT, 0, isUniform)));
  const fromBottom = greater(splat(0), minus(placeV, laneOfEach(span, EXTENT, 1, isUniform)));
  const u = lesser(laneOfEach(span, EXTENT, 2, isUniform), fromLeft);
  const v = lesser(laneOfEach(span, EXTENT, 3, isUniform), fromBottom);
  const column = f32x4.floor(u);
  const row = f32x4.floor(v);
  point.alongU = placeU;
  point.alongV = placeV;
  span.u = minus(u, column);
  span.v = minus(v, row);
  point.square = i32x4.add(start, rounded(mulAdd(row, toFloats(rowBytes), times(column, splat(f32(SQUARE_BYTES))))));
}

function findSquares(batch: Batch, points: FacePoint): void {
  for (
    let span = batch.start, end = batch.end, point = points;
    span !== end;
    span = after(span), point = after(point)
  ) {
    if (span.uniformRows > 0) findSquare(span, point, true);
    else findSquare(span, point, false);
  }
}

/** The square of the step along the face from one pixel to the next, in texels, over w squared. */
// @inline
function stepSquared(span: Span, point: FacePoint, step: usize, width: v128, height: v128, isUniform: bool): v128 {
  const ofW = laneOfEach(span, step, 2, isUniform);
  const u = times(derivativeOverW(point.alongU, laneOfEach(span, step, 0, isUniform), ofW), width);
  const v = times(derivativeOverW(point.alongV, laneOfEach(span, step, 1, isUniform), ofW), height);
  return plus(times(u, u), times(v, v));
}

// @inline
function findFootprint(span: Span, point: FacePoint, width: v128, height: v128, isUniform: bool): void {
  const across = stepSquared(span, point, PER_COLUMN, width, height, isUniform);
  const down = stepSquared(span, point, PER_ROW, width, height, isUniform);
  span.footprint = times(greater(across, down), times(span.w, span.w));
}

function findFootprints(batch: Batch, points: FacePoint, size: MipLevel): void {
  const width = splat(size.width);
  const height = splat(size.height);
  for (
    let span = batch.start, end = batch.end, point = points;
    span !== end;
    span = after(span), point = after(point)
  ) {
    if (span.uniformRows > 0) findFootprint(span, point, width, height, true);
    else findFootprint(span, point, width, height, false);
  }
}

// @inline
function squareOf(point: FacePoint, pixel: i32): i32 {
  return load<i32>(wordAt(addressOf(point) + offsetof<FacePoint>("square"), pixel));
}

// @inline
function blocksAtCorner(squares: v128, corner: i32): v128 {
  return toFloats(v128.and(i32x4.shr_u(squares, 16 + 2 * corner), splatInt(3)));
}

function findColors(batch: Batch, points: FacePoint, world: WorldView): void {
  const colors = world.draw.colors;
  // The visibility pass reads only the alpha.
  const occlusion: f32 = batch.shaderKey & Feature.VisibilityOnly ? 0 : world.draw.occlusion;
  const isLitLater = (batch.shaderKey & Feature.Lit) !== 0;
  for (
    let span = batch.start, end = batch.end, point = points;
    span !== end;
    span = after(span), point = after(point)
  ) {
    const first = squareOf(point, 0);
    const second = squareOf(point, 1);
    const third = squareOf(point, 2);
    const fourth = squareOf(point, 3);
    let a = vectorAt(colors, first & 0xffff);
    let b = vectorAt(colors, second & 0xffff);
    let c = vectorAt(colors, third & 0xffff);
    let d = vectorAt(colors, fourth & 0xffff);
    if (MULTISAMPLED && !(batch.shaderKey & Feature.VisibilityOnly)) {
      const blocks = v128.and(i32x4(first, second, third, fourth), splatInt(0xffff));
      // @unroll
      for (let axis = 0; axis < 2; axis++) {
        if (findBorder(border, span, point, blocks, axis)) {
          a = acrossBorder(a, border, colors, 0);
          b = acrossBorder(b, border, colors, 1);
          c = acrossBorder(c, border, colors, 2);
          d = acrossBorder(d, border, colors, 3);
        }
      }
    }
    if (isLitLater) {
      span.normalX = laneOfEach(span, SHADE, 0, false);
      span.normalY = laneOfEach(span, SHADE, 1, false);
      span.normalZ = laneOfEach(span, SHADE, 2, false);
    } else {
      a = times(a, fieldOf(span, 0, SHADE));
      b = times(b, fieldOf(span, 1, SHADE));
      c = times(c, fieldOf(span, 2, SHADE));
      d = times(d, fieldOf(span, 3, SHADE));
    }
    let ambientOcclusion = splat(1);
    if (occlusion > 0) {
      const squares = i32x4(first, second, third, fourth);
      const lower = mix(blocksAtCorner(squares, 0), blocksAtCorner(squares, 1), span.u);
      const upper = mix(blocksAtCorner(squares, 2), blocksAtCorner(squares, 3), span.u);
      ambientOcclusion = minus(ambientOcclusion, times(mix(lower, upper, span.v), splat(occlusion)));
    }
    span.red = times(eachX(a, b, c, d), ambientOcclusion);
    span.green = times(eachY(a, b, c, d), ambientOcclusion);
    span.blue = times(eachZ(a, b, c, d), ambientOcclusion);
    span.alpha = eachW(a, b, c, d);
  }
}

// @inline
function turnUpright(span: Span, isUniform: bool): void {
  // An exact 1 would wrap around to the far edge.
  const last = splat(1 - INSET);
  span.u = f32x4.abs(minus(lesser(last, span.u), times(laneOfEach(span, TEXTURING, 0, isUniform), last)));
  span.v = f32x4.abs(minus(lesser(last, span.v), times(laneOfEach(span, TEXTURING, 1, isUniform), last)));
}

function applyTexture(batch: Batch, texture: TextureRecord): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    if (span.uniformRows > 0) turnUpright(span, true);
    else turnUpright(span, false);
  }
  measureFootprints(batch);
  applyColorMap(batch, texture);
}

/** Each kind of block has a threshold of its own. */
function testAlphas(batch: Batch): void {
  for (let span = batch.start, end = batch.end; span !== end; span = after(span)) {
    const threshold = times(laneOfEach(span, TEXTURING, 2, true), splat(ALPHA_TEST_SLACK));
    span.mask = v128.and(span.mask, f32x4.ge(span.alpha, threshold));
  }
}

/** Shading finds a batch's material through its draw. Blocks that reflect or glow get a copy of the world's, with theirs. */
function useBlockMaterial(batch: Batch): void {
  const surface = surfaceOf(batch.start, 0);
  memory.copy(addressOf(blockDraw), addressOf(surface.object.draw), bytesOf<Draw>());
  blockDraw.material = faceOf(surface).material;
  blockDraw.mapSet = batch.shaderKey >>> MAP_SET_SHIFT;
  batch.draw = blockDraw;
}

/** A batch has one map set, and so one world and one texture. */
export function paintBlocks(batch: Batch): void {
  const world = changetype<VisibleChunk>(surfaceOf(batch.start, 0).object).view;
  const texture = at<MapRecord>(scene.maps, (batch.shaderKey >>> MAP_SET_SHIFT) * MAP_COUNT).texture;
  if (world.draw.readsTraits && batch.shaderKey & (Feature.Detailed | Feature.Emissive)) useBlockMaterial(batch);
  findPlaces(batch, pointsBuffer, world);
  if (batch.shaderKey & Feature.Blends && view.isPerspective) skipOverlaps(batch, pointsBuffer);
  findSquares(batch, pointsBuffer);
  if (addressOf(texture)) findFootprints(batch, pointsBuffer, at<MipLevel>(texture.levels, 0));
  findColors(batch, pointsBuffer, world);
  if (addressOf(texture)) applyTexture(batch, texture);
  if (world.draw.readsTraits && batch.shaderKey & (Feature.VisibilityOnly | Feature.Blends)) testAlphas(batch);
}
