import { deflateSync } from "node:zlib";
import { createDefaultContainer, write } from "ktx-parse";
import { encodeToKTX2 } from "ktx2-encoder";

const { log } = console;

/** A frame of one stored block. */
function zstandardOf(bytes) {
  const header = Buffer.of(0x28, 0xb5, 0x2f, 0xfd, 0x20, bytes.length, 0, 0, 0);
  header.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([header, bytes]);
}

/** Texels of bytes, top row first. The default is two by two of RGBA in sRGB. */
export function plainKtx2(texels, { scheme = 0, descriptor = {}, ...fields } = {}) {
  const bytes = Buffer.from(texels);
  const levelData = { 0: () => bytes, 2: zstandardOf, 3: deflateSync }[scheme](bytes);
  const container = createDefaultContainer();
  Object.assign(
    container.dataFormatDescriptor[0],
    { transferFunction: 2, bytesPlane: [4, 0, 0, 0, 0, 0, 0, 0] },
    descriptor,
  );
  const levels = [{ levelData, uncompressedByteLength: bytes.length }];
  const usual = { vkFormat: 43, pixelWidth: 2, pixelHeight: 2, levelCount: 1, supercompressionScheme: scheme };
  return Buffer.from(write({ ...container, ...usual, levels, ...fields }));
}

/** Blocks of 4x4 texels, top row first, of which the last is half clear. The right column of blocks is cut to 3. */
export const BLOCKS = {
  width: 7,
  height: 8,
  colors: [
    [200, 40, 40, 255],
    [40, 200, 40, 255],
    [40, 40, 200, 255],
    [200, 200, 200, 128],
  ],
};

/** Through Binomial's own encoder. */
export async function basisKtx2(options) {
  const { width, height, colors } = BLOCKS;
  const texels = Array.from(
    { length: width * height },
    (_, at) => colors[((at % width) >> 2) + 2 * Math.floor(at / width / 4)],
  );
  const imageDecoder = async () => ({ width, height, data: Uint8Array.from(texels.flat()) });
  const usual = { isKTX2File: true, generateMipmap: true, isSetKTX2SRGBTransferFunc: true, imageDecoder };
  // The encoder reports every slice.
  console.log = () => {};
  const encoding = encodeToKTX2(Uint8Array.of(0), { ...usual, ...options });
  return Buffer.from(await encoding.finally(() => Object.assign(console, { log })));
}
