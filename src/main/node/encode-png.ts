import { checkInteger, checkNumbers, refuse } from "../../core/check.ts";
import type { Pixels } from "../pixels.ts";
import { chunk, compressPixels, pngFile } from "./png.ts";

/**
 * Encodes RGBA bytes with straight alpha, top row first, as a renderer gives them.
 *
 * @example
 * await writeFile("frame.png", await encodePNG(await renderer.capture(scene, camera)));
 */
export async function encodePNG(pixels: {
  width: number;
  height: number;
  data: ArrayLike<number>;
}): Promise<Uint8Array<ArrayBuffer>> {
  if (typeof pixels !== "object" || pixels === null || !("data" in pixels))
    refuse("pixels", "{ width, height, data }", pixels);
  const { width, height, data } = pixels;
  const length = checkInteger("width", width, 1) * checkInteger("height", height, 1) * 4;
  if (checkNumbers("data", data).length !== length)
    refuse("data", `${length} bytes (RGBA for ${width}x${height} pixels)`, data);
  const bytes = data instanceof Uint8ClampedArray ? data : new Uint8ClampedArray(data);
  return pngFile(width, height, [
    chunk("IDAT", await compressPixels({ data: bytes, width, height } as Pixels, Infinity)),
  ]);
}
