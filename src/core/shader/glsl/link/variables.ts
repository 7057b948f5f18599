// What the parts of the linker share: listing, describing and matching variables, and packing them into vectors.
import { isBuiltIn } from "../builtins/variables.ts";
import type { ActiveVariable } from "../language/program.ts";
import type { CheckedShader, Variable } from "../language/tree.ts";
import { baseOf, countOf, type Type } from "../language/types.ts";

/** Those that the shader itself declares. */
export function declared(shader: CheckedShader, storage: Variable["storage"]): Variable[] {
  return [...shader.interface.values()].filter((variable) => variable.storage === storage && !isBuiltIn(variable));
}

/** The type has no struct in it. */
export function describe(name: string, type: Type): ActiveVariable {
  const { glType, scalar = "int", columns, rows } = baseOf(type);
  return { name, type: glType, size: countOf(type), scalar, columns, rows };
}

/** Whether types from two shaders are the same, down to the names and layouts of their fields. */
export function isAlike(a: Type, b: Type, comparesPrecision: boolean): boolean {
  if (a.name !== b.name || baseOf(a).fields.size !== baseOf(b).fields.size) return false;
  const others = [...baseOf(b).fields.values()];
  return [...baseOf(a).fields.values()].every(({ name, type, precision, isRowMajor }, index) => {
    const other = others[index];
    if (name !== other.name || (comparesPrecision && precision !== other.precision)) return false;
    return isRowMajor === other.isRowMajor && isAlike(type, other.type, comparesPrecision);
  });
}

/** The types within a type that are not structs: scalars, vectors, matrices, samplers and arrays of those. */
export function leavesOf(type: Type): Type[] {
  if (type.depth === 0) return [type];
  const leaves = [...baseOf(type).fields.values()].flatMap((field) => leavesOf(field.type));
  return new Array(countOf(type)).fill(leaves).flat();
}

/**
 * Whether the types fit a grid of four columns, by the algorithm of Appendix A of GLSL ES 1.00. Nothing here is
 * packed so, but WebGL demands that a program which does not fit fails everywhere.
 */
export function fitsVectors(types: readonly Type[], vectors: number): boolean {
  const heights: number[][] = [[], [], [], [], []];
  for (const leaf of types.flatMap(leavesOf)) {
    const { columns, rows, sampler, name } = baseOf(leaf);
    if (!sampler) {
      heights[name === "mat2" ? 4 : Math.max(columns, rows)].push(
        countOf(leaf) * (columns > 1 ? Math.max(columns, rows) : 1),
      );
    }
  }
  const total = (list: number[]): number => list.reduce((sum, height) => sum + height, 0);
  const tallestFirst = (list: number[]): number[] => list.sort((a, b) => b - a);
  const belowWide = vectors - total(heights[4]);
  let [left, right] = [belowWide - total(heights[3]), belowWide - total(heights[3])];
  for (const height of tallestFirst(heights[2])) {
    if (height <= left) left -= height;
    else right -= height;
  }
  const free = [left, left, right, right + total(heights[3])];
  for (const height of tallestFirst(heights[1])) {
    const column = free.indexOf(Math.min(...free.filter((room) => room >= height)));
    if (column < 0) return false;
    free[column] -= height;
  }
  return left >= 0 && right >= 0;
}
