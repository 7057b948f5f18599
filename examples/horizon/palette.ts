// 4,096 colours: 256 tones along a few ramps, each in 16 shades. A voxel takes the tone of its place and any shade.
import type { VoxelWorld } from "rastile";
import { gradient, type Rgb, toHex } from "../content/colors.ts";

export const SHADE_COUNT = 16;
/** How much brighter the lightest shade is than the darkest. */
const SHADE_RANGE = 0.26;

interface Ramp {
  tones: number;
  stops: Rgb[];
}

// biome-ignore format: one ramp to a line
const RAMPS = {
  rock: { tones: 32, stops: [[70, 68, 80], [132, 104, 90], [104, 100, 104], [166, 128, 98], [120, 114, 112], [150, 148, 154]] },
  sand: { tones: 32, stops: [[70, 100, 110], [176, 170, 132], [228, 212, 160]] },
  grass: { tones: 128, stops: [[58, 122, 54], [96, 156, 60], [148, 170, 72], [172, 158, 92]] },
  leaves: { tones: 48, stops: [[26, 78, 50], [48, 108, 46], [96, 130, 42], [200, 130, 44]] },
  snow: { tones: 16, stops: [[196, 208, 226], [226, 228, 232]] },
} satisfies Record<string, Ramp>;

const GLASS_COLORS = [0x7fe6ff, 0xff8fc8, 0xffd27a];

export type RampName = keyof typeof RAMPS;

export class Palette {
  readonly water: number;
  readonly glass: number[];
  readonly #firstIds = {} as Record<RampName, number>;

  /** Defines its blocks in the world. */
  constructor(world: VoxelWorld) {
    for (const [name, { tones, stops }] of Object.entries(RAMPS)) {
      this.#firstIds[name as RampName] = world.blockTypes.length;
      for (let index = 0; index < tones * SHADE_COUNT; index++) {
        const tone = gradient(stops, Math.floor(index / SHADE_COUNT) / (tones - 1));
        const light = 1 + SHADE_RANGE * ((index % SHADE_COUNT) / (SHADE_COUNT - 1) - 0.5);
        world.defineBlock({ color: toHex(tone.map((channel) => Math.min(channel * light, 255))) });
      }
    }
    this.water = world.defineBlock({ color: 0x2a78c0, opacity: 0.7, solid: false });
    this.glass = GLASS_COLORS.map((color) => world.defineBlock({ color, opacity: 0.45 }));
  }

  /** The id of the darkest shade at that share of a ramp. The other shades follow it. */
  tone(ramp: RampName, share: number): number {
    const { tones } = RAMPS[ramp];
    return this.#firstIds[ramp] + SHADE_COUNT * Math.min(Math.max(Math.floor(share * tones), 0), tones - 1);
  }
}
