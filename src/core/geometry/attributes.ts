// Checked copies of a geometry's arrays.
import { checkInteger, checkNumbers, refuse } from "../check.ts";
import { PAGE_SHIFT } from "../kernels/scene/constants.ts";
import { Box3 } from "../math/box3.ts";
import { takeOver } from "../memory/hand-over.ts";
import { TrackedArray } from "../memory/tracked-array.ts";

export type Attribute = TrackedArray<Float32Array>;

export const ATTRIBUTE_NAMES = ["positions", "normals", "tangents", "uvs", "uvs2", "colors", "sizes"] as const;
export type AttributeName = (typeof ATTRIBUTE_NAMES)[number];
export type Attributes = { readonly [Name in AttributeName]?: Attribute };

/** How many numbers a vertex may have in each. */
export const STRIDES = { positions: [3], normals: [3], tangents: [4], uvs: [2], uvs2: [2], colors: [3, 4], sizes: [1] };

export function toFloats(name: string, values: ArrayLike<number>): Float32Array {
  const floats = new Float32Array(checkNumbers(name, values));
  for (let index = 0; index < floats.length; index++) {
    if (!Number.isFinite(floats[index])) refuse(`${name}[${index}]`, "a finite number", values[index]);
  }
  return floats;
}

export function toAttribute(
  name: string,
  values: ArrayLike<number>,
  strides: readonly number[],
  vertexCount: number,
): Attribute {
  const stride = strides.find((size) => size * vertexCount === checkNumbers(name, values).length);
  if (!stride) {
    const lengths = strides.map((size) => size * vertexCount).join(" or ");
    refuse(name, `${lengths} numbers (${strides.join(" or ")} for each of ${vertexCount} vertices)`, values);
  }
  return new TrackedArray(toFloats(name, values), stride, PAGE_SHIFT);
}

export function toIndices(values: ArrayLike<number>, vertexCount: number): Uint32Array {
  if (takeOver(values)) return values as Uint32Array;
  const indices = new Uint32Array(checkNumbers("indices", values));
  for (let place = 0; place < indices.length; place++) {
    if (indices[place] !== values[place] || indices[place] >= vertexCount) {
      checkInteger(`indices[${place}]`, values[place], 0, vertexCount - 1);
    }
  }
  return indices;
}

export function boundsOf(positions: Float32Array): Box3 {
  const [min, max] = [new Float64Array(3), new Float64Array(3)];
  for (let axis = 0; axis < 3; axis++) {
    let low = Infinity;
    let high = -Infinity;
    for (let index = axis; index < positions.length; index += 3) {
      if (positions[index] < low) low = positions[index];
      if (positions[index] > high) high = positions[index];
    }
    min[axis] = low;
    max[axis] = high;
  }
  return new Box3(min, max);
}

/** A box as records hold it. Its centre is rounded to single precision, and it must hold every vertex all the same. */
export function roundedBox({ center, size }: Box3): { center: number[]; extent: number[] } {
  const rounded = center.toArray().map(Math.fround);
  const drift = center.distance(rounded);
  return { center: rounded, extent: size.toArray().map((length) => length / 2 + drift) };
}

/** 0, 1, 2 and so on. `map` would take several times as long. */
export function inOrder(count: number): Uint32Array {
  const numbers = new Uint32Array(count);
  for (let number = 0; number < count; number++) numbers[number] = number;
  return numbers;
}
