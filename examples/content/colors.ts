import type { Color } from "rastile";

/** sRGB red, green and blue from 0 to 255, and perhaps alpha. */
export type Rgb = readonly number[];

/** Amber, coral, violet, cyan and amber again. */
export const SPECTRUM: readonly Rgb[] = [
  [255, 186, 84],
  [255, 110, 96],
  [186, 116, 240],
  [80, 204, 230],
  [255, 186, 84],
];

/** `from` at a share of 0 or less, `to` at 1 or more. */
export function mix(from: Rgb, to: Rgb, share: number): Rgb {
  const clamped = Math.min(Math.max(share, 0), 1);
  return from.map((channel, index) => channel + (to[index] - channel) * clamped);
}

/** Runs evenly through the stops as the share goes from 0 to 1. */
export function gradient(stops: readonly Rgb[], share: number): Rgb {
  const place = share * (stops.length - 1);
  const first = Math.min(Math.max(Math.floor(place), 0), stops.length - 2);
  return mix(stops[first], stops[first + 1], place - first);
}

/** As `0xrrggbb`. */
export function toHex([red, green, blue]: Rgb): number {
  return (red << 16) | (green << 8) | blue;
}

/** As vertex colours are given: linear, from 0 to 1. */
export function toLinear(color: Rgb): number[] {
  return color.map((byte) => (byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4));
}

/** The same for a colour as the loaders give it: `0xrrggbb`, or linear already. */
export function colorToLinear(color: Color): number[] {
  if (typeof color === "string") throw new Error(`Expected a colour in numbers, not "${color}"`);
  return typeof color === "number" ? toLinear([color >> 16, (color >> 8) & 255, color & 255]) : [...color];
}

/** The sRGB byte of a linear value. */
export function toByte(linear: number): number {
  return Math.round(255 * (linear <= 0.0031308 ? linear * 12.92 : 1.055 * Math.min(linear, 1) ** (1 / 2.4) - 0.055));
}
