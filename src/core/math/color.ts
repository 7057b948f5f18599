import { colord, extend, type Plugin } from "colord";
import names from "colord/plugins/names";
import { refuse } from "../check.ts";
import { LINEAR_FROM_BYTE } from "./srgb.ts";

extend([names as unknown as Plugin]);

/** An sRGB colour: `0xrrggbb`, or a CSS string such as `"tomato"`, `"#f64"` or `"hsl(9 100% 64%)"`. */
export type Color = number | string;

/** The colour as four sRGB bytes in a little-endian word, red first: the form of a pixel. */
export function packColor(name: string, color: Color): number {
  if (typeof color === "number" && Number.isInteger(color) && color >= 0 && color <= 0xffffff) {
    return (0xff000000 | ((color & 0xff) << 16) | (color & 0xff00) | (color >> 16)) >>> 0;
  }
  const parsed = typeof color === "string" ? colord(color) : undefined;
  if (!parsed?.isValid()) refuse(name, "a colour: 0xrrggbb or a CSS string", color);
  const { r, g, b, a } = parsed.toRgb();
  return ((Math.round(a * 255) << 24) | (b << 16) | (g << 8) | r) >>> 0;
}

/** Writes the linear red, green and blue of a packed colour at `offset`. */
export function writeLinear(packed: number, target: Float32Array | number[], offset = 0, intensity = 1): void {
  for (let channel = 0; channel < 3; channel++) {
    target[offset + channel] = LINEAR_FROM_BYTE[(packed >>> (8 * channel)) & 0xff] * intensity;
  }
}
