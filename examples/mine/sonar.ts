// A post effect of the demo's own, which runs on the workers: a shell that spreads from a point and lights what it meets.
import { defineEffect } from "rastile/effects";

const SHELL_WIDTH = 7;

export default defineEffect<{ origin: number[]; radius: number; strength: number }>((pixel, parameters) => {
  const point = pixel.positionAt();
  if (!point) return;
  const behind = parameters.radius - point.distance(parameters.origin);
  if (behind < 0 || behind > SHELL_WIDTH) return;
  const glow = parameters.strength * (1 - behind / SHELL_WIDTH) ** 3;
  pixel.green += 0.7 * glow;
  pixel.blue += 0.5 * glow;
});
