// Image files built byte by byte, each with the pixels it must decode to.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { deflateSync } from "node:zlib";
import { encode as encodeJpeg } from "jpeg-js";

const GREY = 0;
const RGB = 2;
const PALETTE = 3;
const GREY_ALPHA = 4;
const RGBA = 6;
const CHANNELS = { [GREY]: 1, [RGB]: 3, [PALETTE]: 1, [GREY_ALPHA]: 2, [RGBA]: 4 };
const DEPTHS = {
  [GREY]: [1, 2, 4, 8, 16],
  [RGB]: [8, 16],
  [PALETTE]: [1, 2, 4, 8],
  [GREY_ALPHA]: [8, 16],
  [RGBA]: [8, 16],
};
/** The first column and row of each interlaced pass, and its steps. */
const ADAM7 = ["0088", "4088", "0448", "2044", "0224", "1022", "0112"].map((digits) => [...digits].map(Number));

const range = (length) => Array.from({ length }, (_, index) => index);
const uint16 = (value) => [value >> 8, value & 255];
const uint32 = (value) => [...uint16(value >>> 16), ...uint16(value & 0xffff)];

function crc32(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc;
}

export function chunk(type, data = []) {
  const body = [...Buffer.from(type), ...data];
  return Buffer.from([...uint32(data.length), ...body, ...uint32(crc32(body))]);
}

/** `rows` are the bytes to compress: each row after its filter's number. */
export function pngFile({ width, height, depth = 8, type = RGBA, interlaced = false, chunks = [], rows }) {
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    chunk("IHDR", [...uint32(width), ...uint32(height), depth, type, 0, 0, Number(interlaced)]),
    ...chunks,
    chunk("IDAT", deflateSync(Buffer.from(rows))),
    chunk("IEND"),
  ]);
}

/** From rows of `[r, g, b, a]`, top row first. */
export function rgbaPng(pixels, chunks) {
  const rows = pixels.flatMap((row) => [0, ...row.flat()]);
  return pngFile({ width: pixels[0].length, height: pixels.length, rows, chunks });
}

function packRow(samples, depth) {
  const bits = samples.map((sample) => sample.toString(2).padStart(depth, "0")).join("");
  return bits.match(/.{1,8}/g).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2));
}

function pngCase({ width, height, type, depth, interlaced, transparent }) {
  const top = 2 ** depth - 1;
  const toByte = (sample) => Math.round((sample * 255) / top);
  const samplesAt = (x, y) => range(CHANNELS[type]).map((lane) => (x * 4099 + y * 9973 + lane * 20011) & top);
  const palette = range(type === PALETTE ? top + 1 : 0).map((index) => [index, 255 - index, (index * 37) & 255]);
  const key = samplesAt(0, 0);
  const chunks = type === PALETTE ? [chunk("PLTE", palette.flat())] : [];
  if (transparent) chunks.push(chunk("tRNS", type === PALETTE ? [3] : key.flatMap(uint16)));

  const texelAt = (x, y) => {
    const samples = samplesAt(x, y);
    if (type === PALETTE) return [...palette[samples[0]], transparent && samples[0] === 0 ? 3 : 255];
    const bytes = samples.map(toByte);
    const alpha = type >= GREY_ALPHA ? bytes.pop() : transparent && `${samples}` === `${key}` ? 0 : 255;
    return [bytes[0], bytes[1] ?? bytes[0], bytes[2] ?? bytes[0], alpha];
  };
  const rows = (interlaced ? ADAM7 : [[0, 0, 1, 1]]).flatMap(([left, first, across, down]) => {
    const columns = range(width).filter((x) => x % across === left);
    const lines = range(columns.length > 0 ? height : 0).filter((y) => y % down === first);
    const samplesOf = (y) => columns.flatMap((x) => samplesAt(x, y));
    return lines.flatMap((y) => [0, ...packRow(samplesOf(y), depth)]);
  });
  return {
    name: `${width}x${height}, type ${type}, ${depth} bits${interlaced ? ", interlaced" : ""}${transparent ? ", tRNS" : ""}`,
    bytes: pngFile({ width, height, depth, type, interlaced, chunks, rows }),
    width,
    height,
    texels: range(height).flatMap((row) => range(width).flatMap((x) => texelAt(x, height - 1 - row))),
    // Decoders may round 16 bits to 8, or drop the low byte.
    tolerance: depth === 16 ? 1 : 0,
  };
}

/** Every colour type at every depth, plain and interlaced, with and without tRNS. */
const PNG_CASES = Object.keys(DEPTHS)
  .map(Number)
  .flatMap((type) => DEPTHS[type].map((depth) => ({ type, depth })))
  .flatMap((png) => [false, true].map((interlaced) => ({ ...png, interlaced })))
  .flatMap((png) => (png.type < GREY_ALPHA ? [png, { ...png, transparent: true }] : [png]))
  .flatMap((png) => [pngCase({ ...png, width: 11, height: 9 }), pngCase({ ...png, width: 1, height: 1 })]);

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];

/** Clear and faint texels keep their colours only if alpha is never multiplied in. */
const FAINT = [
  [RED, [10, 200, 77, 0], [201, 13, 99, 2]],
  [[90, 91, 92, 128], GREEN, BLUE],
];

function exactCase(name, bytes, pixels, tolerance = 0) {
  return {
    name,
    bytes,
    width: pixels[0].length,
    height: pixels.length,
    texels: pixels.toReversed().flat(2),
    tolerance,
  };
}

function exif(orientation, isLittleEndian) {
  const order = (bytes) => (isLittleEndian ? bytes.reverse() : bytes);
  const entry = (tag, value) => [uint16(tag), uint16(3), uint32(1), uint16(value), [0, 0]].flatMap(order);
  const header = [...Buffer.from(isLittleEndian ? "II" : "MM"), ...[uint16(42), uint32(8), uint16(2)].flatMap(order)];
  return [...header, ...entry(0x0100, 7), ...entry(0x0112, orientation), 0, 0, 0, 0];
}

/** What is shown for each EXIF orientation of an image stored as red, green over blue, white. */
const SHOWN = ["RG/BW", "GR/WB", "WB/GR", "BW/RG", "RB/GW", "BR/WG", "WG/BR", "GW/RB"];

function quarters(letters, width, height) {
  const colors = { R: RED, G: GREEN, B: BLUE, W: WHITE };
  const rows = letters.split("/");
  return range(height).map((y) =>
    range(width).map((x) => colors[rows[Number(y >= height / 2)][Number(x >= width / 2)]]),
  );
}

export function jpegFile(pixels, segments = []) {
  const image = { width: pixels[0].length, height: pixels.length, data: pixels.flat(2) };
  const { data } = encodeJpeg(image, 100);
  return Buffer.from([...data.subarray(0, 2), ...segments, ...data.subarray(2)]);
}

const ORIENTATION_CASES = SHOWN.flatMap((letters, index) => {
  const stored = quarters(SHOWN[0], 32, 16);
  const shown = index < 4 ? quarters(letters, 32, 16) : quarters(letters, 16, 32);
  const tiff = exif(index + 1, index % 2 === 0);
  const segment = [0xff, 0xe1, ...uint16(tiff.length + 8), ...Buffer.from("Exif\0\0"), ...tiff];
  return [
    exactCase(`JPEG in orientation ${index + 1}`, jpegFile(stored, segment), shown, 3),
    exactCase(`PNG in orientation ${index + 1}`, rgbaPng(stored, [chunk("eXIf", tiff)]), shown),
  ];
});

const little = (bytes, ...values) => values.flatMap((value) => range(bytes).map((at) => (value >> (8 * at)) & 255));

/** A 5x2 animation whose two frames are the 3x2 `bitstream`, first on the right and then on the left. */
function animatedWebp(bitstream) {
  const riff = (name, data) => [...Buffer.from(name), ...little(4, data.length), ...data];
  const frame = (halfX) => riff("ANMF", [...little(3, halfX, 0, 2, 1, 100), 0, ...bitstream]);
  const header = [...riff("VP8X", [...little(4, 0x12), ...little(3, 4, 1)]), ...riff("ANIM", little(2, 0, 0, 0))];
  return Buffer.from(riff("RIFF", [...Buffer.from("WEBP"), ...header, ...frame(1), ...frame(0)]));
}

const OPAQUE = [
  [RED, GREEN, WHITE],
  [BLUE, WHITE, RED],
];
const PALETTE_COLORS = [RED, GREEN, BLUE, WHITE];
const Pixel = {
  bgr: ([r, g, b]) => [b, g, r],
  bgra: ([r, g, b, a]) => [b, g, r, a],
  blank: ([r, g, b]) => [b, g, r, 0],
  short: ([r, g, b]) => little(2, ((r >> 3) << 10) | ((g >> 3) << 5) | (b >> 3)),
  index: (color) => [PALETTE_COLORS.indexOf(color)],
};

function tgaCase(name, pixels, write, { type = 2, descriptor = 0 } = {}) {
  const palette = type === 1 ? PALETTE_COLORS.flatMap(Pixel.bgr) : [];
  const paletteHeader = type === 1 ? [...little(2, 0, 4), 24] : [0, 0, 0, 0, 0];
  const rows = descriptor & 0x20 ? pixels : pixels.toReversed();
  const data = rows.flatMap((row) => [...(type === 10 ? [row.length - 1] : []), ...row.flatMap(write)]);
  const shape = [...little(2, 0, 0, pixels[0].length, pixels.length), 8 * write(RED).length, descriptor];
  const bytes = Buffer.from([0, Number(type === 1), type, ...paletteHeader, ...shape, ...palette, ...data]);
  return exactCase(`TGA ${name}`, bytes, pixels);
}

function bmpCase(name, pixels, write, { headerSize = 40, masks = [], isTopFirst = false } = {}) {
  const palette = write === Pixel.index ? PALETTE_COLORS.flatMap(Pixel.blank) : [];
  const rows = (isTopFirst ? pixels : pixels.toReversed()).map((row) => row.flatMap(write));
  const data = rows.flatMap((row) => [...row, ...Array(-row.length & 3).fill(0)]);
  const start = 14 + headerSize + palette.length;
  const header = Buffer.alloc(14 + headerSize);
  header.set([
    ...Buffer.from("BM"),
    ...little(4, start + data.length, 0, start, headerSize, pixels[0].length, (isTopFirst ? -1 : 1) * pixels.length),
    ...little(2, 1, 8 * write(RED).length),
    ...little(4, masks.length > 0 ? 3 : 0, data.length, 0, 0, palette.length / 4, 0, ...masks),
  ]);
  return exactCase(`BMP ${name}`, Buffer.from([...header, ...palette, ...data]), pixels);
}

const BITMAP_CASES = [
  tgaCase("of 24 bits", OPAQUE, Pixel.bgr),
  tgaCase("with alpha, top row first", FAINT, Pixel.bgra, { descriptor: 0x28 }),
  tgaCase("with a blank alpha", OPAQUE, Pixel.blank, { descriptor: 8 }),
  tgaCase("of 16 bits", OPAQUE, (color) => [Pixel.short(color)[0], Pixel.short(color)[1] | 0x80], { descriptor: 1 }),
  tgaCase("in runs", OPAQUE, Pixel.bgr, { type: 10 }),
  tgaCase("with a palette", OPAQUE, Pixel.index, { type: 1 }),
  bmpCase("of 24 bits", OPAQUE, Pixel.bgr),
  bmpCase("of 16 bits, top row first", OPAQUE, Pixel.short, { isTopFirst: true }),
  bmpCase("with a palette", OPAQUE, Pixel.index),
  bmpCase("with a long header and no masks", OPAQUE, Pixel.blank, { headerSize: 124 }),
  bmpCase("with alpha", FAINT, Pixel.bgra, { headerSize: 108, masks: [0xff0000, 0xff00, 0xff, 0xff000000] }),
];

async function webpCases() {
  const { default: encode, init } = await import("@jsquash/webp/encode.js");
  const path = createRequire(import.meta.url).resolve("@jsquash/webp/codec/enc/webp_enc_simd.wasm");
  await init(await WebAssembly.compile(await readFile(path)));
  const webpCase = async (name, pixels, options, tolerance) => {
    const image = { width: pixels[0].length, height: pixels.length, data: new Uint8ClampedArray(pixels.flat(2)) };
    return exactCase(name, Buffer.from(await encode(image, options)), pixels, tolerance);
  };
  const greys = (alpha) => range(20).map((y) => range(17).map(() => [60 + y * 4, 60 + y * 4, 60 + y * 4, alpha]));
  const lossless = await webpCase("lossless WebP", FAINT, { lossless: 1, exact: 1 }, 0);
  const clear = [0, 0, 0, 0];
  const framed = FAINT.map((row) => [clear, clear, ...row]);
  return [
    lossless,
    exactCase("animated WebP", animatedWebp(lossless.bytes.subarray(12)), framed),
    await webpCase("lossy WebP", greys(255), { quality: 100 }, 3),
    await webpCase("lossy WebP with alpha", greys(100), { quality: 100 }, 3),
  ];
}

export const IMAGE_CASES = [
  ...PNG_CASES,
  ...ORIENTATION_CASES,
  ...BITMAP_CASES,
  ...(await webpCases()),
  exactCase("PNG with faint texels", rgbaPng(FAINT), FAINT),
  exactCase("PNG with a gamma of 1", rgbaPng(FAINT, [chunk("gAMA", uint32(100_000))]), FAINT),
  exactCase("PNG with a broken profile", rgbaPng(FAINT, [chunk("iCCP", [65, 0, 0, 1, 2, 3])]), FAINT),
  exactCase("PNG with bytes after its end", Buffer.concat([rgbaPng(FAINT), Buffer.from("junk")]), FAINT),
];

/** The first of each type, cut in its header, in its data and near its end. */
export const CUT_IMAGES = ["PNG in", "JPEG in", "lossy WebP", "TGA with alpha", "BMP of 24"].flatMap((kind) => {
  const { name, bytes } = IMAGE_CASES.find((each) => each.name.startsWith(kind));
  const lengths = [20, bytes.length >> 1, bytes.length - 12];
  return lengths.map((length) => ({ name: `${name}, cut at ${length}`, bytes: bytes.subarray(0, length) }));
});

/** The largest difference between a texture's bytes and a case's. */
export function worstError(data, texels) {
  return Math.max(...texels.map((texel, index) => Math.abs(texel - data[index])));
}
