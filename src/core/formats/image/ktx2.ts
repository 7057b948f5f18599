// The container of KTX 2.0: a header, an index of mip levels, a descriptor of the texels' format, and keys with values.
import { type EncodedImage, hasText, pieceOf, viewOf } from "./encoded-image.ts";

const Header = {
  vkFormat: 12,
  width: 20,
  height: 24,
  depth: 28,
  layers: 32,
  faces: 36,
  scheme: 44,
  descriptor: 48,
  keys: 56,
};
/** The first entry in the index of levels, which is the largest. */
const Level = { offset: 80, length: 88, unpackedLength: 96 };
const Descriptor = { model: 12, transfer: 14, flags: 15, sampleBytes: 16, channel: 3, firstChannel: 31 };
const [LINEAR_TRANSFER, PREMULTIPLIED_FLAG, FLOAT_FLAG] = [1, 1, 0x80];
const ColorModel = { etc1s: 163, uastc: 166 };
/** BC6H, and the two kinds of UASTC HDR. */
const HIGH_RANGE_MODELS = [133, 167, 168];
/** BC, ETC, ASTC and PVRTC are numbered from here. */
const FIRST_BLOCK_MODEL = 128;
/** The channel of an ETC1S file's second slice, and of a UASTC block, that means green is kept in alpha. */
const GreenInAlpha = { [ColorModel.etc1s]: 4, [ColorModel.uastc]: 5 };
/** The channels of each plain format, by Vulkan's numbers for its UNORM and its SRGB form. */
const PLAIN_FORMATS = { r: [9, 15], rg: [16, 22], rgb: [23, 29], bgr: [30, 36], rgba: [37, 43], bgra: [44, 50] };
/** `KTXorientation` says which way x and y run, and EXIF gives each pair a number. */
const ORIENTATIONS = ["rd", "ld", "lu", "ru"];
/** UASTC has blocks of 4x4 texels. */
const BLOCK_BYTES = 16;
const MAX_KEYS = 256;

export const Scheme = { none: 0, basisLz: 1, zstandard: 2, zlib: 3 };

export interface Ktx2 extends EncodedImage {
  /** A letter for each byte of a plain texel. Basis Universal's data has none. */
  channels: string | undefined;
  scheme: number;
  /** The largest mip level, as it is stored. */
  level: Uint8Array;
  hasGreenInAlpha: boolean;
  isPremultiplied: boolean;
  /** Where red, green, blue and alpha each come from: one of `r`, `g`, `b`, `a`, `0` and `1`. */
  swizzle: string;
}

export function isKtx2(bytes: Uint8Array): boolean {
  return bytes[0] === 0xab && hasText(bytes, 1, "KTX ");
}

export function readKtx2(bytes: Uint8Array): Ktx2 {
  if (hasText(bytes, 5, "11")) throw new Error("it is KTX 1, and only KTX2 is supported");
  const view = viewOf(bytes);
  const uint32 = (offset: number) => view.getUint32(offset, true);
  const uint64 = (offset: number) => Number(view.getBigUint64(offset, true));
  const section = (offset: number) => pieceOf(bytes, uint32(offset), uint32(offset + 4));
  if (uint32(Header.faces) > 1)
    throw new Error("it is a cube map, which is not supported. An environment is one equirectangular picture");
  if (uint32(Header.depth) > 1) throw new Error("it is a 3D texture, which is not supported");
  if (uint32(Header.layers) > 1) throw new Error("it is an array of textures, which is not supported");

  const [vkFormat, scheme, descriptor] = [uint32(Header.vkFormat), uint32(Header.scheme), section(Header.descriptor)];
  const model = descriptor[Descriptor.model];
  const channels = Object.entries(PLAIN_FORMATS).find(([, formats]) => formats.includes(vkFormat))?.[0];
  const isBasis = vkFormat === 0 && model in GreenInAlpha;
  if (!channels && !isBasis) {
    const format = vkFormat === 0 ? `colour model ${model}` : `vkFormat ${vkFormat}`;
    const isHighRange = HIGH_RANGE_MODELS.includes(model) || descriptor[Descriptor.firstChannel] & FLOAT_FLAG;
    if (isHighRange) throw new Error(`it has high-range texels (${format}), which are read only from .hdr and .exr`);
    const kind = model >= FIRST_BLOCK_MODEL ? `a GPU's own compression (${format})` : format;
    throw new Error(`it has ${kind}, and only ETC1S, UASTC and plain bytes are supported`);
  }
  if (scheme > Scheme.zlib) throw new Error(`its supercompression scheme, ${scheme}, is not supported`);
  const [width, height] = [uint32(Header.width), uint32(Header.height) || 1];
  // The decoders allocate what the level claims, and only the width and the height are held to the limits.
  const needed = channels
    ? width * height * channels.length
    : Math.ceil(width / 4) * Math.ceil(height / 4) * BLOCK_BYTES;
  const claimed = uint64(scheme === Scheme.none ? Level.length : Level.unpackedLength);
  if (claimed !== needed && !(isBasis && scheme === Scheme.basisLz)) {
    throw new Error(`it has ${claimed} bytes of texels, where ${width}x${height} take ${needed}`);
  }
  const lastChannel = descriptor.at(Descriptor.channel - Descriptor.sampleBytes) ?? 0;
  const keys = readKeys(section(Header.keys));
  return {
    type: "ktx2",
    width,
    height,
    orientation: 1 + ORIENTATIONS.indexOf(keys.get("KTXorientation") ?? "rd"),
    isLinear: descriptor[Descriptor.transfer] === LINEAR_TRANSFER,
    pieces: [bytes],
    channels,
    scheme,
    level: pieceOf(bytes, uint64(Level.offset), uint64(Level.length)),
    hasGreenInAlpha: isBasis && (lastChannel & 0xf) === GreenInAlpha[model],
    isPremultiplied: (descriptor[Descriptor.flags] & PREMULTIPLIED_FLAG) !== 0,
    swizzle: /^[rgba01]{4}$/.exec(keys.get("KTXswizzle") ?? "")?.[0] ?? "rgba",
  };
}

/** Each is a length, and then a key and a value that both end with a zero, padded to four bytes. */
function readKeys(bytes: Uint8Array): Map<string, string> {
  const keys = new Map<string, string>();
  for (let offset = 0, count = 0; offset + 4 < bytes.length && count < MAX_KEYS; count++) {
    const length = viewOf(bytes).getUint32(offset, true);
    const start = bytes.subarray(offset + 4, offset + 4 + Math.min(length, 64));
    const [key, value] = String.fromCharCode(...start).split("\0");
    keys.set(key, value);
    offset += 4 + 4 * Math.ceil(length / 4);
  }
  return keys;
}
