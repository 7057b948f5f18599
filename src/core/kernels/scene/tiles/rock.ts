// Where the first thing that the sun meets is the back of a cell grid's wall, there is only rock in front of it. Such
// texels are moved toward the light, to cover the long footprint that the filter has on a steep surface by a seam.
import { DEPTHS, firstRow, IDS, lastColumn, lastRow, pixelAt } from "../../raster/buffers";
import { element } from "../../support/affine";
import { tripleAt } from "../../support/arrays";
import { cross, minus, plus, splat, splatInt } from "../../support/simd";
import { MESHLET_SIZE } from "../constants";
import { pass, view } from "../context";
import { materialOf } from "../draws";
import { isWall } from "../geometry/shell";
import { Side } from "../material-constants";
import { objectOf, toScreen, vertexOf } from "../object";
import { ShadowPass } from "../shadow-map";

/** In radii of the filter. */
const RISE: f64 = 12;

function isBackOfWall(id: i32): bool {
  const wall = objectOf(id);
  if (!isWall(wall) || materialOf(wall.draw).shadowSide !== Side.Double) return false;
  const a = toScreen(wall, tripleAt(wall.shape.positions, vertexOf(wall, id, 0)));
  const b = toScreen(wall, tripleAt(wall.shape.positions, vertexOf(wall, id, 1)));
  const c = toScreen(wall, tripleAt(wall.shape.positions, vertexOf(wall, id, 2)));
  return f32x4.extract_lane(cross(minus(b, a), minus(c, a)), 2) > 0 !== wall.isMirrored;
}

/** Call when a tile's depths and ids are drawn. */
export function raiseRock(): void {
  const shadowPass = changetype<ShadowPass>(pass);
  const rise = f32(RISE * shadowPass.shadow.softness * shadowPass.map.texelSize * element(view.screenFromView, 2, 2));
  let knownId = 0;
  let knownRise: f32 = 0;
  for (let y = firstRow; y <= lastRow; y++) {
    for (let span = pixelAt(0, y), last = pixelAt(lastColumn, y); span <= last; span += 16) {
      if (i32x4.all_true(i32x4.eq(v128.load(span, IDS), splatInt(knownId)))) {
        v128.store(span, plus(v128.load(span, DEPTHS), splat(knownRise)), DEPTHS);
        continue;
      }
      for (let pixel = span; pixel < span + 16 && pixel <= last; pixel += 4) {
        const id = load<i32>(pixel, IDS);
        if (id !== knownId) knownRise = id >= MESHLET_SIZE && isBackOfWall(id) ? rise : 0;
        knownId = id;
        store<f32>(pixel, load<f32>(pixel, DEPTHS) + knownRise, DEPTHS);
      }
    }
  }
}
