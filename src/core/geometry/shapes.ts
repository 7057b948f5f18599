import { checkInteger, checkOptions, checkPositive } from "../check.ts";
import { cos, sin } from "../math/trig.ts";
import { Geometry } from "./geometry.ts";

const MAX_SEGMENTS = 4096;

type Triple = [number, number, number];

/** Collects rectangular patches of vertices. Each has u to the right and v upward, seen from its front. */
class Patches {
  readonly #arrays = { positions: [], normals: [], uvs: [], indices: [] } as Record<string, number[]>;

  /** A patch with `poles` has its first and last row each in one point, and gets no triangles of zero area there. */
  add(columns: number, rows: number, vertexAt: (u: number, v: number) => [Triple, Triple], poles = false): this {
    const { positions, normals, uvs, indices } = this.#arrays;
    const first = positions.length / 3;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [position, normal] = vertexAt(column / columns, row / rows);
        positions.push(...position);
        normals.push(...normal);
        uvs.push(column / columns, row / rows);
        if (row === rows || column === columns) continue;
        const below = first + row * (columns + 1) + column;
        const above = below + columns + 1;
        if (!poles || row > 0) indices.push(below, below + 1, above + 1);
        if (!poles || row < rows - 1) indices.push(below, above + 1, above);
      }
    }
    return this;
  }

  toGeometry(): Geometry {
    const { positions, normals, uvs, indices } = this.#arrays;
    return new Geometry({ positions, normals, uvs, indices });
  }
}

function checkSegments(name: string, count: number | undefined, fallback: number, min = 1): number {
  return checkInteger(name, count ?? fallback, min, MAX_SEGMENTS);
}

export interface PlaneOptions {
  /** Along x; 1 by default. */
  width?: number | undefined;
  /** Along z; 1 by default. */
  depth?: number | undefined;
  /** 1 by default. */
  widthSegments?: number | undefined;
  /** 1 by default. */
  depthSegments?: number | undefined;
}

/** A rectangle around the origin that faces +Y, with the top of its texture toward -Z. */
export function planeGeometry(options: PlaneOptions = {}): Geometry {
  checkOptions("planeGeometry", options, ["width", "depth", "widthSegments", "depthSegments"]);
  const width = checkPositive("width", options.width ?? 1);
  const depth = checkPositive("depth", options.depth ?? 1);
  const columns = checkSegments("widthSegments", options.widthSegments, 1);
  const rows = checkSegments("depthSegments", options.depthSegments, 1);
  const vertexAt = (u: number, v: number): [Triple, Triple] => [
    [(u - 0.5) * width, 0, (0.5 - v) * depth],
    [0, 1, 0],
  ];
  return new Patches().add(columns, rows, vertexAt).toGeometry();
}

export interface BoxOptions extends PlaneOptions {
  /** Along y; 1 by default. */
  height?: number | undefined;
  /** 1 by default. */
  heightSegments?: number | undefined;
}

/** Each face as the axis and sign of its normal, of its u and of its v. */
const BOX_FACES = [
  [0, 1, 2, -1, 1, 1],
  [0, -1, 2, 1, 1, 1],
  [1, 1, 0, 1, 2, -1],
  [1, -1, 0, 1, 2, 1],
  [2, 1, 0, 1, 1, 1],
  [2, -1, 0, -1, 1, 1],
];

/** A box around the origin, with the whole texture upright on each side. */
export function boxGeometry(options: BoxOptions = {}): Geometry {
  const dimensions = ["width", "height", "depth"] as const;
  checkOptions("boxGeometry", options, [...dimensions, "widthSegments", "heightSegments", "depthSegments"]);
  const size = dimensions.map((name) => checkPositive(name, options[name] ?? 1));
  const segments = dimensions.map((name) => checkSegments(`${name}Segments`, options[`${name}Segments`], 1));
  const patches = new Patches();
  for (const [axis, sign, uAxis, uSign, vAxis, vSign] of BOX_FACES) {
    patches.add(segments[uAxis], segments[vAxis], (u, v) => {
      const position: Triple = [0, 0, 0];
      const normal: Triple = [0, 0, 0];
      position[axis] = (sign * size[axis]) / 2;
      position[uAxis] = uSign * (u - 0.5) * size[uAxis];
      position[vAxis] = vSign * (v - 0.5) * size[vAxis];
      normal[axis] = sign;
      return [position, normal];
    });
  }
  return patches.toGeometry();
}

export interface SphereOptions {
  /** 1 by default. */
  radius?: number | undefined;
  /** Around the equator; 32 by default. */
  widthSegments?: number | undefined;
  /** From pole to pole; 16 by default. */
  heightSegments?: number | undefined;
}

/** A sphere around the origin, with the top of its texture at +Y. */
export function sphereGeometry(options: SphereOptions = {}): Geometry {
  checkOptions("sphereGeometry", options, ["radius", "widthSegments", "heightSegments"]);
  const radius = checkPositive("radius", options.radius ?? 1);
  const columns = checkSegments("widthSegments", options.widthSegments, 32, 3);
  const rows = checkSegments("heightSegments", options.heightSegments, 16, 2);
  const vertexAt = (u: number, v: number): [Triple, Triple] => {
    // Both sides of the seam, and all of a pole, must be the very same point, or cracks could open.
    const longitude = (u % 1) * 2 * Math.PI;
    const ring = sin((v % 1) * Math.PI);
    const [x, y, z] = [-cos(longitude) * ring, -cos(v * Math.PI), sin(longitude) * ring];
    return [
      [x * radius, y * radius, z * radius],
      [x, y, z],
    ];
  };
  return new Patches().add(columns, rows, vertexAt, true).toGeometry();
}
