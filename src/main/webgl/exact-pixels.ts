// Two synchronous ways to an image's own values, which drawing it on a 2D canvas would change.
import { convertIndexedToRgb, decode } from "fast-png";
import type { SourcePixels, SourceRequest } from "../../core/gl/context/host.ts";

type Pixels = Pick<SourcePixels, "width" | "height" | "data">;

const OPAQUE = 0xff000000 | 0;
/** A pixel that hardly any picture both starts and ends with. */
const UNWRITTEN = 0x01fe5aa5;

function copyFrame(frame: VideoFrame, width: number, height: number): Uint8Array | undefined {
  const { format, codedWidth, codedHeight, rotation, flip } = frame as VideoFrame & {
    rotation?: number;
    flip?: boolean;
  };
  if (!/^(RGB|BGR)[AX]$/.test(format ?? "") || codedWidth !== width || codedHeight !== height || rotation || flip) {
    return undefined;
  }
  const words = new Int32Array(width * height);
  words[0] = words[words.length - 1] = UNWRITTEN;
  frame.copyTo(words).catch(() => {});
  if (words[0] === UNWRITTEN && words[words.length - 1] === UNWRITTEN) return undefined;
  const [swaps, alpha] = [format?.startsWith("B"), format?.endsWith("X") ? OPAQUE : 0];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] | alpha;
    words[index] = swaps ? (word & 0xff00ff00) | ((word & 0xff) << 16) | ((word >> 16) & 0xff) : word;
  }
  return new Uint8Array(words.buffer);
}

/**
 * The bytes that the browser holds for an image or a bitmap, with no conversion of colour. A VideoFrame's `copyTo` gives
 * a promise, but Chromium and Firefox have made the copy by the time it returns. Where a browser has not, there is no result.
 */
export function readStoredPixels(
  source: HTMLImageElement | ImageBitmap,
  { width, height }: { width: number; height: number },
): Pixels | undefined {
  let frame: VideoFrame | undefined;
  try {
    frame = new VideoFrame(source, { timestamp: 0 });
    const data = copyFrame(frame, width, height);
    return data && { width, height, data };
  } catch {
    // Drawing the source then reads it, or says why it may not be read.
    return undefined;
  } finally {
    frame?.close();
  }
}

/** A page may ask synchronously only for text. In this character set, the low byte of each character is the file's. */
function fetchAgain({ currentSrc, crossOrigin }: HTMLImageElement): Uint8Array {
  const request = new XMLHttpRequest();
  request.open("GET", currentSrc, false);
  request.withCredentials = crossOrigin === "use-credentials";
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  const { responseText } = request;
  const bytes = new Uint8Array(responseText.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = responseText.charCodeAt(index);
  return bytes;
}

/** What `shown` lacks of a PNG file: the colour of clear texels, and if `isDeep`, sixteen bits. */
function decodeAgain(file: Uint8Array, shown: Pixels, isDeep: boolean): Pixels["data"] | undefined {
  const png = decode(file);
  const values = png.palette && png.channels === 1 ? convertIndexedToRgb(png) : png.data;
  const channels = values.length / (shown.width * shown.height);
  if (png.width !== shown.width || png.height !== shown.height || !Number.isInteger(channels)) return undefined;
  const keepsDepth = isDeep && png.depth === 16;
  const data = new (keepsDepth ? Float32Array : Uint8Array)(shown.data.length);
  const one = png.depth === 16 ? 0xffff : 0xff;
  const convert = (value: number): number => (keepsDepth ? value / one : Math.round((value * 0xff) / one));
  const colorStep = channels < 3 ? 0 : 1;
  for (let to = 0, from = 0; to < data.length; to += 4, from += channels) {
    for (let channel = 0; channel < 3; channel++) data[to + channel] = convert(values[from + channel * colorStep]);
    // Without a channel of alpha, one colour may still be marked as clear.
    data[to + 3] = convert(channels % 2 === 0 ? values[from + channels - 1] : shown.data[to + 3] && one);
  }
  return data;
}

/** Whether they differ by no more than rounding and premultiplying explain. */
function looksAlike(exact: Pixels["data"], { data, isPremultiplied }: SourcePixels): boolean {
  const scale = exact instanceof Float32Array ? 255 : 1;
  for (let index = 0; index < data.length; index++) {
    const alpha = index % 4 === 3 ? 1 : data[index | 3] / 255;
    if (Math.abs(scale * exact[index] * alpha - data[index] * (isPremultiplied ? 1 : alpha)) > 2) return false;
  }
  return true;
}

function hasTranslucency({ data }: Pixels): boolean {
  for (let index = 3; index < data.length; index += 4) if (data[index] < 255) return true;
  return false;
}

/**
 * Browsers decode an image element to eight bits, and premultiply it. Where that loses what a texture could hold, this
 * decodes a PNG file again, from the browser's cache. It keeps to `shown` if the file gives another picture, as it does when
 * the browser has converted its colours.
 */
export function recoverLostBits(image: HTMLImageElement, shown: SourcePixels, request: SourceRequest): SourcePixels {
  const { premultiplies, isDeep } = request;
  const isOpaque = !hasTranslucency(shown);
  if (!isDeep && (isOpaque || premultiplies)) return isOpaque ? { ...shown, isPremultiplied: premultiplies } : shown;
  if (/^data:image\/(?!png)|\.(avif|gif|jpe?g|svg|webp)([?#]|$)/i.test(image.currentSrc)) return shown;
  try {
    const data = decodeAgain(fetchAgain(image), shown, isDeep);
    return data && looksAlike(data, shown) ? { ...shown, data, isPremultiplied: false } : shown;
  } catch {
    // It is no PNG, its address was revoked, or the page's policy forbids the request.
    return shown;
  }
}
