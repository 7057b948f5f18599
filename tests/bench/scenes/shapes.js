// Geometry as plain arrays: { positions, normals, uvs, indices }.
import { vec3 } from "gl-matrix";
import { times } from "./random.js";

const TURN = 2 * Math.PI;
const NUDGE = 1e-5;

/** A grid over `pointAt(u, v)`, each from 0 to 1. From the front, u runs to the right and v upward. */
export function surface(columns, rows, pointAt, [uRepeats, vRepeats] = [1, 1]) {
  const shape = { positions: [], normals: [], uvs: [], indices: [] };
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const [u, v] = [column / columns, row / rows];
      shape.positions.push(...pointAt(u, v));
      shape.normals.push(...normalAt(pointAt, u, v));
      shape.uvs.push(u * uRepeats, v * vRepeats);
      const below = row * (columns + 1) + column;
      const above = below + columns + 1;
      if (row < rows && column < columns) shape.indices.push(below, below + 1, above + 1, below, above + 1, above);
    }
  }
  return shape;
}

function normalAt(pointAt, u, v) {
  // At a pole, u goes nowhere; just beside it, it does.
  v = Math.min(Math.max(v, NUDGE), 1 - 2 * NUDGE);
  const point = pointAt(u, v);
  const right = vec3.subtract([], pointAt(u + NUDGE, v), point);
  const up = vec3.subtract([], pointAt(u, v + NUDGE), point);
  return vec3.normalize([], vec3.cross([], right, up));
}

function merge(shapes) {
  const merged = { positions: [], normals: [], uvs: [], indices: [] };
  for (const { positions, normals, uvs, indices } of shapes) {
    merged.indices.push(...indices.map((index) => index + merged.positions.length / 3));
    merged.positions.push(...positions);
    merged.normals.push(...normals);
    merged.uvs.push(...uvs);
  }
  return merged;
}

/** Two triangles around `center`, with sides `right` and `up`. */
export function rectangle(center, right, up, repeats) {
  const pointAt = (u, v) => times(3, (axis) => center[axis] + (u - 0.5) * right[axis] + (v - 0.5) * up[axis]);
  return surface(1, 1, pointAt, repeats);
}

/** A unit cube. */
export function cube(repeats) {
  const face = (normal, up) => rectangle(vec3.scale([], normal, 0.5), vec3.cross([], up, normal), up, repeats);
  const faces = [-1, 1].flatMap((sign) => [
    face([sign, 0, 0], [0, 1, 0]),
    face([0, 0, sign], [0, 1, 0]),
    face([0, sign, 0], [0, 0, 1]),
  ]);
  return merge(faces);
}

/** A shape turned about the y axis. `profileAt(v, angle)` gives a radius and a height. */
export function lathe(columns, rows, profileAt, repeats) {
  const pointAt = (u, v) => {
    const [radius, height] = profileAt(v, u * TURN);
    return [radius * Math.sin(u * TURN), height, radius * Math.cos(u * TURN)];
  };
  return surface(columns, rows, pointAt, repeats);
}

export function ball(columns, rows) {
  return lathe(columns, rows, (v) => [Math.sin(v * Math.PI), -Math.cos(v * Math.PI)]);
}

export function ring(columns, rows) {
  return lathe(columns, rows, (v) => [1 + 0.45 * Math.cos(v * TURN), 0.45 * Math.sin(v * TURN)]);
}

/** A ribbed tube tied in a trefoil, about 7 units across, of 2 * columns * rows triangles. */
export function trefoil(columns, rows, random) {
  const [ribPhase, swellPhase] = [random.angle(), random.angle()];
  const pointAt = (u, v) => {
    const [along, around] = [u * TURN, v * TURN];
    const ribs = 0.05 * Math.sin(60 * along + 3 * around + ribPhase);
    const thickness = 0.62 + ribs + 0.08 * Math.sin(9 * along + swellPhase);
    const radius = 2.1 + Math.cos(3 * along) + thickness * Math.cos(around);
    const height = Math.sin(3 * along) + thickness * Math.sin(around);
    return [radius * Math.sin(2 * along), height, radius * Math.cos(2 * along)];
  };
  return surface(columns, rows, pointAt, [8, 1]);
}
