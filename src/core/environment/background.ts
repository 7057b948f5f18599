// What a background shows, and where.
import type { Background } from "../generated/environment-records.ts";
import { Lobe, Projection } from "../kernels/environment/constants.ts";
import { Mat4 } from "../math/mat4.ts";
import type { Quat } from "../math/quat.ts";
import { tan } from "../math/trig.ts";
import { Vec3 } from "../math/vec3.ts";
import { panoramaBytes, placePanorama } from "./filtering.ts";
import type { Recipe } from "./recipe.ts";
import type { SkyView } from "./sky.ts";

/** Parallel rays would all see one colour, so an orthographic camera sees the background as with a `fov` of 50. */
const PARALLEL_TANGENT = tan((25 * Math.PI) / 180);
/** Of the picture that a blur is computed on. */
const MOST_ROWS = 256;
const FEWEST_ROWS = 32;
const LEAST_SIGMA = (0.6 * Math.PI) / MOST_ROWS;

const ceilPowerOfTwo = (value: number): number => 1 << (32 - Math.clz32(Math.ceil(value) - 1));
const clampRows = (rows: number): number => Math.min(Math.max(Math.ceil(rows), FEWEST_ROWS), MOST_ROWS);

/** In radians, as in three.js: a ninth is 1/64, and each further ninth doubles that. */
function sigmaOf(blurriness: number): number {
  const doublings = 9 * blurriness - 1;
  if (doublings < 0) return (1 + doublings) / 64;
  const rest = doublings % 1;
  return ((1 << Math.floor(doublings)) * (1 + rest * (0.6565 + 0.3435 * rest))) / 64;
}

/**
 * The Gaussian is computed on texels about as wide as itself. Doubling those bilinearly, again and again, tends to a
 * quadratic B-spline, which hides them.
 */
function blurred(sigma: number): Recipe {
  const rows = clampRows((1.2 * Math.PI) / sigma);
  const leafRows = ceilPowerOfTwo(clampRows(Math.PI / sigma));
  const shownRows = rows * (rows > MOST_ROWS / 2 ? 2 : 4);
  // The spline blurs too, with a variance of a quarter of a texel squared.
  const texel = Math.PI / rows;
  const width = Math.sqrt(Math.max(sigma * sigma - (texel * texel) / 4, (texel * texel) / 4));
  return {
    name: `a blur of ${sigma}`,
    bytes: panoramaBytes(2 * shownRows, shownRows),
    plan(filtering, source, block) {
      const tree = filtering.tree(filtering.resampled(source, 2 * leafRows));
      const coarse = filtering.panorama(2 * rows, rows, Projection.Equirectangular);
      filtering.convolve(
        tree,
        { lobe: Lobe.Gaussian, width, finest: 0, reach: 4.5 * width, reachPerSize: 1.5 },
        coarse,
      );
      const shown = placePanorama(block, 2 * shownRows, shownRows, Projection.Equirectangular);
      filtering.resample(filtering.resampled(coarse, shownRows / 2), shown);
    },
  };
}

function shrunk(width: number, height: number): Recipe {
  return {
    name: `a picture of ${width}x${height}`,
    bytes: panoramaBytes(width, height),
    plan(filtering, source, block) {
      filtering.resample(source, placePanorama(block, width, height, Projection.Equirectangular));
    },
  };
}

/** For a target of that many rows. There is none if the picture can be shown as it is. */
export function backgroundRecipe(
  { width, height }: { width: number; height: number },
  blurriness: number,
  { isPerspective, clipFromView }: SkyView,
  rows: number,
): Recipe | undefined {
  const sigma = sigmaOf(blurriness);
  if (sigma > LEAST_SIGMA / 2) return blurred(Math.max(sigma, LEAST_SIGMA));
  // Bilinear filtering would skip texels, which shimmer, if a pixel spanned two or more.
  const pixelAngle = (2 * (isPerspective ? 1 / Math.abs(clipFromView.elements[5]) : PARALLEL_TANGENT)) / rows;
  const texelsPerPixel = Math.min((pixelAngle * Math.max(width / 2, height)) / Math.PI, width + height);
  if (!(texelsPerPixel > 2)) return undefined;
  const factor = ceilPowerOfTwo(texelsPerPixel / 2);
  return shrunk(Math.ceil(width / factor), Math.ceil(height / factor));
}

/** From view space to that of a panorama with this rotation. */
export function panoramaFromView({ viewFromWorld }: SkyView, rotation: Quat): Mat4 {
  const turn = new Mat4([...viewFromWorld.elements.slice(0, 12), 0, 0, 0, 1]);
  return turn.multiply(new Mat4().compose(Vec3.ZERO, rotation)).transpose();
}

export function aimBackground(record: Background, view: SkyView, rotation: Quat): void {
  const matrix = panoramaFromView(view, rotation);
  if (!view.isPerspective) {
    const clip = view.clipFromView.elements;
    const scale = PARALLEL_TANGENT * Math.abs(clip[5]);
    const [x, y] = [(scale * clip[12]) / clip[0], (scale * clip[13]) / clip[5]];
    matrix.multiply([scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, 0, 0, x, y, -1, 1]);
  }
  const columns = [0, 4, 8, 12].map((start) => matrix.elements.slice(start, start + 3));
  [record.fromViewX, record.fromViewY, record.fromViewZ, record.fromViewOrigin] = columns;
}
