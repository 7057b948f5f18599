// The texels of a KTX2 file. Only its largest level is read: the engine makes its own mipmaps.
import { inflateInto } from "../inflate.ts";
import { readKtx2, Scheme } from "./ktx2.ts";

export async function decodeKtx2(bytes: Uint8Array): Promise<Uint8Array> {
  const { width, height, channels, scheme, level, hasGreenInAlpha, isPremultiplied, swizzle } = readKtx2(bytes);
  let texels: Uint8Array;
  if (channels) {
    const plain = await unpack(level, scheme, width * height * channels.length);
    texels = channels === "rgba" ? plain : pick(plain, channels, "rgba");
  } else {
    texels = await (await import("./basis.ts")).transcode(bytes);
    if (hasGreenInAlpha) texels = pick(texels, "r--g", "rgba");
  }
  if (swizzle !== "rgba") texels = pick(texels, "rgba", swizzle);
  if (isPremultiplied) divideByAlpha(texels);
  return texels;
}

async function unpack(level: Uint8Array, scheme: number, size: number): Promise<Uint8Array> {
  if (scheme === Scheme.none) return level.slice();
  if (scheme === Scheme.zstandard) return (await import("./zstandard.ts")).decompress(level, size);
  const zlibHeaderBytes = 2;
  const plain = new Uint8Array(size);
  Array.from(inflateInto(plain, level.subarray(zlibHeaderBytes)));
  return plain;
}

/** Texels of the four `wanted` channels. As on a GPU, a colour that is not `stored` is 0, and such an alpha is 1. */
function pick(texels: Uint8Array, stored: string, wanted: string): Uint8Array {
  const picked = new Uint8Array((4 * texels.length) / stored.length);
  for (const [channel, letter] of [...wanted].entries()) {
    const place = stored.indexOf(letter);
    const constant = letter === "a" || letter === "1" ? 255 : 0;
    for (let to = channel, from = place; to < picked.length; to += 4, from += stored.length) {
      picked[to] = place < 0 ? constant : texels[from];
    }
  }
  return picked;
}

function divideByAlpha(texels: Uint8Array): void {
  const clamped = new Uint8ClampedArray(texels.buffer, texels.byteOffset, texels.length);
  for (let at = 0; at < texels.length; at += 4) {
    const scale = 255 / (texels[at + 3] || 255);
    for (let channel = at; channel < at + 3; channel++) clamped[channel] *= scale;
  }
}
