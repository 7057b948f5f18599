import { colord, extend, type Plugin } from "colord";
import names from "colord/plugins/names";
import { checkNumber, refuse } from "../check.ts";
import { byteFromLinear, LINEAR_FROM_BYTE } from "./srgb.ts";

/** `0xrrggbb` or a CSS string such as `"tomato"`, both in sRGB; or `[red, green, blue]` as linear light. */
export type Color = number | string | readonly [red: number, green: number, blue: number];

export function toLinear(name: string, color: Color): [red: number, green: number, blue: number] {
  const linear: [number, number, number] = [0, 0, 0];
  if (!Array.isArray(color) || color.length !== 3) writeLinear(packColor(name, color), linear);
  else for (const channel of [0, 1, 2]) linear[channel] = checkNumber(`${name}[${channel}]`, color[channel], 0);
  return linear;
}

/** The colour as four sRGB bytes in a little-endian word, red first: the form of a pixel. */
export function packColor(name: string, color: Color): number {
  if (typeof color === "number" && Number.isInteger(color) && color >= 0 && color <= 0xffffff) {
    return (0xff000000 | ((color & 0xff) << 16) | (color & 0xff00) | (color >> 16)) >>> 0;
  }
  if (Array.isArray(color) && color.length === 3) {
    const [red, green, blue] = toLinear(name, color).map(byteFromLinear);
    return packColor(name, (red << 16) | (green << 8) | blue);
  }
  // Here and not at the top, so that importing has no side effect. A plugin is only added once.
  extend([names as unknown as Plugin]);
  const parsed = typeof color === "string" ? colord(color) : undefined;
  if (!parsed?.isValid()) refuse(name, "a colour: 0xrrggbb, a CSS string or linear [r, g, b]", color);
  const { r, g, b, a } = parsed.toRgb();
  return ((Math.round(a * 255) << 24) | (b << 16) | (g << 8) | r) >>> 0;
}

/** Writes the linear red, green and blue of a packed colour at `offset`. */
export function writeLinear(packed: number, target: Float32Array | number[], offset = 0): void {
  for (let channel = 0; channel < 3; channel++) {
    target[offset + channel] = LINEAR_FROM_BYTE[(packed >>> (8 * channel)) & 0xff];
  }
}
