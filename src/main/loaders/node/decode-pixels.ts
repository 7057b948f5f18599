// Each decoder is imported when its first image comes.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { inflate } from "node:zlib";
import type { EncodedImage } from "../../../core/formats/image/containers.ts";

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

async function decodeJpeg({ width, height, pieces }: EncodedImage): Promise<Uint8Array> {
  const { decode } = await import("jpeg-js");
  // Its own limits are fitted to the size that was allowed, in case a second frame claims another.
  const megapixels = (width * height + 1) / 1e6;
  const limits = { maxResolutionInMP: megapixels, maxMemoryUsageInMB: 32 * megapixels + 16 };
  return decode(Buffer.concat(pieces), { useTArray: true, ...limits }).data;
}

let webpModule: Promise<WebAssembly.Module> | undefined;

async function decodeWebp({ pieces }: EncodedImage): Promise<Uint8Array> {
  const { default: decode, init } = await import("@jsquash/webp/decode.js");
  // Left to itself it would fetch its module, and Node's fetch reads no files.
  const path = createRequire(import.meta.url).resolve("@jsquash/webp/codec/dec/webp_dec.wasm");
  webpModule ??= readFile(path).then(WebAssembly.compile);
  // A new instance each time, since WebAssembly memory never shrinks.
  await init(await webpModule);
  const { data } = await decode(pieces[0].slice().buffer);
  return new Uint8Array(data.buffer, data.byteOffset, data.length);
}
