import { PNG } from "pngjs";
import { checkInteger, checkNumbers, refuse } from "../../core/check.ts";

/** One filter for every row. Paeth packs a shaded picture as well as trying all five does, in half the time. */
const PAETH = 4;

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
  // The copy leaves the caller free to reuse the pixels at once. Compression runs off this thread.
  const png = Object.assign(new PNG({ filterType: PAETH }), {
    width,
    height,
    data: Buffer.from(new Uint8ClampedArray(data).buffer),
  });
  const chunks: Buffer[] = [];
  await new Promise((resolve, reject) => {
    png
      .on("data", (chunk) => chunks.push(chunk))
      .on("end", resolve)
      .on("error", reject)
      .pack();
  });
  return Buffer.concat(chunks);
}
