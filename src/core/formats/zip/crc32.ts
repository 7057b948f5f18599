const POLYNOMIAL = 0xedb88320;

/** Row n of 256 is the remainder of a byte that n zero bytes follow, which lets a step take four bytes. */
const TABLE = new Int32Array(4 * 256);
for (let at = 0; at < TABLE.length; at++) {
  let remainder = at < 256 ? at : TABLE[at - 256];
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? POLYNOMIAL : 0);
  TABLE[at] = remainder;
}

/** Goes on from the `former` checksum of the bytes before these. */
export function crc32(bytes: Uint8Array, former: number): number {
  let crc = ~former;
  let at = 0;
  for (; at + 4 <= bytes.length; at += 4) {
    crc =
      TABLE[768 + ((crc ^ bytes[at]) & 0xff)] ^
      TABLE[512 + (((crc >>> 8) ^ bytes[at + 1]) & 0xff)] ^
      TABLE[256 + (((crc >>> 16) ^ bytes[at + 2]) & 0xff)] ^
      TABLE[(crc >>> 24) ^ bytes[at + 3]];
  }
  for (; at < bytes.length; at++) crc = (crc >>> 8) ^ TABLE[(crc ^ bytes[at]) & 0xff];
  return ~crc >>> 0;
}
