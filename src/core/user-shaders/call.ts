// How a material's routines reach what their `ShaderCall` points to. Their records are the numbers of spans.
import { Rgba, ShaderCallOffsets } from "../generated/records.ts";
import { SPANS_PER_BATCH } from "../kernels/scene/material-constants.ts";
import type { Builder } from "../shader/ir/builder.ts";
import type { Environment } from "../shader/ir/environment.ts";
import type { Value } from "../shader/ir/nodes.ts";
import { Lookups } from "./lookups.ts";

/** From one array of inputs to the next. */
export const INPUT_PITCH: number = SPANS_PER_BATCH * Rgba.BYTES;

export function pointerIn(b: Builder, field: keyof typeof ShaderCallOffsets): Value {
  return b.loadPointer(b.parameter, ShaderCallOffsets[field]);
}

/** This span's, in an array with one for each. */
export function recordIn(b: Builder, array: Value, bytes: number = Rgba.BYTES): Value {
  return b.pointerAdd(array, b.pointerMultiply(b.record, b.pointer(bytes)));
}

export function storeLanes(b: Builder, record: Value, offset: number, values: readonly Value[]): void {
  for (const [index, value] of values.entries()) b.store("v128.store", record, offset + 16 * index, value);
}

/** `compileWrapped` has refused all that would ask for more. */
export function environmentOf<Full extends Environment>(
  b: Builder,
  hasNeighbors: boolean,
  inputs: Partial<Full>,
): Full {
  const textures = new Lookups(b, pointerIn(b, "samplers"), hasNeighbors);
  return { builder: b, textures, uniforms: pointerIn(b, "uniforms"), ...inputs } as Environment as Full;
}
