// WebAssembly's binary format, as far as shaders use it.
import type { Op } from "../ir/ops.ts";

export enum Code {
  Block = 0x02,
  Loop = 0x03,
  If = 0x04,
  Else = 0x05,
  End = 0x0b,
  Br = 0x0c,
  BrIf = 0x0d,
  Return = 0x0f,
  Call = 0x10,
  LocalGet = 0x20,
  LocalSet = 0x21,
  LocalTee = 0x22,
  I32Load = 0x28,
  I32Store = 0x36,
  I32Const = 0x41,
  I32Eq = 0x46,
  I32Ne = 0x47,
  I32LtS = 0x48,
  I32LtU = 0x49,
  I32LeS = 0x4c,
  I32Add = 0x6a,
  I32Sub = 0x6b,
  I32Mul = 0x6c,
  I32DivU = 0x6e,
  I32RemS = 0x6f,
  I32RemU = 0x70,
  I32And = 0x71,
  I32Xor = 0x73,
  I32Shl = 0x74,
  I32ShrS = 0x75,
  I32ShrU = 0x76,
  I64DivS = 0x7f,
  I32WrapI64 = 0xa7,
  I64ExtendI32S = 0xac,
  /** The type of a block that takes and leaves nothing. */
  Void = 0x40,
}

export enum Type {
  I32 = 0x7f,
  V128 = 0x7b,
}

/** The numbers that follow the SIMD prefix. */
// biome-ignore format: a table
export const SIMD = {
  "v128.load": 0, "v128.load32_splat": 9, "v128.store": 11, "v128.const": 12, "i8x16.shuffle": 13, "i32x4.splat": 17,
  "i32x4.extract_lane": 27, "i32x4.replace_lane": 28, ieq: 55, ine: 56, ilt: 57, ult: 58, ile: 61, ule: 62, feq: 65,
  fne: 66, flt: 67, fle: 69, not: 77, and: 78, andNot: 79, or: 80, xor: 81, select: 82, "v128.any_true": 83,
  "v128.load32_lane": 86, "v128.load64_lane": 87, "v128.store32_lane": 90, "v128.store64_lane": 91,
  "v128.load32_zero": 92, "v128.load64_zero": 93, "i8x16.narrow_i16x8_u": 102, ceil: 103, floor: 104, trunc: 105,
  nearest: 106, "i8x16.add_sat_u": 112, "i16x8.q15mulr_sat_s": 130, "i16x8.narrow_i32x4_s": 133,
  "i16x8.narrow_i32x4_u": 134, "i16x8.extend_low_i8x16_u": 137, "i16x8.extend_high_i8x16_u": 138, "i16x8.add": 142,
  "i16x8.shr_u": 141,
  "i16x8.sub": 145, "i16x8.mul": 149, iabs: 160, ineg: 161, "i32x4.bitmask": 164, shl: 171, shr: 172, ushr: 173,
  iadd: 174, isub: 177, imul: 181, imin: 182, umin: 183, imax: 184, umax: 185, "i32x4.dot_i16x8_s": 186, fabs: 224,
  fneg: 225, sqrt: 227, fadd: 228, fsub: 229, fmul: 230, fdiv: 231, fmin: 234, fmax: 235, floatToInt: 248,
  floatToUint: 249, intToFloat: 250, uintToFloat: 251,
} satisfies Partial<Record<Op | "v128.const" | "v128.any_true" | "i32x4.replace_lane", number>>;

export type SimdName = keyof typeof SIMD;

export class Writer {
  readonly bytes: number[] = [];

  byte(...bytes: number[]): this {
    for (const byte of bytes) this.bytes.push(byte);
    return this;
  }

  unsigned(value: number): this {
    for (value >>>= 0; value > 0x7f; value >>>= 7) this.bytes.push((value & 0x7f) | 0x80);
    this.bytes.push(value);
    return this;
  }

  signed(value: number): this {
    for (; value < -0x40 || value > 0x3f; value >>= 7) this.bytes.push((value & 0x7f) | 0x80);
    this.bytes.push(value & 0x7f);
    return this;
  }

  /** Their count, and then the bytes. */
  sized(bytes: ArrayLike<number>): this {
    this.unsigned(bytes.length);
    for (let index = 0; index < bytes.length; index++) this.bytes.push(bytes[index]);
    return this;
  }

  name(text: string): this {
    return this.sized(Array.from(text, (character) => character.charCodeAt(0)));
  }

  simd(name: SimdName): this {
    this.bytes.push(0xfd);
    return this.unsigned(SIMD[name]);
  }

  /** What follows a load or a store. The alignment is only a hint, and none is promised. */
  offset(bytes: number): this {
    this.bytes.push(0);
    return this.unsigned(bytes);
  }

  get(local: number): this {
    this.bytes.push(Code.LocalGet);
    return this.unsigned(local);
  }

  set(local: number): this {
    this.bytes.push(Code.LocalSet);
    return this.unsigned(local);
  }

  int(value: number): this {
    this.bytes.push(Code.I32Const);
    return this.signed(value | 0);
  }
}

/** It takes one 32-bit integer, and returns nothing. */
export interface WasmFunction {
  name: string;
  locals: readonly Type[];
  code: readonly number[];
}

enum Section {
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Code = 10,
  Data = 11,
  DataCount = 12,
}

const MOST_PAGES = 65536;

const sizeOf = (parts: ArrayLike<number>[]): number => parts.reduce((sum, { length }) => sum + length, 0);
const withSize = (parts: ArrayLike<number>[]): ArrayLike<number>[] => [
  new Writer().unsigned(sizeOf(parts)).bytes,
  ...parts,
];

/**
 * A module that imports `env.memory`, exports each function, and has `data` as its one passive segment. If it `callsOut`,
 * function 0 is the job board's `modules.call`.
 */
export function encodeModule(
  functions: WasmFunction[],
  data: Uint8Array,
  isShared: boolean,
  callsOut = false,
): Uint8Array<ArrayBuffer> {
  const module = new Writer().byte(0, 0x61, 0x73, 0x6d, 1, 0, 0, 0);
  const section = (id: Section, { bytes }: Writer): Writer => module.byte(id).sized(bytes);
  const list = (write: (out: Writer, item: WasmFunction, index: number) => void): Writer => {
    const out = new Writer().unsigned(functions.length);
    for (const [index, item] of functions.entries()) write(out, item, index);
    return out;
  };
  const limits = [isShared ? 3 : 1, 1];
  section(Section.Type, new Writer().byte(2, 0x60, 1, Type.I32, 0, 0x60, 3, Type.I32, Type.I32, Type.I32, 0));
  const imports = new Writer().byte(1 + Number(callsOut));
  imports
    .name("env")
    .name("memory")
    .byte(2, ...limits)
    .unsigned(MOST_PAGES);
  section(Section.Import, callsOut ? imports.name("modules").name("call").byte(0, 1) : imports);
  section(
    Section.Function,
    list((out) => out.byte(0)),
  );
  section(
    Section.Export,
    list((out, { name }, index) => out.name(name).byte(0, index + Number(callsOut))),
  );
  section(Section.DataCount, new Writer().byte(1));
  // Code is nearly all of a module, so it is copied only once.
  const bodies = functions.flatMap(({ locals, code }) => {
    const declarations = new Writer().unsigned(locals.length);
    for (const type of locals) declarations.byte(1, type);
    return withSize([declarations.bytes, code, [Code.End]]);
  });
  const parts = [
    module.bytes,
    [Section.Code],
    ...withSize([new Writer().unsigned(functions.length).bytes, ...bodies]),
    [Section.Data],
    ...withSize([[1, 1], ...withSize([data])]),
  ];
  const bytes = new Uint8Array(sizeOf(parts));
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}

/** Where a module that `encodeModule` made says whether its memory is shared: after "memory" and the import's kind. */
export function memoryFlagsAt(module: Uint8Array): number {
  return String.fromCharCode(...module.subarray(0, 64)).indexOf("memory") + "memory".length + 1;
}
