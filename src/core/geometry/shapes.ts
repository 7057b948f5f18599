import { checkBoolean, checkInteger, checkNumber, checkOptions, checkPositive, refuse } from "../check.ts";
import { cos, sin } from "../math/trig.ts";
import { Geometry } from "./geometry.ts";

const MAX_SEGMENTS = 4096;

type Triple = [number, number, number];
/** Without a UV, it has its place in the patch as one. */
type Vertex = [position: Triple, normal: Triple, uv?: [u: number, v: number]];
/** Whether a patch's first row, and its last, lies in one point. It gets no triangles of zero area there. */
type Poles = [bottom: boolean, top: boolean];

/** Collects rectangular patches of vertices. Each has u to the right and v upward, seen from its front. */
class Patches {
  readonly #arrays = { positions: [], normals: [], uvs: [], indices: [] } as Record<string, number[]>;

  add(columns: number, rows: number, vertexAt: (u: number, v: number) => Vertex, poles?: Poles): this {
    const { positions, normals, uvs, indices } = this.#arrays;
    const first = positions.length / 3;
    for (let row = 0; row <= rows; row++) {
      for (let column = 0; column <= columns; column++) {
        const [position, normal, uv = [column / columns, row / rows]] = vertexAt(column / columns, row / rows);
        positions.push(...position);
        normals.push(...normal);
        uvs.push(...uv);
        if (row === rows || column === columns) continue;
        const below = first + row * (columns + 1) + column;
        const above = below + columns + 1;
        if (!poles?.[0] || row > 0) indices.push(below, below + 1, above + 1);
        if (!poles?.[1] || row < rows - 1) indices.push(below, above + 1, above);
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
  const vertexAt = (u: number, v: number): Vertex => [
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
  const vertexAt = (u: number, v: number): Vertex => {
    // Both sides of the seam, and all of a pole, must be the very same point, or cracks could open.
    const longitude = (u % 1) * 2 * Math.PI;
    const ring = sin((v % 1) * Math.PI);
    const [x, y, z] = [-cos(longitude) * ring, -cos(v * Math.PI), sin(longitude) * ring];
    return [
      [x * radius, y * radius, z * radius],
      [x, y, z],
    ];
  };
  return new Patches().add(columns, rows, vertexAt, [true, true]).toGeometry();
}

export interface ConeOptions {
  /** 1 by default. */
  radius?: number | undefined;
  /** Along y; 1 by default. */
  height?: number | undefined;
  /** 32 by default. */
  radialSegments?: number | undefined;
  /** 1 by default. */
  heightSegments?: number | undefined;
  /** Leaves the flat ends out. */
  openEnded?: boolean | undefined;
  /** Where it starts, in radians from +Z toward +X; 0 by default. */
  thetaStart?: number | undefined;
  /** How far around it goes; all the way by default. */
  thetaLength?: number | undefined;
}

export interface CylinderOptions extends Omit<ConeOptions, "radius"> {
  /** 1 by default. */
  radiusTop?: number | undefined;
  /** 1 by default. */
  radiusBottom?: number | undefined;
}

const ROUND_OPTIONS = ["height", "radialSegments", "heightSegments", "openEnded", "thetaStart", "thetaLength"] as const;

/** A cylinder around the origin, along Y, with its texture upright around its side. */
export function cylinderGeometry(options: CylinderOptions = {}): Geometry {
  checkOptions("cylinderGeometry", options, ["radiusTop", "radiusBottom", ...ROUND_OPTIONS]);
  const top = checkNumber("radiusTop", options.radiusTop ?? 1, 0);
  const bottom = checkNumber("radiusBottom", options.radiusBottom ?? 1, 0);
  if (top + bottom === 0) refuse("radiusTop or radiusBottom", "above 0", 0, "out-of-range");
  const height = checkPositive("height", options.height ?? 1);
  const start = checkNumber("thetaStart", options.thetaStart ?? 0);
  const sweep = checkPositive("thetaLength", options.thetaLength ?? 2 * Math.PI);
  const isClosed = sweep === 2 * Math.PI;
  const columns = checkSegments("radialSegments", options.radialSegments, 32, isClosed ? 3 : 1);
  const rows = checkSegments("heightSegments", options.heightSegments, 1);
  const hasEnds = !checkBoolean("openEnded", options.openEnded ?? false);
  const directionAt = (u: number): [x: number, z: number] => {
    const theta = start + (isClosed ? u % 1 : u) * sweep;
    return [sin(theta), cos(theta)];
  };
  const slant = Math.sqrt(height * height + (bottom - top) * (bottom - top));
  const sideAt = (u: number, v: number): Vertex => {
    const [x, z] = directionAt(u);
    const radius = (1 - v) * bottom + v * top;
    return [
      [x * radius, (v - 0.5) * height, z * radius],
      [(x * height) / slant, (bottom - top) / slant, (z * height) / slant],
    ];
  };
  const patches = new Patches().add(columns, rows, sideAt, [bottom === 0, top === 0]);
  for (const up of hasEnds ? [1, -1] : []) {
    const radius = up > 0 ? top : bottom;
    const endAt = (u: number, v: number): Vertex => {
      const [x, z] = directionAt(u).map((part) => part * (up > 0 ? 1 - v : v));
      return [
        [x * radius, (up * height) / 2, z * radius],
        [0, up, 0],
        [(1 + z) / 2, (1 + up * x) / 2],
      ];
    };
    if (radius > 0) patches.add(columns, 1, endAt, [up < 0, up > 0]);
  }
  return patches.toGeometry();
}

/** A cone around the origin, with its tip toward +Y. */
export function coneGeometry(options: ConeOptions = {}): Geometry {
  const { radius = 1, ...rest } = checkOptions("coneGeometry", options, ["radius", ...ROUND_OPTIONS]);
  return cylinderGeometry({ ...rest, radiusTop: 0, radiusBottom: checkPositive("radius", radius) });
}
