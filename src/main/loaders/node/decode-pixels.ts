// Each decoder is imported when its first image comes.
import { promisify } from "node:util";
import { inflate } from "node:zlib";
import type { PlatformImage } from "../../../core/formats/image/decode-image.ts";
import type { EncodedImage } from "../../../core/formats/image/encoded-image.ts";
import { runCodec } from "./codecs.ts";

const DECODERS = { png: decodePng, jpeg: decodeJpeg, webp: decodeWebp, bmp: decodeBmp };

export function decodePixels(image: PlatformImage): Promise<Uint8Array> {
  return DECODERS[image.type](image);
}

/** pngjs reads every colour type and depth, interlaced too, which faster decoders do not. */
async function decodePng(image: EncodedImage): Promise<Uint8Array> {
  const { PNG } = await import("pngjs");
  await checkPngData(image);
  const png = PNG.sync.read(Buffer.concat(image.pieces));
  const { data, depth, transColor } = png as typeof png & { transColor?: number[] };
  if (!transColor) return data;
  // pngjs sets the colour that tRNS makes clear to black. Browsers keep it, and opaque materials show it.
  const clear = [0, 1, 2].map((channel) =>
    Math.round(((transColor[channel] ?? transColor[0]) * 255) / (2 ** depth - 1)),
  );
  for (let texel = 0; texel < data.length; texel += 4) if (data[texel + 3] === 0) data.set(clear, texel);
  return data;
}

/** pngjs fills missing rows with uninitialized memory, and inflates interlaced data without any bound. */
async function checkPngData({ width, height, pieces }: EncodedImage): Promise<void> {
  const [depth, colorType] = pieces[0].subarray(24);
  const channels = [1, 0, 3, 1, 2, 0, 4][colorType] ?? 0;
  const plainBytes = (Math.ceil((width * channels * Math.min(depth, 16)) / 8) + 1) * height;
  const chunks = pieces.filter((piece) => String.fromCharCode(...piece.subarray(4, 8)) === "IDAT");
  const deflated = Buffer.concat(chunks.map((chunk) => chunk.subarray(8, -4)));
  // Interlacing makes under twice as many rows, each with its own filter byte and padding. Some files run a bit over.
  const maxOutputLength = plainBytes + 4 * height + (1 << 16);
  const options = { maxOutputLength, chunkSize: Math.min(maxOutputLength, 1 << 20) };
  const rows = await promisify(inflate)(deflated, options).catch((error) => {
    throw error instanceof RangeError ? new Error("it has far more data than its size takes") : error;
  });
  if (rows.length < plainBytes) throw new Error("it has too little data for its size");
}

const END_OF_JPEG = Buffer.of(0xff, 0xd9);

/** Browsers use the same library, libjpeg-turbo. */
async function decodeJpeg(image: EncodedImage): Promise<Uint8Array> {
  if (image.isCmyk) return decodeCmykJpeg(image);
  const codec = await import("../../../core/generated/jpeg-decoder.ts");
  // With an end marker that is sure to be there, the library warns of a premature end only if pixels are missing.
  const { data, warning } = await runCodec(codec, Buffer.concat([...image.pieces, END_OF_JPEG]), false);
  // Any earlier warning hides that one, and then only the file's own end marker shows that it is whole.
  const scans = image.pieces.at(-1) as Uint8Array;
  const isCut = /premature end/i.test(warning) || (warning !== "" && !Buffer.from(scans).includes(END_OF_JPEG));
  if (isCut) throw new Error("it is cut short or damaged");
  return data;
}

/** jpeg-js is several times slower, but the build of libjpeg-turbo cannot convert CMYK. */
async function decodeCmykJpeg({ width, height, pieces }: EncodedImage): Promise<Uint8Array> {
  const { decode } = await import("jpeg-js");
  // Its own limits are fitted to the size that was allowed, in case a second frame claims another.
  const megapixels = (width * height + 1) / 1e6;
  const limits = { maxResolutionInMP: megapixels, maxMemoryUsageInMB: 32 * megapixels + 16 };
  return decode(Buffer.concat(pieces), { useTArray: true, ...limits }).data;
}

async function decodeWebp({ pieces }: EncodedImage): Promise<Uint8Array> {
  const codec = await import("../../../core/generated/webp-decoder.ts");
  return (await runCodec(codec, Buffer.concat(pieces))).data;
}

async function decodeBmp({ pieces }: EncodedImage): Promise<Uint8Array> {
  const { decode } = await import("bmp-ts");
  // Its size has passed the load's own limits.
  const bitmap = decode(Buffer.concat(pieces), { toRGBA: true, maxResolutionInMP: Infinity });
  const { data, bitPP } = bitmap;
  if (bitPP !== 16) return data;
  // bmp-ts widens a short channel with zeros, so that white would be 248 and opaque as low as 128.
  const { maskRed, maskGreen, maskBlue, maskAlpha } = bitmap as unknown as Record<string, number>;
  for (const [channel, mask] of [maskRed, maskGreen, maskBlue, maskAlpha].entries()) {
    if (mask === 0) continue;
    const highest = 256 - 256 / (mask / (mask & -mask) + 1);
    for (let at = channel; at < data.length; at += 4) data[at] = Math.min(Math.round((data[at] * 255) / highest), 255);
  }
  return data;
}
