// What the readers of image containers share. Reading past the end of a file throws a RangeError.

export interface Rectangle {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface EncodedImage {
  type: "png" | "jpeg" | "webp" | "tga" | "bmp" | "ktx2";
  width: number;
  height: number;
  /** As EXIF numbers them. It is no longer in the pieces, so no decoder applies it. */
  orientation: number;
  isCmyk?: boolean;
  /** Whether the file says that its bytes are not sRGB. */
  isLinear?: boolean;
  /** If the pieces hold the first frame of an animation: its place in the image, the rest of which is clear. */
  frame?: Rectangle;
  /** The file to decode, when joined. */
  pieces: Uint8Array[];
}

export const UPRIGHT = 1;

export function hasText(bytes: Uint8Array, offset: number, text: string): boolean {
  return [...text].every((character, place) => bytes[offset + place] === character.charCodeAt(0));
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

export function pieceOf(bytes: Uint8Array, start: number, length: number): Uint8Array {
  if (start + length > bytes.length) throw new RangeError();
  return bytes.subarray(start, start + length);
}
