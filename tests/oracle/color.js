import { colord, extend } from "colord";
import names from "colord/plugins/names";

extend([names]);

export const clamp = (value, min = 0, max = 1) => Math.min(Math.max(value, min), max);

export function linearFromByte(byte) {
  const encoded = byte / 255;
  return encoded <= 0.04045 ? encoded / 12.92 : ((encoded + 0.055) / 1.055) ** 2.4;
}

export function byteFromLinear(linear) {
  const light = clamp(linear);
  return Math.round(255 * (light <= 0.0031308 ? light * 12.92 : 1.055 * light ** (1 / 2.4) - 0.055));
}

/** The four sRGB bytes of `0xrrggbb`, of a CSS string, or of `null`, which is transparent. */
export function bytesOf(color) {
  if (color === null) return [0, 0, 0, 0];
  if (typeof color === "number") return [color >> 16, (color >> 8) & 255, color & 255, 255];
  const { r, g, b, a } = colord(color).toRgb();
  return [r, g, b, Math.round(a * 255)];
}

/** Linear red, green and blue. */
export function linearOf(color) {
  return Array.isArray(color) ? color : bytesOf(color).slice(0, 3).map(linearFromByte);
}
