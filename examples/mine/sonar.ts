// A post effect of the demo's own, which runs on the workers: a shell that spreads from a point and lights what it meets.
import { defineEffect } from "rastile/effects";

const SHELL_WIDTH = 7;

export default defineEffect<{ origin: number[]; radius: number; strength: number }>((pixel, parameters) => {
  const point = pixel.positionAt();
  if (!point) return;
  const { origin, radius, strength } = parameters;
  const [x, y, z] = [point[0] - origin[0], point[1] - origin[1], point[2] - origin[2]];
  const behind = radius - Math.sqrt(x * x + y * y + z * z);
  if (behind < 0 || behind > SHELL_WIDTH) return;
  const glow = strength * (1 - behind / SHELL_WIDTH) ** 3;
  pixel.green += 0.7 * glow;
  pixel.blue += 0.5 * glow;
});
