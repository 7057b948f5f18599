// What a user's effect sees of the picture.
import type { EffectPass, ScriptSettings } from "../generated/pass-records.ts";
import { SUBPIXELS } from "../kernels/raster/constants.ts";
import { ENCODING_STEPS, TEXEL_ONE } from "../kernels/support/constants.ts";

type Triple = [x: number, y: number, z: number];

/**
 * The pixel that an effect is called for. Offsets are in pixels, to the right and down, and 0 by default. They are rounded, and beyond the
 * picture its edge repeats. Colours are linear, from 0 to 1, with straight alpha.
 */
export interface EffectPixel {
  /** From the top left. */
  readonly x: number;
  readonly y: number;
  /** Of the picture. */
  readonly width: number;
  readonly height: number;
  /** These start as the pixel's colour. Write them to change it. */
  red: number;
  green: number;
  blue: number;
  alpha: number;
  /** As it was before this effect. */
  colorAt(dx?: number, dy?: number): [red: number, green: number, blue: number, alpha: number];
  /** The distance along the camera's forward direction, or `Infinity` where nothing wrote depth. */
  depthAt(dx?: number, dy?: number): number;
  /** In the world, or `null` where nothing wrote depth. */
  positionAt(dx?: number, dy?: number): Triple | null;
  /** The unit normal in the world of the face that is seen, on the camera's side; or `null`. It comes from depth. */
  normalAt(dx?: number, dy?: number): Triple | null;
  /** The `id` of the node that `pick` would give, or 0. */
  idAt(dx?: number, dy?: number): number;
  /** Its instance, which is 0 if it has none. */
  instanceAt(dx?: number, dy?: number): number;
}

/** @internal How to undo the projection. Both take (x, y, reversed depth, 1) of a sample, in subpixels. */
export interface Unprojection {
  /** Column-major. */
  worldFromScreen: number[];
  /** The row that gives view depth, before the division by w. */
  depthFromScreen: number[];
}

const LIGHT_PER_UNIT = 1 / TEXEL_ONE;

function clamp(value: number, last: number): number {
  return value > 0 ? Math.min(value, last) : 0;
}

/** @internal A cursor over a pass's pictures. */
export class PixelCursor implements EffectPixel {
  x = 0;
  y = 0;
  readonly width: number;
  readonly height: number;
  // Fields that start as fractions stay unboxed.
  red = 0.5;
  green = 0.5;
  blue = 0.5;
  alpha = 0.5;
  readonly #source: Int32Array;
  readonly #target: Int32Array;
  readonly #decoding: Uint16Array;
  readonly #encoding: Uint8Array;
  readonly #depths: Float32Array;
  readonly #objects: Int32Array;
  readonly #samples: number;
  readonly #worldFromScreen: Float64Array;
  readonly #depthFromScreen: Float64Array;

  constructor(
    buffer: ArrayBufferLike,
    pass: EffectPass,
    { depths, objects, samples }: ScriptSettings,
    view: Unprojection,
  ) {
    const count = pass.width * pass.height;
    this.width = pass.width;
    this.height = pass.height;
    this.#source = new Int32Array(buffer, pass.source, count);
    this.#target = new Int32Array(buffer, pass.target, count);
    this.#decoding = new Uint16Array(buffer, pass.decodingTable, 256);
    this.#encoding = new Uint8Array(buffer, pass.encodingTable, ENCODING_STEPS);
    this.#depths = new Float32Array(buffer, depths, count * samples * samples);
    this.#objects = new Int32Array(buffer, objects, 2 * count * samples * samples);
    this.#samples = samples;
    this.#worldFromScreen = Float64Array.from(view.worldFromScreen);
    this.#depthFromScreen = Float64Array.from(view.depthFromScreen);
  }

  /** Reads a pixel of the source. */
  enter(x: number, y: number): void {
    const pixel = this.#source[y * this.width + x];
    this.x = x;
    this.y = y;
    this.red = this.#decode(pixel);
    this.green = this.#decode(pixel >> 8);
    this.blue = this.#decode(pixel >> 16);
    this.alpha = (pixel >>> 24) / 255;
  }

  /** Writes a pixel of the target. */
  leave(x: number, y: number): void {
    const color = this.#encode(this.red) | (this.#encode(this.green) << 8) | (this.#encode(this.blue) << 16);
    this.#target[y * this.width + x] = color | ((clamp(this.alpha, 1) * 255 + 0.5) << 24);
  }

  colorAt(dx = 0, dy = 0): [number, number, number, number] {
    const pixel = this.#source[this.#rowAt(dy) * this.width + this.#columnAt(dx)];
    return [this.#decode(pixel), this.#decode(pixel >> 8), this.#decode(pixel >> 16), (pixel >>> 24) / 255];
  }

  depthAt(dx = 0, dy = 0): number {
    const column = this.#columnAt(dx) * this.#samples;
    const row = this.#rowAt(dy) * this.#samples;
    const depth = this.#sampleAt(column, row);
    if (depth === 0) return Infinity;
    return dot(this.#depthFromScreen, 0, 1, column, row, depth) / dot(this.#worldFromScreen, 3, 4, column, row, depth);
  }

  positionAt(dx = 0, dy = 0): Triple | null {
    const column = this.#columnAt(dx) * this.#samples;
    const row = this.#rowAt(dy) * this.#samples;
    const depth = this.#sampleAt(column, row);
    return depth === 0 ? null : this.#unproject(column, row, depth);
  }

  normalAt(dx = 0, dy = 0): Triple | null {
    const column = this.#columnAt(dx) * this.#samples;
    const row = this.#rowAt(dy) * this.#samples;
    const depth = this.#sampleAt(column, row);
    if (depth === 0) return null;
    const here = this.#unproject(column, row, depth);
    const right = this.#unproject(column + 1, row, depth + this.#slope(column, row, 1, 0));
    const below = this.#unproject(column, row + 1, depth + this.#slope(column, row, 0, 1));
    const [ax, ay, az] = [below[0] - here[0], below[1] - here[1], below[2] - here[2]];
    const [bx, by, bz] = [right[0] - here[0], right[1] - here[1], right[2] - here[2]];
    const [x, y, z] = [ay * bz - az * by, az * bx - ax * bz, ax * by - ay * bx];
    const scale = 1 / Math.sqrt(x * x + y * y + z * z);
    return [x * scale, y * scale, z * scale];
  }

  idAt(dx = 0, dy = 0): number {
    return this.#objects[this.#objectAt(dx, dy)];
  }

  instanceAt(dx = 0, dy = 0): number {
    return this.#objects[this.#objectAt(dx, dy) + 1];
  }

  #objectAt(dx: number, dy: number): number {
    return 2 * this.#samples * (this.#rowAt(dy) * this.#samples * this.width + this.#columnAt(dx));
  }

  /**
   * How depth changes for a step. Over a face it is linear on the screen, so of the two sides, the one whose next two
   * samples are more nearly in line with this one is on the same face.
   */
  #slope(column: number, row: number, across: number, down: number): number {
    const depth = this.#sampleAt(column, row);
    const before = this.#sampleAt(column - across, row - down);
    const after = this.#sampleAt(column + across, row + down);
    if (before === 0 || after === 0) return after !== 0 ? after - depth : before !== 0 ? depth - before : 0;
    const bendBefore = Math.abs(this.#sampleAt(column - 2 * across, row - 2 * down) - 2 * before + depth);
    const bendAfter = Math.abs(this.#sampleAt(column + 2 * across, row + 2 * down) - 2 * after + depth);
    return bendBefore < bendAfter ? depth - before : after - depth;
  }

  #unproject(column: number, row: number, depth: number): Triple {
    const matrix = this.#worldFromScreen;
    const scale = 1 / dot(matrix, 3, 4, column, row, depth);
    const x = dot(matrix, 0, 4, column, row, depth) * scale;
    return [x, dot(matrix, 1, 4, column, row, depth) * scale, dot(matrix, 2, 4, column, row, depth) * scale];
  }

  /** Beyond the picture there is nothing. */
  #sampleAt(column: number, row: number): number {
    const pitch = this.width * this.#samples;
    const isInside = column >= 0 && column < pitch && row >= 0 && row < this.height * this.#samples;
    return isInside ? this.#depths[row * pitch + column] : 0;
  }

  #columnAt(dx: number): number {
    return clamp(this.x + dx + 0.5, this.width - 1) | 0;
  }

  #rowAt(dy: number): number {
    return clamp(this.y + dy + 0.5, this.height - 1) | 0;
  }

  #decode(byte: number): number {
    return this.#decoding[byte & 0xff] * LIGHT_PER_UNIT;
  }

  #encode(light: number): number {
    return this.#encoding[(clamp(light, 1) * (ENCODING_STEPS - 1) + 0.5) | 0];
  }
}

/** The row of a matrix that starts at `first`, times a sample's place on the screen. */
function dot(matrix: Float64Array, first: number, stride: number, column: number, row: number, depth: number): number {
  const inPlane = (matrix[first] * column + matrix[first + stride] * row) * SUBPIXELS;
  return inPlane + matrix[first + 2 * stride] * depth + matrix[first + 3 * stride];
}
