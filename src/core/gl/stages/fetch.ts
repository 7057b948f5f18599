// Vertex fetch, compiled for each attribute's format. Indices are clamped, so no draw reads outside its buffers.
import type { Instructions } from "../../shader/ir/instructions.ts";
import type { Value } from "../../shader/ir/nodes.ts";
import { LANES, transpose } from "../../shader/library/swizzles.ts";
import { Attribute } from "./parameter.ts";

/** GL's numbers. The unsigned form of each integer is the odd one after it. */
export enum ComponentType {
  Byte = 0x1400,
  Short = 0x1402,
  Int = 0x1404,
  Float = 0x1406,
  HalfFloat = 0x140b,
  PackedInt = 0x8d9f,
  PackedUnsignedInt = 0x8368,
}

export enum Rate {
  Vertex,
  Instance,
  /** Its divisor is over 1. */
  Instances,
}

export interface AttributeKey {
  type: number;
  size: number;
  isNormalized: boolean;
  isInteger: boolean;
  rate: Rate;
}

const isPacked = (type: number): boolean =>
  type === ComponentType.PackedInt || type === ComponentType.PackedUnsignedInt;

function bitsOf(type: number): number[] {
  if (isPacked(type)) return [10, 10, 10, 2];
  const bits =
    type === ComponentType.HalfFloat ? 16 : type >= ComponentType.Int ? 32 : type >= ComponentType.Short ? 16 : 8;
  return [bits, bits, bits, bits];
}

export function attributeBytes(type: number, size: number): number {
  return isPacked(type) ? 4 : (size * bitsOf(type)[0]) / 8;
}

function floatFromHalf(b: Instructions, half: Value): Value {
  // Moved into a float's place, the exponent is too small by 112, and that holds for subnormal halves too.
  const magnitude = b.fmul(b.shl(b.and(half, 0x7fff), 13), 2 ** 112);
  return b.or(b.or(magnitude, b.and(b.fle(65536, magnitude), 0x7f800000)), b.shl(b.and(half, 0x8000), 16));
}

function convert(
  b: Instructions,
  { type, isNormalized, isInteger }: AttributeKey,
  word: Value,
  start: number,
  bits: number,
): Value {
  if (type === ComponentType.Float) return word;
  const isSigned = type === ComponentType.PackedInt || (type <= ComponentType.Int && type % 2 === 0);
  const integer = b[isSigned ? "shr" : "ushr"](b.shl(word, 32 - start - bits), 32 - bits);
  if (type === ComponentType.HalfFloat) return floatFromHalf(b, integer);
  if (isInteger) return integer;
  const value = bits === 32 && !isSigned ? b.uintToFloat(integer) : b.intToFloat(integer);
  if (!isNormalized) return value;
  return isSigned ? b.fmax(b.fdiv(value, 2 ** (bits - 1) - 1), -1) : b.fdiv(value, 2 ** bits - 1);
}

/** `offset` is that of its `Attribute` in the parameter. */
export function fetchAttribute(
  b: Instructions,
  key: AttributeKey | undefined,
  offset: number,
  vertex: Value,
  instance: Value,
): Value[] {
  const field = (at: number): Value => b.loadWord(b.parameter, offset + at);
  if (!key) return LANES.map((component) => field(4 * component));
  const { type, size, rate } = key;
  const index =
    rate === Rate.Vertex ? vertex : rate === Rate.Instance ? instance : b.udiv(instance, field(Attribute.Divisor));
  const address = b.iadd(
    field(Attribute.Address),
    b.imul(b.umin(index, field(Attribute.LastIndex)), field(Attribute.Stride)),
  );
  // Every block of the heap ends with room for a vector that starts at its last element.
  const words =
    attributeBytes(type, size) <= 4
      ? [b.gather(b.pointer(0), address)]
      : transpose(
          b,
          LANES.map((lane) => b.load("v128.load", b.pointerInLane(address, lane), 0)),
        );
  let start = 0;
  return bitsOf(type).map((bits, component) => {
    if (component >= size) return component < 3 ? b.int(0) : key.isInteger ? b.int(1) : b.float(1);
    start += bits;
    return convert(b, key, words[(start - bits) >> 5], (start - bits) & 31, bits);
  });
}
