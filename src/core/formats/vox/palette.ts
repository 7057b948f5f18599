// From a file's 255 colours and their materials to kinds of block.
import { toLinear } from "../../math/color.ts";
import type { BlockOptions } from "../../voxels/block-types.ts";
import type { Attributes, VoxFile } from "./parse-vox.ts";

const COLOR_COUNT = 255;
/** Blocks do not refract, so even the clearest glass keeps this much opacity to be seen by. */
const CLEAR_GLASS = 0.2;
const CLOUD = 0.4;
const DEFAULT_ROUGHNESS = 0.1;
/** Each step of a light's power doubles its glow. */
const MOST_FLUX = 4;

/** MagicaVoxel's own: a cube of six levels without its black, then ramps of red, green, blue and grey. */
function defaultPalette(): number[] {
  const levels = [0xff, 0xcc, 0x99, 0x66, 0x33, 0x00];
  const steps = [0xee, 0xdd, 0xbb, 0xaa, 0x88, 0x77, 0x55, 0x44, 0x22, 0x11];
  const cube = levels.flatMap((red) =>
    levels.flatMap((green) => levels.map((blue) => (red << 16) | (green << 8) | blue)),
  );
  const ramps = [0x010000, 0x000100, 0x000001, 0x010101].flatMap((unit) => steps.map((step) => step * unit));
  return [...cube.slice(0, -1), ...ramps];
}

/** The first of these keys that the material has, from 0 to `most`. */
function amountOf(material: Attributes, keys: string[], most = 1): number {
  const amount = Number(keys.map((key) => material.get(key)).find(Boolean)) || 0;
  return Math.min(Math.max(amount, 0), most);
}

/** Each type's amount has had several names over the versions. Materials keep stale values for their former types. */
function blockOf(color: number, material: Attributes = new Map()): BlockOptions {
  const type = material.get("_type");
  const block: BlockOptions = { color };
  if (type === "_media") block.opacity = CLOUD;
  if (type === "_glass" || type === "_blend") {
    block.opacity = 1 - amountOf(material, ["_trans", "_alpha", "_weight"]) * (1 - CLEAR_GLASS);
  }
  if (type === "_metal" || type === "_blend") {
    block.metalness = amountOf(material, type === "_metal" ? ["_metal", "_weight"] : ["_metal"]);
    block.roughness = material.has("_rough") ? amountOf(material, ["_rough"]) : DEFAULT_ROUGHNESS;
  }
  if (type === "_emit") {
    const strength =
      amountOf(material, ["_emit", "_weight"]) * (1 << Math.round(amountOf(material, ["_flux"], MOST_FLUX)));
    const [red, green, blue] = toLinear("color", color);
    block.emissive = [red * strength, green * strength, blue * strength];
  }
  return block;
}

/** From colour 1 on. */
export function blocksOf({ palette, materials }: VoxFile): BlockOptions[] {
  const colors = palette
    ? Array.from({ length: COLOR_COUNT }, (_, index) =>
        palette.subarray(index * 4, index * 4 + 3).reduce((color, byte) => (color << 8) | byte, 0),
      )
    : defaultPalette();
  return colors.map((color, index) => blockOf(color, materials.get(index + 1)));
}
