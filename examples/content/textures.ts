// Textures are painted by formula, so the gallery needs no image files.
import { type SamplerOptions, Texture } from "rastile";
import { gradient, mix, type Rgb } from "./colors.ts";
import { fractalNoise } from "./noise.ts";

const TURN = 2 * Math.PI;

/** A square texture of what `colorAt` gives for each texel's centre. */
export function paint(size: number, colorAt: (u: number, v: number) => Rgb, sampler: SamplerOptions = {}): Texture {
  const data = new Uint8ClampedArray(size * size * 4).fill(255);
  for (let texel = 0; texel < size * size; texel++) {
    data.set(colorAt(((texel % size) + 0.5) / size, (Math.floor(texel / size) + 0.5) / size), texel * 4);
  }
  return new Texture({ width: size, height: size, data, ...sampler });
}

/** How far a point of the unit square is from its nearest side. */
export const inset = (u: number, v: number): number => Math.min(u, v, 1 - u, 1 - v);

/** Four slabs of slate, light and dark. It repeats. */
export function floorTexture(): Texture {
  return paint(256, (u, v) => {
    const isLight = u < 0.5 === v < 0.5;
    const slab = mix([52, 58, 76], [104, 112, 134], (isLight ? 0.65 : 0.3) + 0.2 * fractalNoise(u * 5, v * 5, 0, 4));
    return mix([26, 29, 40], slab, inset((u * 2) % 1, (v * 2) % 1) * 50);
  });
}

export function marbleTexture(): Texture {
  return paint(256, (u, v) => {
    const vein = Math.abs(Math.sin((u + v) * 4 + 3 * fractalNoise(u * 1.5, v * 1.5, 3, 5)));
    return mix([128, 130, 146], [236, 232, 226], vein ** 0.4);
  });
}

/** Planks in a frame, with a brace across them. */
export function crateTexture(): Texture {
  const beam = 0.12;
  const wood = (along: number, across: number, board: number): Rgb =>
    mix([140, 88, 44], [218, 164, 100], 0.55 + 0.6 * fractalNoise(along * 1.5, across * 22, board * 7, 3));
  const shaded = (color: Rgb, light: number): Rgb => mix([46, 27, 14], color, light);
  return paint(256, (u, v) => {
    const [pastFrame, pastBrace] = [inset(u, v) - beam, Math.abs(u - v) * Math.SQRT1_2 - beam / 2];
    if (pastFrame < 0) return Math.abs(v - 0.5) > 0.5 - beam ? wood(u, v, -1) : wood(v, u, -2);
    if (pastBrace < 0) return shaded(wood(u + v, u - v, -3), 0.4 + pastFrame * 60);
    const pastGap = 0.5 - Math.abs(((v * 6) % 1) - 0.5);
    return shaded(wood(u, v, Math.floor(v * 6)), 0.2 + Math.min(0.55, pastFrame * 14, pastBrace * 14, pastGap * 9));
  });
}

// biome-ignore format: one colour for each height
const SEA_COLORS = [[14, 42, 104], [22, 76, 148], [58, 150, 190]];
// biome-ignore format: one colour for each height
const LAND_COLORS = [[216, 200, 140], [84, 150, 72], [48, 112, 60], [126, 104, 76], [240, 240, 240]];

/** Seas, land and ice, for a sphere. */
export function planetTexture(): Texture {
  return paint(384, (u, v) => {
    const [ring, y] = [Math.sin(v * Math.PI), Math.cos(v * Math.PI)];
    const height = fractalNoise(Math.cos(u * TURN) * ring + 4, y, Math.sin(u * TURN) * ring, 5) - 0.03;
    const ground = height < 0 ? gradient(SEA_COLORS, 1 + height * 4) : gradient(LAND_COLORS, height * 1.8);
    return mix(ground, [240, 246, 252], (Math.abs(y) + height * 0.2 - 0.93) * 40);
  });
}

/** A beach ball's stripes in two greys, to be tinted. */
export function stripeTexture(): Texture {
  return paint(128, (u) => mix([120, 120, 120], [255, 255, 255], 0.5 + 6 * Math.sin(4 * u * TURN)));
}

/** A soft black disc, to lay under things. */
export function shadowTexture(): Texture {
  const shadowAt = (u: number, v: number): Rgb => {
    const reach = Math.min(2 * Math.hypot(u - 0.5, v - 0.5), 1);
    return [0, 0, 0, 215 * (1 - reach * reach) ** 2];
  };
  return paint(64, shadowAt, { wrap: "clamp" });
}
