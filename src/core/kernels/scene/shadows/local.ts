// The maps of point and spot lights. A spot light has one along its beam, unless that is too wide. Other lights have the
// faces of a cube. Each face sees a little past its edges, so that a pixel's whole filter lies in one of them.
import { SUBPIXELS } from "../../raster/constants";
import { element, multiply, rowAsFloats, setRow } from "../../support/affine";
import { addressOf, at, exists, vectorAt } from "../../support/arrays";
import { dot, mulAdd, splat, times } from "../../support/simd";
import { lighting } from "../context";
import { LightRecord, ShadowRecord } from "../records/lights";
import { LOCAL_NEAR, liftOf, ShadowMap } from "../shadow-map";
import { addPasses, allocateMaps, borderOf } from "./passes";

/** Faces look along -z, z, -x, x, -y and y. This gives the light's axis that is one's own x (0), y (1) or z (2). */
function axisOf(face: i32, own: i32): i32 {
  return ((face >> 1) + own) % 3;
}

function signOf(face: i32, own: i32): f32 {
  return face & 1 && own !== 1 ? -1 : 1;
}

/** One of a face's axes, in view space. */
function vectorOf(shadow: ShadowRecord, face: i32, own: i32): v128 {
  const axes = addressOf(shadow) + offsetof<ShadowRecord>("right");
  return times(vectorAt(axes, axisOf(face, own)), splat(signOf(face, own)));
}

/** Whether all that the light reaches through a face lies where `sign` times a clip coordinate is beyond w. */
function isBeyond(light: LightRecord, face: i32, slope: f32, row: i32, sign: f32): bool {
  const plane = mulAdd(rowAsFloats(lighting.clipFromView, row), splat(-sign), rowAsFloats(lighting.clipFromView, 3));
  const height = dot(plane, light.vector) + f32x4.extract_lane(plane, 3);
  const sideways = abs(dot(plane, vectorOf(light.shadow, face, 0))) + abs(dot(plane, vectorOf(light.shadow, face, 1)));
  const rise = min(1.01 * slope * sideways - dot(plane, vectorOf(light.shadow, face, 2)), sqrt(dot(plane, plane)));
  return height < 0 && rise + height * light.inverseRange < 0;
}

/** Of the whole picture, since its parts share their maps. */
function reachesView(light: LightRecord, face: i32, slope: f32): bool {
  for (let row = 0; row < 3; row++) {
    if (isBeyond(light, face, slope, row, -1) || isBeyond(light, face, slope, row, 1)) return false;
  }
  return true;
}

/** `slope` is the tangent of half the angle that the face spans. */
function aimFace(light: LightRecord, face: i32, slope: f32): void {
  const shadow = light.shadow;
  const map = at<ShadowMap>(shadow.maps, face);
  const texelSize = (2 * f64(slope)) / shadow.size;
  const side = shadow.size + 4 * i32(ceil(liftOf(shadow)));
  const lightView = addPasses(shadow, map, side, side, texelSize);
  if (!exists(lightView)) return;
  for (let own = 0; own < 3; own++) {
    for (let column = 0; column < 4; column++) {
      const entry = signOf(face, own) * element(shadow.lightFromWorld, axisOf(face, own), column);
      store<f64>(lightView.viewFromWorld + 8 * (4 * own + column), entry);
    }
  }
  const middle = (f64(map.middleColumn) + borderOf(shadow)) * SUBPIXELS;
  setRow(lightView.screenFromView, 0, SUBPIXELS / texelSize, 0, -middle, 0);
  setRow(lightView.screenFromView, 1, 0, -SUBPIXELS / texelSize, -middle, 0);
  setRow(lightView.screenFromView, 2, 0, 0, LOCAL_NEAR * light.inverseRange, LOCAL_NEAR);
  setRow(lightView.screenFromView, 3, 0, 0, -1, 0);
  multiply(lightView.screenFromWorld, lightView.screenFromView, 4, lightView.viewFromWorld);
  lightView.isPerspective = true;

  map.columnFromView = times(vectorOf(shadow, face, 0), splat(f32(1 / texelSize)));
  map.rowFromView = times(vectorOf(shadow, face, 1), splat(f32(-1 / texelSize)));
  map.depthFromView = f32x4.neg(vectorOf(shadow, face, 2));
  map.slopeAcross = times(vectorOf(shadow, face, 0), splat(f32(-texelSize * LOCAL_NEAR)));
  map.slopeDown = times(vectorOf(shadow, face, 1), splat(f32(texelSize * LOCAL_NEAR)));
}

/** A spot light whose beam has a cosine under this at its edge, as at 60 degrees, takes a cube. */
const WIDEST_BEAM: f32 = 0.499;
/** Texels that are finer than this slope gives would be lost in the rounding of a pixel's position. */
const LEAST_SLOPE: f32 = 0.05;

export function fitLocalShadow(light: LightRecord): void {
  const isSpot = light.coneScale !== 0;
  const isCube = !isSpot || light.coneEdge < WIDEST_BEAM;
  const slope: f32 = isCube ? 1 : max(sqrt(f32(1) - light.coneEdge * light.coneEdge) / light.coneEdge, LEAST_SLOPE);
  if (!allocateMaps(light.shadow, isCube ? 6 : 1)) return;
  for (let face = 0; face < light.shadow.mapCount; face++) {
    const isBehindBeam = isSpot && face === 1;
    if (!isBehindBeam && reachesView(light, face, slope)) aimFace(light, face, slope);
  }
}
