// An outline is the selection's silhouette, grown by a distance, less the silhouette. A pixel that the selection covers
// by the share c reaches c - 1/2 beyond its centre, so it covers one at the distance d by thickness + c - d when grown.
import { TILE_SHIFT, TILE_SIZE } from "../raster/constants";
import { divideUp } from "../support/arrays";
import { TEXEL_ONE } from "../support/constants";
import { decodePixel, encodePixel } from "../support/pixels";
import { allW, first, minus, mulAdd, nextLanes, plus, splat, splatInt, times, withW } from "../support/simd";
import { OUTLINE_CELL_SHIFT } from "./constants";
import { clamp, clampedFourAt, fourAt, pixelAt, setPixel, sourceRow, targetRow } from "./image";
import { EffectPass, OutlineSettings } from "./records";

/** A mark is two shorts: for all of the selection, and for what shows of it. Each is 0, or `COVERED` + a share in 256. */
const COVERED = 0x4000;
/** The mask's depths and the scene's are rounded apart. */
const SAME_DEPTH: f32 = 1 + 1e-6;

// @inline
function marksOf(pass: EffectPass, settings: OutlineSettings, y: i32): usize {
  return settings.marks + 4 * usize(y * pass.width);
}

// @inline
function isNearer(pass: EffectPass, settings: OutlineSettings, x: i32, y: i32, depth: f32): bool {
  const samples = settings.depthSamples;
  const sample = (clamp(y, pass.height - 1) * samples * pass.width + clamp(x, pass.width - 1)) * samples;
  return load<f32>(settings.depths + 4 * usize(sample)) > depth;
}

/** The scene's samples are not the mask's, so a surface would hide itself on a slope. It cannot do so on every side. */
function isHidden(pass: EffectPass, settings: OutlineSettings, x: i32, y: i32, depth: f32): bool {
  if (!isNearer(pass, settings, x, y, depth)) return false;
  for (let corner = 0; corner < 4; corner++) {
    if (!isNearer(pass, settings, x + (corner & 1 ? 1 : -1), y + (corner & 2 ? 1 : -1), depth)) return false;
  }
  return true;
}

export function markSelectionRow(pass: EffectPass, y: i32): void {
  const settings = changetype<OutlineSettings>(pass.settings);
  const width = pass.width;
  const samples = settings.samples;
  const marks = marksOf(pass, settings, y);
  const upper = settings.mask + 4 * usize(y * samples * width * samples);
  const lower = upper + 4 * usize((samples - 1) * width * samples);
  const tilesAcross = divideUp(width * samples, TILE_SIZE);
  const tiles = settings.drawnTiles + 8 * usize(((y * samples) >> TILE_SHIFT) * tilesAcross);
  const cells = settings.cells + (y >> OUTLINE_CELL_SHIFT) * settings.cellsAcross;
  const pixelsPerTile = TILE_SIZE / samples;
  memory.fill(marks, 0, 4 * width);
  for (let tile = 0; tile < tilesAcross; tile++) {
    if (!load<u64>(tiles + 8 * tile)) continue;
    for (let x = tile * pixelsPerTile, end = min(x + pixelsPerTile, width); x < end; x++) {
      // With one sample for a pixel, all four are that one. Depths are not negative, so they compare as integers.
      const a = pixelAt(upper, x * samples);
      const b = pixelAt(upper, x * samples + samples - 1);
      const c = pixelAt(lower, x * samples);
      const d = pixelAt(lower, x * samples + samples - 1);
      const nearest = max(max(a, b), max(c, d));
      if (!nearest) continue;
      const mark = COVERED + 64 * (i32(a > 0) + i32(b > 0) + i32(c > 0) + i32(d > 0));
      setPixel(
        marks,
        x,
        isHidden(pass, settings, x, y, reinterpret<f32>(nearest) * SAME_DEPTH) ? mark : mark * 0x10001,
      );
      store<u8>(cells + (x >> OUTLINE_CELL_SHIFT), 1);
    }
  }
}

/** Whether any of the selection may lie within `reach` of the pixels from `left` to `right`. */
function isNearSelection(pass: EffectPass, settings: OutlineSettings, left: i32, right: i32, y: i32, reach: i32): bool {
  const lastColumn = min(right + reach, pass.width - 1) >> OUTLINE_CELL_SHIFT;
  const lastRow = min(y + reach, pass.height - 1) >> OUTLINE_CELL_SHIFT;
  for (let row = max(y - reach, 0) >> OUTLINE_CELL_SHIFT; row <= lastRow; row++) {
    for (let column = max(left - reach, 0) >> OUTLINE_CELL_SHIFT; column <= lastColumn; column++) {
      if (load<u8>(settings.cells + row * settings.cellsAcross + column)) return true;
    }
  }
  return false;
}

/** How far the grown silhouettes cover the four pixels from `x` on, in 256. */
function grownAt(pass: EffectPass, settings: OutlineSettings, x: i32, y: i32, reach: i32): v128 {
  let most = splatInt(0);
  for (let row = max(y - reach, 0); row <= min(y + reach, pass.height - 1); row++) {
    const marks = marksOf(pass, settings, row);
    for (let across = -reach; across <= reach; across++) {
      const distance = sqrt(f32(across * across + (row - y) * (row - y)));
      const gain = i16x8.splat(i16(i32(nearest((settings.thickness - distance) * 256)) - COVERED));
      most = i16x8.max_s(most, i16x8.add(clampedFourAt(marks, x + across, pass.width), gain));
    }
  }
  return i16x8.min_s(most, i16x8.splat(256));
}

/** As `decodePixel` gives it. */
// @inline
function lightOf(color: v128): v128 {
  return times(withW(times(color, splat(f32(TEXEL_ONE))), 1), times(allW(color), splat(255)));
}

/** `shares` are two shorts, as in a mark. */
function drawEdge(pass: EffectPass, settings: OutlineSettings, pixel: u32, shares: i32): u32 {
  const visible = splat(f32(shares >>> 16) / 256);
  const hidden = minus(splat(f32(shares & 0xffff) / 256), visible);
  const edge = mulAdd(lightOf(settings.visibleColor), visible, times(lightOf(settings.hiddenColor), hidden));
  if (!v128.any_true(edge)) return pixel;
  const kept = minus(splat(1), times(allW(edge), splat(1.0 / 255)));
  return encodePixel(pass.encodingTable, plus(times(decodePixel(pass.decodingTable, pixel), kept), edge));
}

export function outlineRow(pass: EffectPass, y: i32): void {
  const settings = changetype<OutlineSettings>(pass.settings);
  const width = pass.width;
  const target = targetRow(pass, y);
  const reach = i32(ceil(settings.thickness));
  memory.copy(target, sourceRow(pass, y), 4 * width);
  for (let left = 0; left < width; left += 1 << OUTLINE_CELL_SHIFT) {
    const end = min(left + (1 << OUTLINE_CELL_SHIFT), width);
    if (!isNearSelection(pass, settings, left, end - 1, y, reach)) continue;
    for (let x = left; x < end; x += 4) {
      const whole = v128.and(fourAt(marksOf(pass, settings, y), x), splatInt(0xffff));
      const own = i32x4.mul(i16x8.sub_sat_u(whole, splatInt(COVERED)), splatInt(0x10001));
      if (i32x4.all_true(i32x4.eq(own, i16x8.splat(256)))) continue;
      let shares = i16x8.sub_sat_u(grownAt(pass, settings, x, y, reach), own);
      for (let column = x; column < min(x + 4, end); column++, shares = nextLanes(shares)) {
        if (first(shares)) setPixel(target, column, drawEdge(pass, settings, pixelAt(target, column), first(shares)));
      }
    }
  }
}
