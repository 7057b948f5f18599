// Copies a cloud's attributes into the order of its levels. Normals, and colours that fit, take one word each, and
// sizes half a word.
import type { Attribute, AttributeName } from "../../core/geometry/attributes.ts";
import { PACKED_BITS, PACKED_SIZE_BIAS, PACKED_SIZE_SHIFT } from "../../core/kernels/scene/constants.ts";

const FIELD_TOP = (1 << PACKED_BITS) - 1;
const FIELD_MIDDLE = FIELD_TOP >> 1;

/** Writes `target` from place `start` up to `end`, with the vertices that `vertices` lists for those places. */
export type Copier = (
  source: Attribute,
  vertices: Uint32Array,
  target: Float32Array | Uint32Array | Uint16Array,
  start: number,
  end: number,
) => void;

const pack = (x: number, y: number, z: number): number =>
  (x + 0.5) | ((y + 0.5) << PACKED_BITS) | ((z + 0.5) << (2 * PACKED_BITS));

export const copyFloats: Copier = ({ data, stride }, vertices, target, start, end) => {
  for (let place = start, to = start * stride; place < end; place++) {
    for (let part = 0, from = vertices[place] * stride; part < stride; part++) target[to++] = data[from++];
  }
};

/** The vertices lie far apart in memory. Without an inner loop, more of their loads are under way at once. */
export const copyTriples: Copier = ({ data }, vertices, target, start, end) => {
  for (let place = start; place < end; place++) {
    const at = vertices[place] * 3;
    target[3 * place] = data[at];
    target[3 * place + 1] = data[at + 1];
    target[3 * place + 2] = data[at + 2];
  }
};

const packColors: Copier = ({ data, stride }, vertices, target, start, end) => {
  for (let place = start; place < end; place++) {
    const at = vertices[place] * stride;
    target[place] = pack(
      FIELD_TOP * Math.sqrt(data[at]),
      FIELD_TOP * Math.sqrt(data[at + 1]),
      FIELD_TOP * Math.sqrt(data[at + 2]),
    );
  }
};

/** Only the direction counts, so the longest component takes the whole range. */
const packNormals: Copier = ({ data }, vertices, target, start, end) => {
  for (let place = start; place < end; place++) {
    const at = vertices[place] * 3;
    const scale = FIELD_MIDDLE / (Math.max(Math.abs(data[at]), Math.abs(data[at + 1]), Math.abs(data[at + 2])) || 1);
    target[place] = pack(
      FIELD_MIDDLE + scale * data[at],
      FIELD_MIDDLE + scale * data[at + 1],
      FIELD_MIDDLE + scale * data[at + 2],
    );
  }
};

const float = new Float32Array(1);
const floatBits = new Int32Array(float.buffer);

/** A size that is not positive becomes 0, which hides its point. */
const packSizes: Copier = ({ data }, vertices, target, start, end) => {
  for (let place = start; place < end; place++) {
    float[0] = data[vertices[place]];
    const steps = Math.round((floatBits[0] - PACKED_SIZE_BIAS) / (1 << PACKED_SIZE_SHIFT));
    target[place] = float[0] > 0 ? Math.min(Math.max(steps, 1), 0xffff) : 0;
  }
};

export function unpackSize(packed: number): number {
  floatBits[0] = packed && (packed << PACKED_SIZE_SHIFT) + PACKED_SIZE_BIAS;
  return float[0];
}

/** Whether those vertices' colours are opaque, and from 0 to 1. */
export function colorsFit({ data, stride }: Attribute, firstVertex: number, endVertex: number): boolean {
  for (let at = firstVertex * stride; at < endVertex * stride; at++) {
    if (data[at] < 0 || data[at] > 1 || (stride === 4 && (at & 3) === 3 && data[at] < 1)) return false;
  }
  return true;
}

export const PACKERS: { readonly [Name in AttributeName]?: Copier } = {
  colors: packColors,
  normals: packNormals,
  sizes: packSizes,
};
