import type { Vec3 } from "rastile";
import type { Rgb } from "./colors.ts";

/** A sheet of quads. With u to the right and v upward, one looks at its front. */
export interface Surface {
  name: string;
  columns: number;
  rows: number;
  /** For u and v from 0 to 1, and a little beyond. */
  pointAt(u: number, v: number): Vec3;
  colorAt(u: number, v: number): Rgb;
}

const decimals = (values: Iterable<number>): string => Array.from(values, (value) => value.toFixed(4)).join(" ");

/** The text of a Wavefront OBJ file, with normals and vertex colours. */
export function writeObj({ name, columns, rows, pointAt, colorAt }: Surface): string {
  const [vertices, faces]: string[][] = [[], []];
  const [stepU, stepV] = [0.5 / columns, 0.5 / rows];
  for (let column = 0; column <= columns; column++) {
    for (let row = 0; row <= rows; row++) {
      const [u, v] = [column / columns, row / rows];
      const point = pointAt(u, v);
      const alongU = pointAt(u + stepU, v).subtract(pointAt(u - stepU, v));
      const alongV = pointAt(u, v + stepV).subtract(pointAt(u, v - stepV));
      const color = colorAt(u, v).map((channel) => channel / 255);
      vertices.push(`v ${decimals(point)} ${decimals(color)}`, `vn ${decimals(alongU.cross(alongV).normalize())}`);
      if (column === columns || row === rows) continue;
      const here = column * (rows + 1) + row + 1;
      const beside = here + rows + 1;
      faces.push(`f ${[here, beside, beside + 1, here + 1].map((index) => `${index}//${index}`).join(" ")}`);
    }
  }
  return [`o ${name}`, ...vertices, ...faces, ""].join("\n");
}
