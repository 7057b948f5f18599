import type { Color } from "three";
import type { AnyMaterial } from "./allowed/materials.ts";

const parts = new Float64Array(14);

function readColor(at: number, color: Color | undefined): void {
  parts[at] = color ? color.r : 0;
  parts[at + 1] = color ? color.g : 0;
  parts[at + 2] = color ? color.b : 0;
}

/**
 * Every property of a material, as it was last seen. Nearly all materials are as they were a frame ago, and this finds
 * that out with a fraction of the calls that checking and following each property takes.
 */
export class MaterialDigest {
  readonly #values: unknown[] = [];
  /** Of the values that are edited in place. */
  readonly #parts = new Array<number>(parts.length).fill(Number.NaN);

  /** Returns whether any property was given another value, or was added. */
  updateValues(source: AnyMaterial): boolean {
    const values = this.#values;
    let index = 0;
    let differs = false;
    for (const name in source) {
      const value = source[name as keyof AnyMaterial];
      if (value !== values[index]) {
        values[index] = value;
        differs = true;
      }
      index++;
    }
    return differs;
  }

  /** Returns whether a colour or a vector was edited. */
  updateParts({ color, emissive, specular, specularColor, normalScale }: AnyMaterial): boolean {
    readColor(0, color);
    readColor(3, emissive);
    readColor(6, specular);
    readColor(9, specularColor);
    parts[12] = normalScale ? normalScale.x : 0;
    parts[13] = normalScale ? normalScale.y : 0;
    const known = this.#parts;
    let differs = false;
    for (let index = 0; index < parts.length; index++) {
      if (known[index] === parts[index]) continue;
      known[index] = parts[index];
      differs = true;
    }
    return differs;
  }
}
