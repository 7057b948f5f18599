import type { PlatformImage } from "../../../core/formats/image/decode-image.ts";
import { isOpaque } from "../../../core/formats/image/image.ts";

export async function decodePixels({ type, pieces }: PlatformImage): Promise<Uint8Array> {
  // Copies, since a Blob refuses shared memory.
  const file = new Blob(
    pieces.map((piece) => piece.slice()),
    { type: `image/${type}` },
  );
  const bitmap = await createImageBitmap(file, { premultiplyAlpha: "none", colorSpaceConversion: "none" });
  try {
    return await readBitmap(bitmap);
  } finally {
    bitmap.close();
  }
}

/** RGBA bytes with straight alpha. The bitmap may be closed as soon as this has returned its promise. */
export async function readBitmap(bitmap: ImageBitmap): Promise<Uint8Array> {
  const { width, height } = bitmap;
  const data = readThroughCanvas(bitmap);
  return isOpaque({ width, height, data }) ? data : readThroughFrame(bitmap);
}

function readThroughCanvas(bitmap: ImageBitmap): Uint8Array {
  const { width, height } = bitmap;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw new Error(`the browser has no canvas of ${width}x${height}`);
  context.drawImage(bitmap, 0, 0);
  return new Uint8Array(context.getImageData(0, 0, width, height).data.buffer);
}

/** A canvas premultiplies alpha, which loses the colours of faint and clear texels. A `VideoFrame` does not. */
async function readThroughFrame(bitmap: ImageBitmap): Promise<Uint8Array> {
  const frame = new VideoFrame(bitmap, { timestamp: 0 });
  try {
    const data = new Uint8Array(frame.allocationSize());
    await frame.copyTo(data);
    if (frame.format === "BGRA") swapRedAndBlue(data);
    return data;
  } finally {
    frame.close();
  }
}

function swapRedAndBlue(data: Uint8Array): void {
  for (let texel = 0; texel < data.length; texel += 4) {
    const blue = data[texel];
    data[texel] = data[texel + 2];
    data[texel + 2] = blue;
  }
}
