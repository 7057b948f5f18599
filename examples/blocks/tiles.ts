// The blocks' pixel art, by formula. A tile gives the colour of each of its texels, with y upward.
import type { BlockOptions, Texture } from "rastile";
import { mix, type Rgb } from "../content/colors.ts";
import { hashNoise } from "../content/noise.ts";
import { paint } from "../content/textures.ts";
import { element } from "../gallery/dom.ts";

type Tile = (x: number, y: number) => Rgb;

const SIZE = 16;
const CLEAR = [70, 120, 56, 0];

/** Four shades between two colours, in grains of that width and height. */
function speckle(dark: Rgb, light: Rgb, width = 1, height = 1): Tile {
  return (x, y) =>
    mix(dark, light, Math.floor(4 * hashNoise(Math.floor(x / width), Math.floor(y / height), dark[0])) / 3);
}

const fromEdge = (x: number, y: number): number => Math.min(x, y, SIZE - 1 - x, SIZE - 1 - y);
const turf = speckle([88, 152, 58], [118, 182, 74]);
const dirt = speckle([116, 82, 56], [146, 108, 76]);
const bark = speckle([76, 56, 36], [114, 88, 54], 1, 4);
const board = speckle([172, 134, 82], [198, 162, 104], 4, 1);
const clay = speckle([152, 70, 54], [184, 96, 74], 2, 1);
const leaf = speckle([44, 104, 40], [84, 152, 58]);

/** Rows four texels high with joints between them, and across them every `length`. */
function courses(face: Tile, joint: Rgb, length: number): Tile {
  return (x, y) => (y % 4 === 0 || (x + ((y >> 2) * length) / 2 + 3) % length === 0 ? joint : face(x, y));
}

interface Kind extends Omit<BlockOptions, "texture"> {
  side: Tile;
  top?: Tile;
  bottom?: Tile;
}

/** In the order of their ids, from 1. */
const KINDS = {
  grass: { side: (x, y) => (y > 10 + 3 * hashNoise(x) ? turf : dirt)(x, y), top: turf, bottom: dirt },
  dirt: { side: dirt },
  stone: { side: speckle([112, 114, 120], [146, 148, 152], 2, 1) },
  sand: { side: speckle([214, 198, 148], [234, 222, 174]) },
  log: {
    side: bark,
    top: (x, y) => (fromEdge(x, y) === 0 ? bark(x, y) : mix(board(x, y), bark(x, y), (fromEdge(x, y) % 2) * 0.4)),
  },
  leaves: { side: (x, y) => (hashNoise(x, y, 9) < 0.16 ? CLEAR : leaf(x, y)), alphaTest: 0.5 },
  planks: { side: courses(board, [122, 92, 54], 16) },
  brick: { side: courses(clay, [196, 186, 174], 8) },
  glass: {
    side: (x, y) => [214, 238, 248, fromEdge(x, y) === 0 ? 255 : y - x === 5 && x > 1 && x < 8 ? 190 : 50],
    opacity: 0.95,
  },
  water: { side: speckle([40, 108, 196], [54, 128, 212], 4, 1), opacity: 0.72, solid: false },
} satisfies Record<string, Kind>;

export type BlockName = keyof typeof KINDS;

export const BLOCK_NAMES = Object.keys(KINDS) as BlockName[];
export const BLOCKS = Object.fromEntries(BLOCK_NAMES.map((name, index) => [name, index + 1])) as Record<
  BlockName,
  number
>;

function toTexture(tile: Tile | undefined): Texture | undefined {
  return tile && paint(SIZE, (u, v) => tile(Math.floor(u * SIZE), Math.floor(v * SIZE)), { filter: "nearest" });
}

export function blockOptions(name: BlockName): BlockOptions {
  const { side, top, bottom, ...options }: Kind = KINDS[name];
  return { name, texture: { side: toTexture(side), top: toTexture(top), bottom: toTexture(bottom) }, ...options };
}

/** A block's side, as a CSS background. */
export function iconOf(name: BlockName): string {
  const image = new ImageData(SIZE, SIZE);
  image.data.fill(255);
  for (let texel = 0; texel < SIZE * SIZE; texel++) {
    image.data.set(KINDS[name].side(texel % SIZE, SIZE - 1 - Math.floor(texel / SIZE)), texel * 4);
  }
  const canvas = element("canvas", { width: SIZE, height: SIZE });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  return `url(${canvas.toDataURL()}) center / cover`;
}
