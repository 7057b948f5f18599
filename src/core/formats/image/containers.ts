// Reads the containers of image files: enough to know their size before anything is allocated, and to take out the
// metadata that each decoder would treat in its own way.
import { readBmp } from "./bmp.ts";
import { type EncodedImage, hasText, pieceOf, UPRIGHT, viewOf } from "./encoded-image.ts";
import { isKtx2, readKtx2 } from "./ktx2.ts";
import { looksLikeTga, readTga } from "./tga.ts";
import { readWebp } from "./webp.ts";

/** Gives nothing for a file of another type. */
export function readContainer(bytes: Uint8Array): EncodedImage | undefined {
  // 0x89 is not in the string: minifiers write such characters raw, and a page without a charset misreads them.
  if (bytes[0] === 0x89 && hasText(bytes, 1, "PNG")) return readPng(bytes);
  if (bytes[0] === 0xff && bytes[1] === 0xd8 && bytes[2] === 0xff) return readJpeg(bytes);
  if (hasText(bytes, 0, "RIFF") && hasText(bytes, 8, "WEBP")) return readWebp(bytes);
  if (isKtx2(bytes)) return readKtx2(bytes);
  if (hasText(bytes, 0, "BM") && bytes.subarray(0, 18).includes(0)) return readBmp(bytes);
  return looksLikeTga(bytes) ? readTga(bytes) : undefined;
}

/** After the signature come chunks: a length, a type, the data and a checksum. The first has the size. */
function readPng(bytes: Uint8Array): EncodedImage {
  const [headerEnd, framing] = [33, 12];
  const view = viewOf(bytes);
  const pieces = [pieceOf(bytes, 0, headerEnd)];
  let orientation = UPRIGHT;
  for (let offset = headerEnd, hasEnded = false; !hasEnded; ) {
    const chunk = pieceOf(bytes, offset, view.getUint32(offset) + framing);
    const type = String.fromCharCode(...chunk.subarray(4, 8));
    if (type === "eXIf") orientation = exifOrientation(chunk.subarray(8));
    if (["PLTE", "tRNS", "IDAT", "IEND"].includes(type)) pieces.push(chunk);
    hasEnded = type === "IEND";
    offset += chunk.length;
  }
  return { type: "png", width: view.getUint32(16), height: view.getUint32(20), orientation, pieces };
}

const Marker = { prefix: 0xff, exif: 0xe1, scan: 0xda };
/** Baseline, extended and progressive. */
const FRAME_MARKERS = [0xc0, 0xc1, 0xc2];

/** Up to the first scan come segments: a marker, a length and the data. */
function readJpeg(bytes: Uint8Array): EncodedImage {
  const view = viewOf(bytes);
  const image: EncodedImage = {
    type: "jpeg",
    width: 0,
    height: 0,
    orientation: UPRIGHT,
    pieces: [bytes.subarray(0, 2)],
  };
  let offset = 2;
  for (;;) {
    // Padding is allowed before a marker, and stray bytes are common.
    while (view.getUint8(offset) !== Marker.prefix || view.getUint8(offset + 1) % Marker.prefix === 0) offset++;
    const marker = bytes[offset + 1];
    if (marker === Marker.scan) break;
    const segment = pieceOf(bytes, offset, view.getUint16(offset + 2) + 2);
    if (FRAME_MARKERS.includes(marker)) {
      [image.height, image.width] = [view.getUint16(offset + 5), view.getUint16(offset + 7)];
      image.isCmyk = view.getUint8(offset + 9) === 4;
    }
    if (marker !== Marker.exif) image.pieces.push(segment);
    else if (hasText(segment, 4, "Exif\0")) image.orientation = exifOrientation(segment.subarray(10));
    offset += segment.length;
  }
  if (image.width === 0) throw new Error("only baseline and progressive JPEGs are supported");
  // Each block of 8x8 takes at least a bit, so a few bytes cannot have a decoder set aside gigabytes.
  pieceOf(bytes, offset, (image.width * image.height) / 64 / 8);
  image.pieces.push(bytes.subarray(offset));
  return image;
}

/** EXIF data is a TIFF file: a byte order, and a directory of tagged entries. Damaged data counts as upright. */
function exifOrientation(tiff: Uint8Array): number {
  const [orientationTag, entryBytes] = [0x0112, 12];
  if (tiff.length < 8) return UPRIGHT;
  const view = viewOf(tiff);
  const isLittleEndian = hasText(tiff, 0, "II");
  const directory = view.getUint32(4, isLittleEndian);
  for (let entry = directory + 2, index = 0; entry + entryBytes <= tiff.length; entry += entryBytes, index++) {
    if (index === view.getUint16(directory, isLittleEndian)) break;
    if (view.getUint16(entry, isLittleEndian) === orientationTag) return view.getUint16(entry + 8, isLittleEndian);
  }
  return UPRIGHT;
}
