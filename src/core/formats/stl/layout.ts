// A binary STL file: any text, a count, and a record for each triangle.

export const HEADER_BYTES = 80;
export const FIRST_FACET = HEADER_BYTES + 4;
/** A normal and three corners, as floats, and two bytes that some programs keep a colour in. */
export const Facet = { corners: 12, color: 48, size: 50 };

export function claimedTriangles(bytes: Uint8Array): number {
  return new DataView(bytes.buffer, bytes.byteOffset).getUint32(HEADER_BYTES, true);
}

/** Only its size identifies a binary file, since many start with "solid" as text does. */
export function fitsBinaryStl(bytes: Uint8Array): boolean {
  return bytes.length > FIRST_FACET && bytes.length === FIRST_FACET + claimedTriangles(bytes) * Facet.size;
}

/** More than any real file has, and less than any four characters of text read as a count. */
const MOST_TRIANGLES = 1 << 27;

/** Only a guess, for a message: a binary file that has lost its end has no other mark. */
export function mayBeCutBinaryStl(bytes: Uint8Array): boolean {
  const count = bytes.length > FIRST_FACET ? claimedTriangles(bytes) : 0;
  return count > 0 && count < MOST_TRIANGLES && bytes.length < FIRST_FACET + count * Facet.size;
}

/** Whole records, but more of them than the header says. */
export function isUndercountedBinaryStl(bytes: Uint8Array): boolean {
  const records = (bytes.length - FIRST_FACET) / Facet.size;
  return records > 0 && Number.isInteger(records) && claimedTriangles(bytes) > 0 && claimedTriangles(bytes) < records;
}
