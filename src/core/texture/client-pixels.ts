// Pixels as an app holds them: a `layout` (GL's `format`) says which channels they have, and a `type` how each is held.
import * as GL from "../gl-enums/index.ts";
import {
  decodeHalf,
  decodeSharedExponent,
  decodeUnsignedFloat,
  encodeHalf,
  encodeUnsignedFloat,
} from "./small-floats.ts";

export interface Layout {
  /** The channel of each component in turn. Luminance and depth count as red, and stencil as green. */
  readonly order: readonly number[];
  /** As in `TexelFormat`. */
  readonly channels: number;
  readonly isInteger: boolean;
}

function layout(order: number[], isInteger = false, alsoFills = 0): Layout {
  return { order, isInteger, channels: order.reduce((mask, channel) => mask | (1 << channel), alsoFills) };
}

const LAYOUTS: Readonly<Record<number, Layout>> = {
  [GL.RED]: layout([0]),
  [GL.RG]: layout([0, 1]),
  [GL.RGB]: layout([0, 1, 2]),
  [GL.RGBA]: layout([0, 1, 2, 3]),
  [GL.RED_INTEGER]: layout([0], true),
  [GL.RG_INTEGER]: layout([0, 1], true),
  [GL.RGB_INTEGER]: layout([0, 1, 2], true),
  [GL.RGBA_INTEGER]: layout([0, 1, 2, 3], true),
  [GL.SRGB]: layout([0, 1, 2]),
  [GL.SRGB_ALPHA_EXT]: layout([0, 1, 2, 3]),
  [GL.ALPHA]: layout([3]),
  [GL.LUMINANCE]: layout([0], false, 0b111),
  [GL.LUMINANCE_ALPHA]: layout([0, 3], false, 0b111),
  [GL.DEPTH_COMPONENT]: layout([0]),
  [GL.DEPTH_STENCIL]: layout([0, 1]),
};

export function layoutOf(id: number): Layout {
  return LAYOUTS[id];
}

export interface ClientType {
  /** Of one element, which is a component or, if `isPacked`, a whole pixel. */
  readonly bytes: number;
  readonly isPacked: boolean;
  /** The typed array that holds it. */
  readonly array: string;
  /** For each component: the value that stands for 1. */
  readonly ones: readonly number[];
  read(view: DataView, pixel: number, component: number): number;
  /** Only the types that `readPixels` gives have it. A packed pixel's components are written in order. */
  write?(view: DataView, pixel: number, component: number, value: number): void;
  readonly isFloat?: boolean;
}

type Element = "Int8" | "Uint8" | "Int16" | "Uint16" | "Int32" | "Uint32" | "Float32";

function plain(element: Element, bytes: number, one: number): Required<ClientType> {
  const [get, set] = [DataView.prototype[`get${element}`], DataView.prototype[`set${element}`]];
  return {
    bytes,
    isPacked: false,
    isFloat: element === "Float32",
    array: `${element}Array`,
    ones: [one, one, one, one],
    read: (view, pixel, component) => get.call(view, pixel + component * bytes, true),
    write: (view, pixel, component, value) => set.call(view, pixel + component * bytes, value, true),
  };
}

const SHORT_WORD = plain("Uint16", 2, 0xffff);
const LONG_WORD = plain("Uint32", 4, 0xffffffff);

/** Fields of a word, each with its number of bits and its shift. */
function packed(word: Required<ClientType>, bits: number[], shifts: number[]): Required<ClientType> {
  const ones = bits.map((count) => 2 ** count - 1);
  return {
    ...word,
    isPacked: true,
    ones,
    read: (view, pixel, component) => (word.read(view, pixel, 0) >>> shifts[component]) & ones[component],
    write(view, pixel, component, value) {
      word.write(view, pixel, 0, (component && word.read(view, pixel, 0)) | (value << shifts[component]));
    },
  };
}

const AS_FLOAT = { isFloat: true, ones: [1, 1, 1, 1] };
const FIELDS_11_11_10 = packed(LONG_WORD, [11, 11, 10], [0, 11, 22]);
const MANTISSAS_11_11_10 = [6, 6, 5];
const FIELDS_9_9_9 = packed(LONG_WORD, [9, 9, 9], [0, 9, 18]);

const HALF: ClientType = {
  ...SHORT_WORD,
  ...AS_FLOAT,
  read: (view, pixel, component) => decodeHalf(view.getUint16(pixel + 2 * component, true)),
  write: (view, pixel, component, value) => view.setUint16(pixel + 2 * component, encodeHalf(value), true),
};

const TYPES: Readonly<Record<number, ClientType>> = {
  [GL.BYTE]: plain("Int8", 1, 0x7f),
  [GL.UNSIGNED_BYTE]: plain("Uint8", 1, 0xff),
  [GL.SHORT]: plain("Int16", 2, 0x7fff),
  [GL.UNSIGNED_SHORT]: SHORT_WORD,
  [GL.INT]: plain("Int32", 4, 0x7fffffff),
  [GL.UNSIGNED_INT]: LONG_WORD,
  [GL.FLOAT]: plain("Float32", 4, 1),
  [GL.HALF_FLOAT]: HALF,
  [GL.HALF_FLOAT_OES]: HALF,
  [GL.UNSIGNED_SHORT_5_6_5]: packed(SHORT_WORD, [5, 6, 5], [11, 5, 0]),
  [GL.UNSIGNED_SHORT_4_4_4_4]: packed(SHORT_WORD, [4, 4, 4, 4], [12, 8, 4, 0]),
  [GL.UNSIGNED_SHORT_5_5_5_1]: packed(SHORT_WORD, [5, 5, 5, 1], [11, 6, 1, 0]),
  [GL.UNSIGNED_INT_2_10_10_10_REV]: packed(LONG_WORD, [10, 10, 10, 2], [0, 10, 20, 30]),
  [GL.UNSIGNED_INT_24_8]: packed(LONG_WORD, [24, 8], [8, 0]),
  [GL.UNSIGNED_INT_10F_11F_11F_REV]: {
    ...FIELDS_11_11_10,
    ...AS_FLOAT,
    read: (view, pixel, component) =>
      decodeUnsignedFloat(FIELDS_11_11_10.read(view, pixel, component), MANTISSAS_11_11_10[component]),
    write: (view, pixel, component, value) =>
      FIELDS_11_11_10.write(view, pixel, component, encodeUnsignedFloat(value, MANTISSAS_11_11_10[component])),
  },
  [GL.UNSIGNED_INT_5_9_9_9_REV]: {
    ...AS_FLOAT,
    bytes: 4,
    isPacked: true,
    array: "Uint32Array",
    read: (view, pixel, component) =>
      decodeSharedExponent(view.getUint32(pixel, true), FIELDS_9_9_9.read(view, pixel, component)),
  },
  // No typed array holds it, so it comes from pixel buffers alone.
  [GL.FLOAT_32_UNSIGNED_INT_24_8_REV]: {
    bytes: 8,
    isPacked: true,
    array: "",
    ones: [1, 0xff],
    read: (view, pixel, component) => (component ? view.getUint8(pixel + 4) : view.getFloat32(pixel, true)),
  },
};

export function clientTypeOf(id: number): ClientType {
  return TYPES[id];
}

export function pixelBytes(layoutId: number, typeId: number): number {
  const { bytes, isPacked } = TYPES[typeId];
  return isPacked ? bytes : bytes * LAYOUTS[layoutId].order.length;
}

/** Where a box of pixels lies in an app's memory. A negative `rowBytes` turns it upside down. */
export interface ClientPixels {
  readonly bytes: Uint8Array;
  readonly layout: number;
  readonly type: number;
  readonly offset: number;
  readonly rowBytes: number;
  readonly layerBytes: number;
}

/** A part of an image. */
export interface Box {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export function viewOf({ bytes }: ClientPixels): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
