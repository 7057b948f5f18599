// From a file's 255 colours and their materials to kinds of block.
import type { BlockOptions } from "../../voxels/block-types.ts";
import type { Attributes, VoxFile } from "./parse-vox.ts";

const COLOR_COUNT = 255;
/** Blocks have no reflections, so even the clearest glass keeps this much opacity to be seen by. */
const CLEAR_GLASS = 0.2;
const CLOUD = 0.4;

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

/** Transparency has had three names over the versions. Materials of other types keep stale values for it. */
function opacityOf(material: Attributes | undefined): number {
  const type = material?.get("_type");
  if (type === "_media") return CLOUD;
  if (!material || (type !== "_glass" && type !== "_blend")) return 1;
  const clearness = Number(material.get("_trans") ?? material.get("_alpha") ?? material.get("_weight")) || 0;
  return 1 - Math.min(Math.max(clearness, 0), 1) * (1 - CLEAR_GLASS);
}

/** From colour 1 on. */
export function blocksOf({ palette, materials }: VoxFile): BlockOptions[] {
  const colors = palette
    ? Array.from({ length: COLOR_COUNT }, (_, index) =>
        palette.subarray(index * 4, index * 4 + 3).reduce((color, byte) => (color << 8) | byte, 0),
      )
    : defaultPalette();
  return colors.map((color, index) => ({ color, opacity: opacityOf(materials.get(index + 1)) }));
}
