import { crc32, inflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { expect } from "vitest";

export const decode = (png) => PNG.sync.read(Buffer.from(png));

/** The edges of all that is at least half opaque, as shares of the picture from its top left, and its area. */
export function silhouette({ width, height, data }) {
  const box = { left: 1, right: 0, top: 1, bottom: 0, area: 0 };
  for (let pixel = 0; pixel < width * height; pixel++) {
    if (data[4 * pixel + 3] < 128) continue;
    const [x, y] = [pixel % width, Math.floor(pixel / width)];
    box.left = Math.min(box.left, x / width);
    box.right = Math.max(box.right, (x + 1) / width);
    box.top = Math.min(box.top, y / height);
    box.bottom = Math.max(box.bottom, (y + 1) / height);
    box.area += 1 / (width * height);
  }
  return box;
}

export function meanDifference(left, right) {
  return left.data.reduce((sum, value, index) => sum + Math.abs(value - right.data[index]), 0) / left.data.length;
}

function chunksOf(png) {
  const bytes = Buffer.from(png);
  const chunks = [];
  for (let at = 8; at < bytes.length; at += 12 + bytes.readUInt32BE(at)) {
    const end = at + 8 + bytes.readUInt32BE(at);
    expect(bytes.readUInt32BE(end)).toBe(crc32(bytes.subarray(at + 4, end)));
    chunks.push({ type: bytes.toString("latin1", at + 4, at + 8), data: bytes.subarray(at + 8, end) });
  }
  return chunks;
}

/** Reads an APNG whose rows have the Up filter, and holds its chunks to the order of the specification. */
export function decodeAnimation(png) {
  const chunks = chunksOf(png);
  const ofType = (...types) => chunks.filter(({ type }) => types.includes(type)).map(({ data }) => data);
  const [width, height] = [0, 4].map((at) => chunks[0].data.readUInt32BE(at));
  const count = ofType("acTL")[0].readUInt32BE(0);
  expect(chunks.map(({ type }) => type).join()).toBe(`IHDR,raST,acTL,fcTL,IDAT,${"fcTL,fdAT,".repeat(count - 1)}IEND`);
  const sequence = ofType("fcTL", "fdAT").map((data) => data.readUInt32BE(0));
  expect(sequence).toEqual([...sequence.keys()]);
  const frames = ofType("IDAT", "fdAT").map((packed, index) => {
    const rows = inflateSync(packed.subarray(index === 0 ? 0 : 4));
    const data = new Uint8Array(4 * width * height);
    for (const at of data.keys()) data[at] = rows[at + 1 + Math.floor(at / (4 * width))] + (data[at - 4 * width] ?? 0);
    return { width, height, data };
  });
  const [control] = ofType("fcTL");
  return { frames, fps: control.readUInt16BE(22) / control.readUInt16BE(20) };
}
