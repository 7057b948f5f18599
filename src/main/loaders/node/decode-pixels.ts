// Each decoder is imported when its first image comes.
import { promisify } from "node:util";
import { inflate } from "node:zlib";
import type { EncodedImage } from "../../../core/formats/image/containers.ts";
import { runCodec } from "./codecs.ts";

const DECODERS = { png: decodePng, jpeg: decodeJpeg, webp: decodeWebp };

export function decodePixels(image: EncodedImage): Promise<Uint8Array> {
  return DECODERS[image.type](image);
}

async function decodePng(image: EncodedImage): Promise<Uint8Array> {
  const { PNG } = await import("pngjs");
  await checkPngData(image);
  const png = PNG.sync.read(Buffer.concat(image.pieces));
  const { data, depth, transColor } = png as typeof png & { transColor?: number[] };
  if (!transColor) return data;
  // pngjs blackens the colour that tRNS makes clear. Browsers keep it, and opaque materials show it.
  const clear = [0, 1, 2].map((channel) =>
    Math.round(((transColor[channel] ?? transColor[0]) * 255) / (2 ** depth - 1)),
  );
  for (let texel = 0; texel < data.length; texel += 4) if (data[texel + 3] === 0) data.set(clear, texel);
  return data;
}

/** pngjs makes up for missing rows with uninitialized memory, and inflates interlaced data without any bound. */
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

const END_OF_JPEG = Uint8Array.of(0xff, 0xd9);

/** Browsers use the same library, libjpeg-turbo. */
async function decodeJpeg(image: EncodedImage): Promise<Uint8Array> {
  if (image.isCmyk) return decodeCmykJpeg(image);
  const { default: createCodec } = await import("@jsquash/jpeg/codec/dec/mozjpeg_dec.js");
  // With an end that is sure to be there, the library complains only if pixels are missing.
  const bytes = Buffer.concat([...image.pieces, END_OF_JPEG]);
  return runCodec(createCodec, "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm", (codec) => codec.decode(bytes, false));
}

/** This decoder takes several times as long, but the other has no inks. */
async function decodeCmykJpeg({ width, height, pieces }: EncodedImage): Promise<Uint8Array> {
  const { decode } = await import("jpeg-js");
  // Its own limits are fitted to the size that was allowed, in case a second frame claims another.
  const megapixels = (width * height + 1) / 1e6;
  const limits = { maxResolutionInMP: megapixels, maxMemoryUsageInMB: 32 * megapixels + 16 };
  return decode(Buffer.concat(pieces), { useTArray: true, ...limits }).data;
}

async function decodeWebp({ pieces }: EncodedImage): Promise<Uint8Array> {
  const { default: createCodec } = await import("@jsquash/webp/codec/dec/webp_dec.js");
  return runCodec(createCodec, "@jsquash/webp/codec/dec/webp_dec.wasm", (codec) => codec.decode(pieces[0].slice()));
}
