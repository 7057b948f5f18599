// Where values lie, and how to reach a part of one. Nothing is read until it is needed, so indexing an array never
// loads the whole of it.
import type { Builder, Variable as Register } from "../../ir/builder.ts";
import { constantBits, type Value } from "../../ir/nodes.ts";
import { range } from "../language/types.ts";

/** An index that is not known until the shader runs. It has been clamped. */
export interface Index {
  readonly value: Value;
  readonly count: number;
  /** In scalars. */
  readonly stride: number;
}

/** Offsets are in scalars, and are those at which every index is 0. */
export interface Storage {
  read(offset: number, indices: readonly Index[]): Value;
  write?(offset: number, indices: readonly Index[], value: Value): void;
  /** Those that a loop must carry if it writes here. */
  readonly registers?: readonly Register[];
}

export interface Place {
  readonly storage: Storage;
  /** Of each component, after a swizzle. */
  readonly components: readonly number[] | undefined;
  readonly offset: number;
  readonly indices: readonly Index[];
}

export function placeOf(storage: Storage): Place {
  return { storage, components: undefined, offset: 0, indices: [] };
}

export function read({ storage, components, offset, indices }: Place, size: number): Value[] {
  const values: Value[] = [];
  for (let at = 0; at < size; at++) values.push(storage.read(offset + (components ? components[at] : at), indices));
  return values;
}

export function write({ storage, components, offset, indices }: Place, values: readonly Value[]): void {
  for (let at = 0; at < values.length; at++) {
    storage.write?.(offset + (components ? components[at] : at), indices, values[at]);
  }
}

export function memberOf({ storage, offset, indices }: Place, within: number): Place {
  return { storage, components: undefined, offset: offset + within, indices };
}

export function swizzleOf(
  { storage, components: earlier, offset, indices }: Place,
  components: readonly number[],
): Place {
  return {
    storage,
    components: earlier ? components.map((component) => earlier[component]) : components,
    offset,
    indices,
  };
}

/** Up to this many, selects are faster than a gather. */
const FEW_CHOICES = 4;

export function areConstant(values: readonly Value[]): boolean {
  return values.every((value) => constantBits(value) !== undefined);
}

function selectAmong(b: Builder, offset: number, indices: readonly Index[], valueAt: (offset: number) => Value): Value {
  if (indices.length === 0) return valueAt(offset);
  const [{ value, count, stride }, ...rest] = indices;
  const choices = range(count).map((position) => selectAmong(b, offset + position * stride, rest, valueAt));
  // GLSL ES 1.00 has no constant arrays, so shaders fill their tables by assignments.
  if (count > FEW_CHOICES && areConstant(choices)) {
    return b.gather(b.table(choices.map(({ immediate }) => immediate)), b.shl(value, 2));
  }
  return choices.reduce((chosen, choice, position) => b.select(b.ieq(value, position), choice, chosen));
}

export function elementOf(b: Builder, place: Place, index: Value, count: number, stride: number): Place {
  const { components } = place;
  let value = b.imin(b.imax(index, 0), count - 1);
  if (components) {
    value = selectAmong(b, 0, [{ value, count, stride }], (position) => b.int(components[position]));
    count = Math.max(...components) + 1;
  }
  const position = count === 1 ? 0 : constantBits(value);
  if (position !== undefined) return memberOf(place, position * stride);
  return { ...memberOf(place, 0), indices: [...place.indices, { value, count, stride }] };
}

/** The sum of each index times the distance that it steps. */
function displacement(b: Builder, indices: readonly Index[], distanceOf: (stride: number) => number): Value {
  return indices.reduce((sum, { value, stride }) => b.iadd(sum, b.imul(value, distanceOf(stride))), b.int(0));
}

/** Read-only values that are made when they are asked for, such as attributes and varyings. */
export function inputStorage(b: Builder, valueAt: (offset: number) => Value): Storage {
  return { read: (offset, indices) => selectAmong(b, offset, indices, valueAt) };
}

export function constantStorage(b: Builder, words: readonly number[]): Storage {
  let table: Value | undefined;
  return {
    read(offset, indices) {
      const choices = indices.reduce((product, { count }) => product * count, 1);
      if (choices <= FEW_CHOICES) return selectAmong(b, offset, indices, (at) => b.int(words[at]));
      table ??= b.table(words);
      const bytes = displacement(b, indices, (stride) => 4 * stride);
      return b.gather(table, bytes, 4 * offset);
    },
  };
}

/** Values that never change. */
export function valueStorage(b: Builder, values: readonly Value[]): Storage {
  return inputStorage(b, (offset) => values[offset]);
}

export function registerStorage(b: Builder, values: readonly Value[]): Storage {
  const registers = values.map((value) => b.variable(value));
  const writeWhere = (mask: Value, offset: number, indices: readonly Index[], value: Value): void => {
    if (indices.length === 0) {
      b.assign(registers[offset], b.select(mask, value, registers[offset].value));
      return;
    }
    const [index, ...rest] = indices;
    for (const position of range(index.count)) {
      writeWhere(b.and(mask, b.ieq(index.value, position)), offset + position * index.stride, rest, value);
    }
  };
  return {
    registers,
    read: (offset, indices) =>
      indices.length === 0 ? registers[offset].value : selectAmong(b, offset, indices, (at) => registers[at].value),
    write: (offset, indices, value) =>
      indices.length === 0 ? b.assign(registers[offset], value) : writeWhere(b.bool(true), offset, indices, value),
  };
}

export function privateStorage(b: Builder, size: number): Required<Storage> {
  const first = b.allocatePrivate(size);
  const wordOf = (offset: number, indices: readonly Index[]): Value =>
    b.iadd(
      displacement(b, indices, (stride) => stride),
      first + offset,
    );
  return {
    registers: [],
    read: (offset, indices) => b.readPrivate(wordOf(offset, indices)),
    write: (offset, indices, value) => b.writePrivate(wordOf(offset, indices), value),
  };
}

/** Where each scalar of a uniform, or of one uniform block, lies. */
export interface Layout {
  /** In bytes. For a sampler, its index in the program. */
  readonly addresses: number[];
  readonly kinds: ("number" | "bool" | "sampler")[];
}

/** Only an array of blocks has more than one copy of its layout, each with its own pointer. */
export function uniformStorage(b: Builder, { addresses, kinds }: Layout, pointerTo: (copy: number) => Value): Storage {
  return {
    read(offset, indices) {
      const at = offset % addresses.length;
      const moved = displacement(b, indices, (stride) => addresses[at + stride] - addresses[at]);
      if (kinds[at] === "sampler") return b.iadd(moved, addresses[at]);
      const word = b.gather(pointerTo(Math.floor(offset / addresses.length)), moved, addresses[at]);
      return kinds[at] === "bool" ? b.ine(word, 0) : word;
    },
  };
}
