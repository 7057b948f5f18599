import { mat4 } from "gl-matrix";
import { times } from "./random.js";

/** A lap draws a scene once in each pose, so every sample covers the same frames, however fast the renderer is. */
export const POSE_COUNT = 4;

/** One value for each pose, from a time that runs from 0 to 1. */
export const forEachPose = (at) => times(POSE_COUNT, (pose) => at(pose / (POSE_COUNT - 1)));

/** A matrix that scales, turns about an axis, and moves. */
export function place(position, { scale = [1, 1, 1], axis = [0, 1, 0], angle = 0 } = {}) {
  const matrix = mat4.fromTranslation([], position);
  return mat4.scale(matrix, mat4.rotate(matrix, matrix, angle, axis), scale);
}

/** A view of the origin from a circle around it. */
export function orbit(angle, radius, height) {
  return { eye: [radius * Math.sin(angle), height, radius * Math.cos(angle)], target: [0, 0, 0] };
}
