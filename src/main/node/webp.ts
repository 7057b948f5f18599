// WebP files (RFC 9649), still or animated. libwebp encodes each frame, and the container is written here.
import { type FileOptions, type PictureFormat, SEAL_BYTES, sealOf } from "./picture-format.ts";
import { runEncoder } from "./run-encoder.ts";

const [FIRST_CHUNK, CHUNK_HEADER_BYTES] = [12, 8];
const Flag = { animation: 0x02, alpha: 0x10 };
/** In the header of lossless data. */
const Lossless = { flags: CHUNK_HEADER_BYTES + 4, alpha: 0x10 };
/** A frame replaces the one before it, so transparent pixels leave no trail. */
const NO_BLENDING = 2;
/** A clear background, and a loop that never ends. */
const ANIMATION = Buffer.alloc(6);

/** The encoder has no defaults. These are libwebp's, with the sharper colours that edges in a render need. */
const SETTINGS = {
  method: 4,
  sns_strength: 50,
  filter_strength: 60,
  filter_type: 1,
  segments: 4,
  pass: 1,
  alpha_compression: 1,
  alpha_filtering: 1,
  alpha_quality: 100,
  near_lossless: 100,
  use_sharp_yuv: 1,
  ...Object.fromEntries(
    `target_size target_PSNR filter_sharpness partitions show_compressed preprocessing autofilter partition_limit
    lossless exact image_hint emulate_jpeg_size thread_level low_memory use_delta_palette`
      .split(/\s+/)
      .map((name) => [name, 0]),
  ),
};
/** Without loss, `quality` is the effort. */
const LOSSLESS = { lossless: 1, quality: 25, method: 2 };

function uint24s(...values: number[]): Buffer {
  const bytes = Buffer.alloc(3 * values.length);
  for (const [index, value] of values.entries()) bytes.writeUIntLE(value, 3 * index, 3);
  return bytes;
}

function chunk(name: string, parts: Uint8Array[]): Buffer<ArrayBuffer> {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const header = Buffer.alloc(CHUNK_HEADER_BYTES, name);
  header.writeUInt32LE(length, name.length);
  return Buffer.concat([header, ...parts, Buffer.alloc(length % 2)]);
}

const nameAt = (bytes: Buffer, offset: number): string => bytes.toString("latin1", offset, offset + 4);

/** The chunks that hold its picture. */
function bitstreamOf(file: Buffer): Buffer {
  const headerBytes =
    nameAt(file, FIRST_CHUNK) === "VP8X" ? CHUNK_HEADER_BYTES + file.readUInt32LE(FIRST_CHUNK + 4) : 0;
  return file.subarray(FIRST_CHUNK + headerBytes);
}

function hasAlpha(bitstream: Buffer): boolean {
  const name = nameAt(bitstream, 0);
  return name === "ALPH" || (name === "VP8L" && (bitstream[Lossless.flags] & Lossless.alpha) !== 0);
}

/** Durations are whole milliseconds, so each is rounded to keep the total right. */
function animationOf(frames: Buffer[], { width, height, fps }: FileOptions): Buffer[] {
  const startOf = (index: number): number => Math.round((1000 * index) / fps);
  const framed = frames.map((bitstream, index) => {
    const place = uint24s(0, 0, width - 1, height - 1, startOf(index + 1) - startOf(index));
    return chunk("ANMF", [place, Uint8Array.of(NO_BLENDING), bitstream]);
  });
  return [chunk("ANIM", [ANIMATION]), ...framed];
}

export const WEBP: PictureFormat = {
  extensions: [".webp"],
  bytesPerPixel: 32,
  async compress(pixels, { quality }, signal) {
    const settings = { ...SETTINGS, ...(quality === 100 ? LOSSLESS : { quality }) };
    return bitstreamOf(
      await runEncoder(await import("../../core/generated/webp-encoder.ts"), pixels, settings, signal),
    );
  },
  join(frames, options) {
    const flags = (frames.some(hasAlpha) ? Flag.alpha : 0) | (frames.length > 1 ? Flag.animation : 0);
    const header = chunk("VP8X", [Uint8Array.of(flags, 0, 0, 0), uint24s(options.width - 1, options.height - 1)]);
    const body = Buffer.concat([header, ...(frames.length > 1 ? animationOf(frames, options) : frames)]);
    return chunk("RIFF", [Buffer.from("WEBP"), body, chunk("raST", [sealOf(body)])]);
  },
  isMarked: (file) =>
    file.subarray(-SEAL_BYTES).equals(sealOf(file.subarray(FIRST_CHUNK, -CHUNK_HEADER_BYTES - SEAL_BYTES))),
};
