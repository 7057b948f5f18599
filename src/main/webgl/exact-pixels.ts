// Two synchronous ways to an image's own values, which drawing it on a 2D canvas would change.
import { convertIndexedToRgb, decode } from "fast-png";
import type { SourcePixels } from "../../core/gl/context/host.ts";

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

/** The colours of a PNG file, with the alpha of `shown`. There are none if the file is some other picture. */
function decodeColors(file: Uint8Array, shown: Pixels): Uint8Array | undefined {
  const png = decode(file);
  const values = png.palette && png.channels === 1 ? convertIndexedToRgb(png) : png.data;
  const channels = values.length / (shown.width * shown.height);
  if (png.width !== shown.width || png.height !== shown.height || !Number.isInteger(channels)) return undefined;
  const shift = png.depth === 16 ? 8 : 0;
  const colorStep = channels < 3 ? 0 : 1;
  const data = new Uint8Array(shown.data.length);
  for (let to = 0, from = 0; to < data.length; to += 4, from += channels) {
    for (let channel = 0; channel < 3; channel++) data[to + channel] = values[from + channel * colorStep] >> shift;
    data[to + 3] = shown.data[to + 3];
    if (channels % 2 === 0 && Math.abs((values[from + channels - 1] >> shift) - data[to + 3]) > 1) return undefined;
  }
  return data;
}

/** Whether the colours differ by no more than premultiplying explains. */
function looksAlike(straight: Uint8Array, { data, isPremultiplied }: SourcePixels): boolean {
  for (let index = 0; index < data.length; index++) {
    const alpha = index % 4 === 3 ? 1 : data[index | 3] / 255;
    if (Math.abs(straight[index] * alpha - data[index] * (isPremultiplied ? 1 : alpha)) > 2) return false;
  }
  return true;
}

function hasTranslucency({ data }: Pixels): boolean {
  for (let index = 3; index < data.length; index += 4) if (data[index] < 255) return true;
  return false;
}

/**
 * Browsers premultiply an image element as they decode it. For a PNG with translucent texels, this decodes the file again,
 * from the browser's cache. Unless `isAsStored`, it gives up on a file whose colours the browser has converted.
 */
export function recoverStraightColors(
  image: HTMLImageElement,
  shown: SourcePixels,
  isAsStored: boolean,
): SourcePixels | undefined {
  if (!hasTranslucency(shown)) return { ...shown, isPremultiplied: false };
  if (/^data:image\/(?!png)|\.(avif|gif|webp)([?#]|$)/i.test(image.currentSrc)) return undefined;
  try {
    const data = decodeColors(fetchAgain(image), shown);
    return data && (isAsStored || looksAlike(data, shown)) ? { ...shown, data, isPremultiplied: false } : undefined;
  } catch {
    // It is no PNG, its address was revoked, or the page's policy forbids the request.
    return undefined;
  }
}
