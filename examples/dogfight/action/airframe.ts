// The shape of a fighter, in metres. Its nose points along -z.
import { Geometry, Vec3, type Vec3Like } from "rastile";
import { TURN } from "../numbers.ts";

/** An ellipse. The cross product of its two radii points at the next section. */
type Section = [center: Vec3Like, first: Vec3Like, second: Vec3Like];

const SIDES = 14;

/** Stretches a smooth skin over each list of sections. */
function loft(...parts: Section[][]): Geometry {
  const [positions, indices]: number[][] = [[], []];
  for (const sections of parts) {
    for (const [index, [center, first, second]] of sections.entries()) {
      const ring = positions.length / 3;
      for (let side = 0; side < SIDES; side++) {
        const angle = (TURN * side) / SIDES;
        positions.push(...new Vec3().copy(center).addScaled(first, Math.cos(angle)).addScaled(second, Math.sin(angle)));
        const [here, next] = [ring + side, ring + ((side + 1) % SIDES)];
        if (index > 0) indices.push(here - SIDES, next - SIDES, next, here - SIDES, next, here);
      }
    }
  }
  return new Geometry({ positions, indices }).computeVertexNormals();
}

function body(stations: [z: number, y: number, halfWidth: number, halfHeight: number][]): Section[] {
  return stations.map(([z, y, halfWidth, halfHeight]) => [
    [0, y, z],
    [halfWidth, 0, 0],
    [0, halfHeight, 0],
  ]);
}

/** An elliptical wing from tip to tip, whose leading edge is straighter than its trailing one. */
function wing(halfSpan: number, halfChord: number, y: number, z: number, dihedral: number): Section[] {
  return Array.from({ length: 17 }, (_, index) => {
    const x = -halfSpan * Math.cos((Math.PI * index) / 16);
    const radius = halfChord * Math.sin((Math.PI * index) / 16) ** 0.85;
    return [
      [x, y + dihedral * Math.abs(x), z + 0.3 * radius],
      [0, 0.13 * radius, 0],
      [0, 0, radius],
    ];
  });
}

function fin(stations: [y: number, z: number, halfChord: number][]): Section[] {
  return stations.map(([y, z, halfChord]) => [
    [0, y, z],
    [0, 0, halfChord],
    [0.1 * halfChord, 0, 0],
  ]);
}

export const WING_TIPS = [-5.5, 5.5].map((x) => new Vec3(x, 0.15, -0.9));

export function airframeGeometry(): Geometry {
  // biome-ignore format: a table
  const fuselage = body([
    [-4.3, 0, 0, 0], [-4.1, 0, 0.19, 0.19], [-3.7, 0, 0.36, 0.36], [-3.6, -0.02, 0.46, 0.5], [-2.8, -0.05, 0.58, 0.66],
    [-1.4, -0.03, 0.62, 0.74], [0.2, 0, 0.58, 0.74], [1.8, 0.08, 0.44, 0.6], [3.4, 0.18, 0.25, 0.38],
    [4.6, 0.25, 0.1, 0.22], [4.9, 0.27, 0, 0],
  ]);
  // biome-ignore format: a table
  const tail = fin([[0.1, 4.1, 0.85], [0.7, 4.25, 0.82], [1.3, 4.4, 0.66], [1.7, 4.5, 0.44], [1.88, 4.55, 0.2], [1.92, 4.56, 0]]);
  return loft(fuselage, wing(5.6, 1.3, -0.42, -1.1, 0.1), wing(2, 0.62, 0.35, 3.9, 0), tail);
}

export function canopyGeometry(): Geometry {
  // biome-ignore format: a table
  return loft(body([
    [-1.3, 0.6, 0, 0], [-1, 0.62, 0.28, 0.28], [-0.5, 0.66, 0.38, 0.48], [0.1, 0.66, 0.39, 0.52], [0.8, 0.62, 0.3, 0.38],
    [1.4, 0.58, 0, 0],
  ]));
}
