// OBJ has no standard for vertex colours. They follow a position, or come in `vc` statements or ZBrush's comments.
import { LINEAR_FROM_BYTE, linearFromSrgb } from "../../math/srgb.ts";
import { NumberList } from "../number-list.ts";

/** Mask, red, green and blue, as two hexadecimal digits each. */
const POLYPAINT_DIGITS = 8;

export class VertexColors {
  /** Red, green and blue as written, for each position up to the last that has them; NaN for those that have none. */
  readonly #written = new NumberList<Float32Array>(Float32Array);

  set(vertex: number, red: number, green: number, blue: number): void {
    const written = this.#written;
    while (written.length < 3 * (vertex + 1)) written.push3(NaN, NaN, NaN);
    if (Number.isNaN(red + green + blue)) return;
    written.data[3 * vertex] = red;
    written.data[3 * vertex + 1] = green;
    written.data[3 * vertex + 2] = blue;
  }

  /** For the first vertex after those that have a colour. */
  append(red: number, green: number, blue: number): void {
    this.set(this.#written.length / 3, red, green, blue);
  }

  /** What follows `#MRGB`: the colours of the next vertices from `firstVertex` on. */
  appendPolypaint(line: Uint8Array, firstVertex: number): void {
    const digits = new TextDecoder().decode(line.slice()).trim();
    if (firstVertex > this.#written.length / 3) this.set(firstVertex - 1, NaN, NaN, NaN);
    for (let at = 0; at + POLYPAINT_DIGITS <= digits.length; at += POLYPAINT_DIGITS) {
      const channel = (index: number) => Number(`0x${digits.slice(at + 2 * index, at + 2 * index + 2)}`) / 255;
      this.append(channel(1), channel(2), channel(3));
    }
  }

  /** Colours are sRGB, from 0 to 1 or, in some scanners' files, to 255. Vertices without one are white. */
  toLinear(vertexCount: number): Float32Array | undefined {
    const written = this.#written.view().subarray(0, 3 * vertexCount);
    if (written.every(Number.isNaN)) return undefined;
    const areBytes = written.some((value) => value >= 2);
    const linear = new Float32Array(3 * vertexCount).fill(1);
    for (let at = 0; at < written.length; at++) {
      const value = Math.max(0, Math.min(written[at], areBytes ? 255 : 1));
      if (!Number.isNaN(value)) linear[at] = areBytes ? LINEAR_FROM_BYTE[Math.round(value)] : linearFromSrgb(value);
    }
    return linear;
  }
}
