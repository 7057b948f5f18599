// The seven ways in which a primitive joins its vertices.
import type { Geometry } from "../../geometry/geometry.ts";
import { type Drawable, Lines, type LinesOptions, Mesh, Points } from "../../scene/drawables.ts";
import type { Material } from "../../scene/material.ts";
import type { Entry } from "./entry.ts";

export interface Mode {
  /** How many more corners each further primitive takes. */
  step: number;
  countPrimitives(corners: number): number;
  /** For strips and fans, which become lists of triangles: the place of a triangle's corner in the file's list. */
  cornerOf?: (triangle: number, corner: number) => number;
  draw(geometry: Geometry, material: Material): Drawable;
}

function separate(step: number, draw: Mode["draw"]): Mode {
  return { step, draw, countPrimitives: (corners) => Math.floor(corners / step) };
}

function joined(cornerOf: Mode["cornerOf"]): Mode {
  return { step: 1, cornerOf, draw: asMesh, countPrimitives: (corners) => Math.max(corners - 2, 0) };
}

function asMesh(geometry: Geometry, material: Material): Drawable {
  return new Mesh(geometry, material);
}

function asLines(mode: LinesOptions["mode"]): Mode["draw"] {
  return (geometry, material) => new Lines(geometry, material, { mode });
}

export const DRACO = "KHR_draco_mesh_compression";
const TRIANGLES = 4;

/** Draco decodes to a list of triangles, even if the primitive was a strip. */
export function modeOf(primitive: Entry): Mode {
  const mode = primitive.choice("mode", MODES, TRIANGLES);
  return mode.cornerOf && primitive.extension(DRACO) ? MODES[TRIANGLES] : mode;
}

const MODES: Record<number, Mode> = {
  0: separate(1, (geometry, material) => new Points(geometry, material)),
  1: separate(2, asLines("pairs")),
  2: separate(1, asLines("loop")),
  3: separate(1, asLines("strip")),
  [TRIANGLES]: separate(3, asMesh),
  // Every other triangle of a strip is turned over, so that all face one way.
  5: joined((triangle, corner) => triangle + (triangle % 2 === 0 ? corner : (3 - corner) % 3)),
  6: joined((triangle, corner) => (corner === 2 ? 0 : triangle + corner + 1)),
};
