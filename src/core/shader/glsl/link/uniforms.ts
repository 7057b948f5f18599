// Matches the uniforms and the uniform blocks of two shaders, and lays them out.
import type { SamplerType } from "../../ir/environment.ts";
import { DEPTH_RANGE } from "../builtins/variables.ts";
import { LIMITS } from "../language/limits.ts";
import { failLink } from "../language/log.ts";
import type { ActiveUniform, UniformBlock } from "../language/program.ts";
import type { Variable } from "../language/tree.ts";
import { baseOf, countOf, range, type Type } from "../language/types.ts";
import type { Layout } from "../lower/places.ts";
import type { Shader } from "../lower/usage.ts";
import { declared, describe, fitsVectors, isAlike, leavesOf } from "./variables.ts";

const UNPLACED = { word: -1, sampler: -1, block: -1, offset: -1, arrayStride: -1, matrixStride: -1, isRowMajor: false };

interface Visitor {
  leaf(name: string, type: Type, isRowMajor: boolean): void;
  /** Before and after each struct. */
  boundary?(): void;
}

/** Visits the active uniforms within a type, in the order of their scalars. */
function visit(name: string, type: Type, isRowMajor: boolean, visitor: Visitor): void {
  if (type.depth === 0) visitor.leaf(type.kind === "array" ? `${name}[0]` : name, type, isRowMajor);
  else if (type.kind === "array") {
    for (const index of range(type.length)) visit(`${name}[${index}]`, baseOf(type), isRowMajor, visitor);
  } else {
    visitor.boundary?.();
    for (const field of type.fields.values()) {
      visit(name ? `${name}.${field.name}` : field.name, field.type, isRowMajor || field.isRowMajor, visitor);
    }
    visitor.boundary?.();
  }
}

function append(layout: Layout, type: Type, addressOf: (scalar: number) => number): void {
  const { sampler, scalar } = baseOf(type);
  for (let index = 0; index < type.size; index++) {
    layout.addresses.push(addressOf(index));
    layout.kinds.push(sampler ? "sampler" : scalar === "bool" ? "bool" : "number");
  }
}

function alignUp(bytes: number, alignment: number): number {
  return Math.ceil(bytes / alignment) * alignment;
}

/** Lays out a block by std140. */
function layOutBlock(prefix: string, block: Type): { layout: Layout; members: ActiveUniform[]; bytes: number } {
  const layout: Layout = { addresses: [], kinds: [] };
  const members: ActiveUniform[] = [];
  let bytes = 0;
  visit(prefix, block, false, {
    boundary() {
      bytes = alignUp(bytes, 16);
    },
    leaf(name, type, prefersRows) {
      const { kind, columns, rows, size } = baseOf(type);
      const [isArray, isMatrix] = [type.kind === "array", kind === "matrix"];
      const isRowMajor = isMatrix && prefersRows;
      const stride = 16 * (isRowMajor ? rows : columns);
      const offset = alignUp(bytes, isArray || isMatrix || rows === 3 ? 16 : 4 * rows);
      const [perColumn, perRow] = isRowMajor ? [4, 16] : [16, 4];
      bytes = offset + (isArray || isMatrix ? stride * countOf(type) : 4 * rows);
      append(
        layout,
        type,
        (at) =>
          offset + stride * Math.floor(at / size) + perColumn * Math.floor((at % size) / rows) + perRow * (at % rows),
      );
      const strides = { arrayStride: isArray ? stride : 0, matrixStride: isMatrix ? 16 : 0 };
      members.push({ ...describe(name, type), ...UNPLACED, ...strides, isArray, offset, isRowMajor });
    },
  });
  return { layout, members, bytes };
}

function checkLimits(shader: Shader): void {
  const { stage, whole } = shader;
  const types = declared(shader, "uniform").flatMap((variable) => (whole.names.has(variable) ? [variable.type] : []));
  const size = types.reduce((sum, type) => sum + type.size, 0);
  if (size > 4 * LIMITS.uniformVectors + LIMITS.textureUnits || !fitsVectors(types, LIMITS.uniformVectors)) {
    failLink(`The ${stage} shader's uniforms do not fit ${LIMITS.uniformVectors} vectors`);
  }
  const samplers = types.flatMap(leavesOf).reduce((sum, type) => sum + (type.isOpaque ? type.size : 0), 0);
  if (samplers > LIMITS.textureUnits) failLink(`The ${stage} shader has over ${LIMITS.textureUnits} samplers`);
  const blocks = declared(shader, "block").reduce((sum, { type }) => sum + countOf(type), 0);
  if (blocks > LIMITS.uniformBlocks) failLink(`The ${stage} shader has over ${LIMITS.uniformBlocks} uniform blocks`);
}

/** The declarations of each name, in one shader or in both. */
function pairUp(shaders: readonly Shader[], storage: "uniform" | "block"): Map<string, Variable[]> {
  const pairs = new Map<string, Variable[]>();
  for (const variable of shaders.flatMap((shader) => declared(shader, storage))) {
    const name = storage === "block" ? baseOf(variable.type).name : variable.name;
    const [other] = pairs.get(name) ?? [];
    pairs.set(name, other ? [other, variable] : [variable]);
    if (!other) continue;
    const comparesPrecision = storage === "block" || (variable.isUsed && other.isUsed);
    const isSame = isAlike(variable.type, other.type, comparesPrecision) && !variable.name === !other.name;
    if (!isSame || (comparesPrecision && variable.precision !== other.precision)) {
      failLink(`The type or the precision of the uniform '${name}' differs between the shaders`);
    }
  }
  return pairs;
}

export class Uniforms {
  readonly active: ActiveUniform[] = [];
  readonly blocks: UniformBlock[] = [];
  readonly samplers: SamplerType[] = [];
  readonly layouts = new Map<Variable, Layout>();
  readonly firstBlocks = new Map<Variable, number>();
  words = 0;

  constructor(shaders: readonly Shader[]) {
    const usersOf = (variables: Variable[]): Shader[] =>
      shaders.filter(({ whole }) => variables.some((variable) => whole.names.has(variable)));
    for (const shader of shaders) checkLimits(shader);
    for (const variables of pairUp(shaders, "uniform").values()) {
      if (usersOf(variables).length > 0) this.#addUniform(variables);
    }
    // A std140 block is active even if nothing reads it.
    for (const [name, variables] of pairUp(shaders, "block")) this.#addBlock(name, variables, usersOf(variables));
    if (shaders.some(({ whole, interface: named }) => whole.names.has(named.get("gl_DepthRange") as Variable))) {
      for (const { name, type } of DEPTH_RANGE.fields.values()) {
        this.active.push({ ...describe(`gl_DepthRange.${name}`, type), ...UNPLACED, isArray: false });
      }
    }
    const names = new Set<string>();
    for (const { name } of this.active) {
      if (names.has(name)) failLink(`Two uniforms are named '${name}'`);
      names.add(name);
    }
  }

  #addUniform(variables: Variable[]): void {
    const layout: Layout = { addresses: [], kinds: [] };
    const leaf = (name: string, type: Type): void => {
      const { sampler } = baseOf(type);
      const first = sampler ? this.samplers.length : this.words;
      append(layout, type, (at) => (sampler ? first + at : 4 * (first + at)));
      if (sampler) this.samplers.push(...new Array(type.size).fill(sampler));
      else this.words += type.size;
      this.active.push({
        ...describe(name, type),
        ...UNPLACED,
        isArray: type.kind === "array",
        [sampler ? "sampler" : "word"]: first,
      });
    };
    visit(variables[0].name, variables[0].type, false, { leaf });
    for (const variable of variables) this.layouts.set(variable, layout);
  }

  #addBlock(name: string, variables: Variable[], users: Shader[]): void {
    const [{ name: instance, type }] = variables;
    const { layout, members, bytes } = layOutBlock(instance && name, baseOf(type));
    if (bytes > LIMITS.uniformBlockBytes) {
      failLink(`The uniform block '${name}' has over ${LIMITS.uniformBlockBytes} bytes`);
    }
    const block = this.blocks.length;
    const indices = members.map((member) => this.active.push({ ...member, block }) - 1);
    const stages = users.map(({ stage }) => stage);
    for (const index of range(countOf(type))) {
      this.blocks.push({ name: type.kind === "array" ? `${name}[${index}]` : name, bytes, members: indices, stages });
    }
    for (const variable of variables) {
      this.layouts.set(variable, layout);
      this.firstBlocks.set(variable, block);
    }
  }
}
