/** The width over height that the demos are composed for. */
export const COMPOSED_ASPECT = 1.75;

/** A vertical field of view, widened in a narrow picture so that the sides of the scene stay in it. */
export function fittedFov(degrees: number, { width, height }: { width: number; height: number }): number {
  const widening = Math.max((COMPOSED_ASPECT * height) / Math.max(width, 1), 1);
  return (Math.atan(Math.tan((degrees * Math.PI) / 360) * widening) * 360) / Math.PI;
}
