// Lambert's law, in view space.
import { SUBPIXELS } from "../constants";
import { LightRecord } from "../records";
import { after, at, bytesOf, laneOf } from "../support/arrays";
import { frame, reserve } from "../support/context";
import {
  allX,
  allY,
  allZ,
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  firstFloat,
  greater,
  lesser,
  minus,
  mulAdd,
  over,
  plus,
  splat,
  spread,
  sum3,
  times,
  withW,
} from "../support/simd";
import { tileX, tileY } from "../tiles/buffers";
import { Batch, columnsOfQuad, QUADS_PER_BATCH, Quad } from "./quad";

/** Keeps a zero vector from turning into NaN when it is normalized. */
export const SHORTEST_SQUARE: f32 = 1e-36;

/** A quad's place in view space, and the light that point lights have cast on it so far. */
@unmanaged
class Spot {
  x: v128;
  y: v128;
  z: v128;
  red: v128;
  green: v128;
  blue: v128;
}

const spots = reserve(QUADS_PER_BATCH * bytesOf<Spot>());
/** The box around the batch's spots. */
let spotsLow = splat(0);
let spotsHigh = splat(0);

/** The ambient and directional light on one normal of any length, as red, green, blue and 1. */
export function lightOn(normal: v128): v128 {
  const unit = over(normal, f32x4.sqrt(greater(splat(SHORTEST_SQUARE), sum3(times(normal, normal)))));
  let sum = frame.ambient;
  for (let index = 0; index < frame.directionalLightCount; index++) {
    const light = at<LightRecord>(frame.directionalLights, index);
    sum = mulAdd(greater(splat(0), sum3(times(unit, light.vector))), light.color, sum);
  }
  return withW(sum, 1);
}

/** One coordinate in view space of the pixels at `x` and `y`, in subpixels. */
// @inline
function viewCoordinate(quad: Quad, axis: i32, x: v128, y: v128): v128 {
  const row = laneOf(frame, axis);
  const sum = dot3(
    x,
    y,
    quad.depth,
    spread(row.viewFromScreenX),
    spread(row.viewFromScreenY),
    spread(row.viewFromScreenDepth),
  );
  return times(plus(sum, spread(row.viewFromScreenW)), quad.w);
}

function locate(batch: Batch): void {
  let low = splat(Infinity);
  let high = splat(-Infinity);
  for (let quad = batch.start, spot = at<Spot>(spots, 0); quad !== batch.end; quad = after(quad)) {
    const column = times(plus(columnsOfQuad(quad), splat(f32(tileX))), splat(f32(SUBPIXELS)));
    const row = splat((quad.y + f32(tileY)) * f32(SUBPIXELS));
    // Pixels that are masked out become NaN, which the box ignores.
    const unused = v128.not(quad.mask);
    const x = v128.or(viewCoordinate(quad, 0, column, row), unused);
    const y = v128.or(viewCoordinate(quad, 1, column, row), unused);
    const z = v128.or(viewCoordinate(quad, 2, column, row), unused);
    spot.x = x;
    spot.y = y;
    spot.z = z;
    spot.red = spot.green = spot.blue = splat(0);
    low = lesser(
      lesser(lesser(lesser(low, eachX(x, y, z, z)), eachY(x, y, z, z)), eachZ(x, y, z, z)),
      eachW(x, y, z, z),
    );
    high = greater(greater(high, eachX(x, y, z, z)), eachY(x, y, z, z));
    high = greater(greater(high, eachZ(x, y, z, z)), eachW(x, y, z, z));
    spot = after(spot);
  }
  spotsLow = low;
  spotsHigh = high;
}

/** A light that is out of range adds exactly nothing, so leaving it out changes no pixel. */
function reachesSpots(light: LightRecord): bool {
  const gap = greater(splat(0), greater(minus(spotsLow, light.vector), minus(light.vector, spotsHigh)));
  return !(firstFloat(sum3(times(gap, gap))) * light.inverseRange * light.inverseRange > 1.001);
}

function castPointLight(batch: Batch, light: LightRecord): void {
  const inverseRange = splat(light.inverseRange);
  for (let quad = batch.start, spot = at<Spot>(spots, 0); quad !== batch.end; quad = after(quad)) {
    const x = minus(allX(light.vector), spot.x);
    const y = minus(allY(light.vector), spot.y);
    const z = minus(allZ(light.vector), spot.z);
    const square = greater(splat(SHORTEST_SQUARE), dot3(x, y, z, x, y, z));
    let divisor = f32x4.sqrt(square);
    let fading = times(divisor, inverseRange);
    if (light.isInverseSquare) {
      fading = times(fading, fading);
      fading = greater(splat(0), minus(splat(1), times(fading, fading)));
      fading = times(fading, fading);
      divisor = times(divisor, greater(splat(0.01), square));
    } else {
      fading = greater(splat(0), minus(splat(1), fading));
    }
    const facing = greater(splat(0), dot3(x, y, z, quad.normalX, quad.normalY, quad.normalZ));
    const strength = over(times(facing, fading), divisor);
    spot.red = mulAdd(strength, spread(laneOf(light, 0).color), spot.red);
    spot.green = mulAdd(strength, spread(laneOf(light, 1).color), spot.green);
    spot.blue = mulAdd(strength, spread(laneOf(light, 2).color), spot.blue);
    spot = after(spot);
  }
}

/** Multiplies the colour of each pixel by the light on it. The normal's length is divided out once, from the sum. */
export function addLight(batch: Batch): void {
  const hasPointLights = frame.pointLightCount > 0;
  if (hasPointLights) locate(batch);
  for (let index = 0; index < frame.pointLightCount; index++) {
    const light = at<LightRecord>(frame.pointLights, index);
    if (reachesSpots(light)) castPointLight(batch, light);
  }
  const firstLight = at<LightRecord>(frame.directionalLights, 0);
  const lastLight = at<LightRecord>(frame.directionalLights, frame.directionalLightCount);
  const ambient = frame.ambient;
  for (let quad = batch.start, end = batch.end, spot = at<Spot>(spots, 0); quad !== end; quad = after(quad)) {
    const x = quad.normalX;
    const y = quad.normalY;
    const z = quad.normalZ;
    let red = splat(0);
    let green = red;
    let blue = red;
    if (hasPointLights) {
      red = spot.red;
      green = spot.green;
      blue = spot.blue;
      spot = after(spot);
    }
    for (let light = firstLight; light !== lastLight; light = after(light)) {
      const ofY = laneOf(light, 1);
      const ofZ = laneOf(light, 2);
      const facing = greater(splat(0), dot3(x, y, z, spread(light.vector), spread(ofY.vector), spread(ofZ.vector)));
      red = mulAdd(facing, spread(light.color), red);
      green = mulAdd(facing, spread(ofY.color), green);
      blue = mulAdd(facing, spread(ofZ.color), blue);
    }
    const scale = over(splat(1), f32x4.sqrt(plus(dot3(x, y, z, x, y, z), splat(SHORTEST_SQUARE))));
    quad.red = times(quad.red, mulAdd(red, scale, allX(ambient)));
    quad.green = times(quad.green, mulAdd(green, scale, allY(ambient)));
    quad.blue = times(quad.blue, mulAdd(blue, scale, allZ(ambient)));
  }
}
