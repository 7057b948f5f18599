// A shader's cost grows with its pixels, so the WebGL demos draw a limited number and let the browser scale them up.
import type { Size } from "./demo.ts";

/** Each stands for as many pixels as a 16:9 picture of that height has. */
export const RESOLUTIONS = ["240p", "360p", "540p", "720p", "1080p"] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

/** The size at which to draw for an element: its own in device pixels, or less. */
export function drawingSize({ clientWidth, clientHeight }: HTMLElement, resolution: Resolution): Size {
  const mostPixels = (Number.parseInt(resolution, 10) ** 2 * 16) / 9;
  const scale = Math.min(devicePixelRatio, Math.sqrt(mostPixels / (clientWidth * clientHeight)));
  const scaled = (length: number): number => Math.max(Math.round(length * scale), 1);
  return { width: scaled(clientWidth), height: scaled(clientHeight) };
}
