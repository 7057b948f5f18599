import { Mat4 } from "../../math/mat4.ts";
import { Vec3 } from "../../math/vec3.ts";
import type { ByteReader } from "../byte-reader.ts";

/** CIE x and y of sRGB's red, green and blue. */
const SRGB_PRIMARIES = [0.64, 0.33, 0.3, 0.6, 0.15, 0.06];

function xyzFromRgb(primaries: number[], [whiteX, whiteY]: number[]): Mat4 {
  const columns = [0, 2, 4].flatMap((at) => [
    primaries[at],
    primaries[at + 1],
    1 - primaries[at] - primaries[at + 1],
    0,
  ]);
  const unscaled = new Mat4([...columns, 0, 0, 0, 1]);
  const scale = new Vec3(whiteX, whiteY, 1 - whiteX - whiteY).transform(unscaled.clone().invert());
  return unscaled.multiply(new Mat4().compose(Vec3.ZERO, undefined, scale));
}

/**
 * What brings RGBA in other primaries, such as those of ACES, to sRGB's. White stays white, and colours that sRGB lacks are
 * clipped. `chromaticities` are x and y of red, green, blue and white.
 */
export function converterOf(chromaticities: number[], reader: ByteReader): ((data: Float32Array) => void) | undefined {
  if (SRGB_PRIMARIES.every((value, index) => Math.abs(value - chromaticities[index]) < 1e-3)) return undefined;
  const white = chromaticities.slice(6);
  try {
    const srgbFromFile = xyzFromRgb(SRGB_PRIMARIES, white).invert().multiply(xyzFromRgb(chromaticities, white));
    return (data) => convert(data, srgbFromFile);
  } catch (error) {
    return reader.fail(`its chromaticities are damaged: ${(error as Error).message}`);
  }
}

function convert(data: Float32Array, { elements }: Mat4): void {
  for (let at = 0; at < data.length; at += 4) {
    const [red, green, blue] = [data[at], data[at + 1], data[at + 2]];
    for (let row = 0; row < 3; row++) {
      const value = elements[row] * red + elements[4 + row] * green + elements[8 + row] * blue;
      data[at + row] = value > 0 ? Math.min(value, 3e38) : 0;
    }
  }
}
