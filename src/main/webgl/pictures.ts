// A drawing buffer as a picture for the app: as pixels, and as a PNG file.
import { encode } from "fast-png";
import { RastileError } from "../../core/errors.ts";
import type { Session } from "../../core/gl/api/session.ts";
import { bytesOf } from "../../core/gl/idl/types.ts";
import type { Pixels } from "../pixels.ts";

/** As a page would show it. */
export function pictureOf({ context }: Session): Pixels {
  if (!context.isLost) context.device.finish();
  if (context.isLostOrFailed) throw new RastileError("disposed", "The canvas has no picture: its context is lost");
  const { width, height } = context.drawingBuffer.surface;
  const data = new Uint8ClampedArray(4 * width * height);
  context.drawingBuffer.readPicture(bytesOf(data), "straight");
  return { width, height, data };
}

export function pngOf(pixels: Pixels): Uint8Array<ArrayBuffer> {
  return encode(pixels) as Uint8Array<ArrayBuffer>;
}

export function dataUrlOf(pixels: Pixels): string {
  return `data:image/png;base64,${btoa(Array.from(pngOf(pixels), (byte) => String.fromCharCode(byte)).join(""))}`;
}
