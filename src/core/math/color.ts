import { colord, extend, type Plugin } from "colord";
import names from "colord/plugins/names";
import { checkNumber, refuse } from "../check.ts";
import { byteFromLinear, LINEAR_FROM_BYTE } from "./srgb.ts";

/**
 * `0xrrggbb` or a CSS string such as `"tomato"`, both in sRGB; or `[red, green, blue]` as linear light. The alpha of a
 * CSS colour makes a surface translucent, and a light dimmer.
 */
export type Color = number | string | readonly number[];

export function toLinear(name: string, color: Color): [red: number, green: number, blue: number] {
  if (Array.isArray(color) && color.length === 3) {
    const channelAt = (index: number): number => checkNumber(`${name}[${index}]`, color[index], 0);
    return [channelAt(0), channelAt(1), channelAt(2)];
  }
  const pixel = packColor(name, color);
  return [
    LINEAR_FROM_BYTE[pixel & 0xff],
    LINEAR_FROM_BYTE[(pixel >> 8) & 0xff],
    LINEAR_FROM_BYTE[(pixel >> 16) & 0xff],
  ];
}

export function alphaOf(name: string, color: Color): number {
  return typeof color === "string" ? (packColor(name, color) >>> 24) / 255 : 1;
}

/** For surfaces: the linear colour with straight alpha. */
export function toRgba(name: string, color: Color): [red: number, green: number, blue: number, alpha: number] {
  return [...toLinear(name, color), alphaOf(name, color)];
}

/** For light that is added: the linear colour times its alpha. */
export function toLight(name: string, color: Color): [red: number, green: number, blue: number] {
  const [red, green, blue, alpha] = toRgba(name, color);
  return [red * alpha, green * alpha, blue * alpha];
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
