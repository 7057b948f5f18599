// What the methods of a `CellGrid` take and give.
import { checkInstance, checkOptions } from "../check.ts";
import { type Color, toLinear } from "../math/color.ts";
import type { Vec3, Vec3Like } from "../math/vec3.ts";
import { Material } from "../scene/material.ts";
import type { Blocker, Style, Triple } from "./cell-map.ts";

export interface CellGridOptions {
  /** How many cells there are along x, y and z. */
  size: Vec3Like;
  /** The side of a cell; 1 by default. */
  cellSize?: number | undefined;
  /** For cells that are carved without one; plain white by default. */
  material?: Material | undefined;
}

export interface CellStyle {
  /** Of the walls. Each shows its whole map once, upright. */
  material?: Material | undefined;
  /** The colour of the light in the cells, which multiplies their walls. */
  tint?: Color | undefined;
}

export interface RoughenOptions {
  /** An integer; 1 by default. */
  seed?: number | undefined;
  /** The most cells of rock that are eaten away; 2 by default. */
  depth?: number | undefined;
  /** How many cells wide the hollows and bulges are; 3 by default. */
  scale?: number | undefined;
}

export interface CellInfo extends CellStyle {
  state: "open" | "sealed" | "solid";
  blocker: Blocker | null;
}

export interface CellHit {
  distance: number;
  point: Vec3;
  normal: Vec3;
  /** The cell in front of the wall. */
  cell: Triple;
  /** The solid or sealed cell behind it, or `null` where the grid ends. */
  behind: Triple | null;
  blocker: Blocker | null;
}

export function toStyle(owner: string, style: CellStyle): Style {
  const { material, tint } = checkOptions(owner, style, ["material", "tint"]);
  if (material !== undefined) checkInstance("material", material, Material, "a Material");
  const linear = tint === undefined ? undefined : toLinear("tint", tint);
  // An array is copied, since the caller may go on to change it.
  return { material, tint: Array.isArray(tint) ? Object.freeze(linear) : tint };
}
