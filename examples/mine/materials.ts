// The mine's walls, painted by formula. Every texture tiles, since each wall shows all of it.
import { Material } from "rastile";
import { gradient, mix, type Rgb } from "../content/colors.ts";
import { fractalNoise } from "../content/noise.ts";
import { inset, paint } from "../content/textures.ts";

const TEXELS = 128;

/** Noise that repeats over the unit square: four shifted copies, each fading out toward the side where it would jump. */
function tiledNoise(u: number, v: number, scale: number, layer: number): number {
  const at = (right: number, up: number): number => fractalNoise((u - right) * scale, (v - up) * scale, layer, 4);
  return (at(0, 0) * (1 - u) + at(1, 0) * u) * (1 - v) + (at(0, 1) * (1 - u) + at(1, 1) * u) * v;
}

/** Lit from above, and crossed by cracks. */
function stone(dark: Rgb, light: Rgb, scale: number): (u: number, v: number) => Rgb {
  return (u, v) => {
    const height = tiledNoise(u, v, scale, 1);
    const slope = height - tiledNoise(u, (v + 0.015) % 1, scale, 1);
    const face = mix(dark, light, 0.5 + 0.7 * height + 2.2 * slope);
    return mix([30, 24, 22], face, 0.55 + 14 * Math.abs(tiledNoise(u, v, scale / 2, 7)));
  };
}

function plating(u: number, v: number): Rgb {
  const [across, along] = [(u * 2) % 1, v];
  const edge = Math.min(across / 2, (1 - across) / 2, along, 1 - along);
  const rivet = Math.hypot((0.5 - Math.abs(across - 0.5)) / 2 - 0.06, ((along * 4) % 1) / 4 - 0.125);
  const isVent = u > 0.62 && u < 0.88 && v > 0.56 && v < 0.82 && (v * 20) % 1 < 0.5;
  const steel = mix([92, 102, 118], [176, 186, 200], 0.5 + 0.5 * tiledNoise(u, v, 3, 3) + (rivet < 0.016 ? 0.5 : 0));
  return mix([24, 28, 36], steel, isVent ? 0.15 : edge * 60);
}

function brickwork(u: number, v: number): Rgb {
  const row = Math.floor(v * 4);
  const column = (u * 2 + row / 2) % 2;
  const shade = 0.5 + 0.5 * fractalNoise(Math.floor(column) * 5, row * 5, 9) + 0.6 * tiledNoise(u, v, 6, 5);
  const joint = Math.min(inset(column % 1, 0.5) * 2, inset(0.5, (v * 4) % 1));
  return mix([38, 34, 32], mix([112, 84, 66], [196, 164, 128], shade), joint * 12);
}

function bulkhead(u: number, v: number): Rgb {
  const isStriped = Math.abs(v - 0.5) < 0.16;
  const stripe = ((u + v) * 4) % 1 < 0.5 ? [240, 184, 36] : [30, 28, 26];
  const steel = mix([104, 58, 48], [160, 96, 76], 0.5 + tiledNoise(u, v, 4, 11));
  return mix([20, 18, 20], isStriped ? stripe : steel, Math.min(inset(u, v), Math.abs(Math.abs(v - 0.5) - 0.17)) * 50);
}

// biome-ignore format: from crust to white heat
const HEAT = [[50, 8, 4], [170, 30, 6], [255, 120, 16], [255, 226, 130]];
const lava = (u: number, v: number): Rgb => gradient(HEAT, 1 - 4 * Math.abs(tiledNoise(u, v, 2, 13)));

const mesh = (u: number, v: number): Rgb => mix([150, 240, 255], [10, 50, 90], inset((u * 4) % 1, (v * 4) % 1) * 14);

/** Each is named after its key, by which a saved map finds it again. */
export function mineMaterials() {
  const textured = (name: string, colorAt: (u: number, v: number) => Rgb): Material =>
    new Material({ name, map: paint(TEXELS, colorAt) });
  return {
    rock: textured("rock", stone([84, 70, 60], [196, 172, 144], 3)),
    rubble: textured("rubble", stone([56, 54, 56], [170, 164, 160], 6)),
    brick: textured("brick", brickwork),
    plating: textured("plating", plating),
    door: textured("door", bulkhead),
    lava: Object.assign(textured("lava", lava), { shading: "unlit" }),
    field: Object.assign(textured("field", mesh), { shading: "unlit", blending: "additive" }),
  } satisfies Record<string, Material>;
}

export type MineMaterials = ReturnType<typeof mineMaterials>;
