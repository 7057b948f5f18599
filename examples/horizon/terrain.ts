// Mountains, lakes, woods, caves and glass domes. A plot depends only on its coordinates, so any order will do.
import type { VoxelWorld } from "rastile";
import { fractalNoise, hashNoise } from "../content/noise.ts";
import { Palette, SHADE_COUNT } from "./palette.ts";

export const WORLD_SIZE = 1024;
export const WORLD_HEIGHT = 128;
/** The side of a plot, which is that of the world's chunks. */
export const PLOT_SIZE = 32;

const WATER_LEVEL = 46;
const TREE_LINE = 84;
const SNOW_LINE = 102;
/** Ground that rises by more than this in a block is bare. */
const STEEPEST_SOIL = 1.25;
const DOME_RADIUS = 14;
const TREE_TRIES = 26;
/** Each system of caves winds about one height. */
const CAVE_LEVELS = [26, 58, 76];

/** The ground's height in a column, not rounded. */
export function groundHeight(x: number, z: number): number {
  const land = fractalNoise(x / 430, z / 430, 11, 2);
  const ridges = 1 - Math.abs(fractalNoise(x / 210, z / 210, 23, 4));
  const highland = Math.min(Math.max(land * 1.9 + 0.2, 0), 1);
  const hills = 7 * fractalNoise(x / 70, z / 70, 37, 3);
  return Math.min(56 + 24 * Math.min(land, 0.2) + hills + 58 * highland * highland * ridges ** 3, WORLD_HEIGHT - 1);
}

const indexOf = (x: number, y: number, z: number): number => x + PLOT_SIZE * (y + WORLD_HEIGHT * z);
const shadeAt = (x: number, y: number, z: number): number => Math.floor(SHADE_COUNT * hashNoise(x, y, z));

export class Terrain {
  readonly #world: VoxelWorld;
  readonly #palette: Palette;
  /** The tone of the rock at each height. */
  readonly #strata: Uint16Array;
  readonly #ids = new Uint16Array(PLOT_SIZE * WORLD_HEIGHT * PLOT_SIZE);
  /** With a row and a column more than the plot, for its slopes. */
  readonly #heights = new Float32Array((PLOT_SIZE + 1) ** 2);
  #left = 0;
  #back = 0;

  constructor(world: VoxelWorld) {
    this.#world = world;
    this.#palette = new Palette(world);
    this.#strata = new Uint16Array(WORLD_HEIGHT).map((_, y) => this.#palette.tone("rock", y / WORLD_HEIGHT));
  }

  /** The corner of every plot, nearest to a point first. */
  static plotsAround(x: number, z: number): [left: number, back: number][] {
    const count = WORLD_SIZE / PLOT_SIZE;
    const distance = ([left, back]: number[]): number => Math.hypot(left + PLOT_SIZE / 2 - x, back + PLOT_SIZE / 2 - z);
    const cornerOf = (plot: number): [number, number] => [
      (plot % count) * PLOT_SIZE,
      Math.floor(plot / count) * PLOT_SIZE,
    ];
    return Array.from({ length: count * count }, (_, plot) => cornerOf(plot)).sort((a, b) => distance(a) - distance(b));
  }

  buildPlot(left: number, back: number): void {
    [this.#left, this.#back] = [left, back];
    this.#ids.fill(0);
    for (let at = 0; at < this.#heights.length; at++) {
      this.#heights[at] = groundHeight(left + (at % (PLOT_SIZE + 1)), back + Math.floor(at / (PLOT_SIZE + 1)));
    }
    for (let z = 0; z < PLOT_SIZE; z++) for (let x = 0; x < PLOT_SIZE; x++) this.#raiseColumn(x, z);
    for (let tree = 0; tree < TREE_TRIES; tree++) this.#plantTree(tree);
    if (hashNoise(left, back, 5) < 0.035) this.#buildDome();
    this.#world.setBlocks([left, 0, back], [PLOT_SIZE, WORLD_HEIGHT, PLOT_SIZE], this.#ids);
  }

  #heightAt(x: number, z: number): number {
    return this.#heights[x + (PLOT_SIZE + 1) * z];
  }

  #isSteep(x: number, z: number): boolean {
    const height = this.#heightAt(x, z);
    return Math.hypot(this.#heightAt(x + 1, z) - height, this.#heightAt(x, z + 1) - height) > STEEPEST_SOIL;
  }

  /** The tone of the top two voxels, or 0 for bare rock. */
  #coverAt(x: number, z: number): number {
    const [worldX, worldZ] = [this.#left + x, this.#back + z];
    const dryness = fractalNoise(worldX / 90, worldZ / 90, 51, 2);
    const height = this.#heightAt(x, z);
    const ragged = height + 8 * dryness + 5 * hashNoise(worldX, worldZ);
    if (height < WATER_LEVEL + 1.8) return this.#palette.tone("sand", 1 - (WATER_LEVEL + 1.8 - height) / 12);
    if (ragged > SNOW_LINE) return this.#palette.tone("snow", (ragged - SNOW_LINE) / 16);
    if (ragged > TREE_LINE + 4 || this.#isSteep(x, z)) return 0;
    return this.#palette.tone("grass", 0.2 + 0.4 * dryness + (height - WATER_LEVEL) / 70);
  }

  #raiseColumn(x: number, z: number): void {
    const [ids, worldX, worldZ] = [this.#ids, this.#left + x, this.#back + z];
    const [top, cover] = [Math.floor(this.#heightAt(x, z)), this.#coverAt(x, z)];
    for (let y = 0; y < top; y++) {
      ids[indexOf(x, y, z)] = ((y >= top - 2 && cover) || this.#strata[y]) + shadeAt(worldX, y, worldZ);
    }
    // A tunnel follows the noise's zero contour, and has a round cross-section.
    for (const level of CAVE_LEVELS) {
      const across = fractalNoise(worldX / 150, worldZ / 150, level) / 0.075;
      if (Math.abs(across) >= 1) continue;
      const [middle, radius] = [
        level + 7 * fractalNoise(worldX / 80, worldZ / 80, -level),
        4.5 * Math.sqrt(1 - across * across),
      ];
      for (let y = Math.round(middle - radius); y < middle + radius; y++) ids[indexOf(x, y, z)] = 0;
    }
    for (let y = top; y < WATER_LEVEL; y++) ids[indexOf(x, y, z)] = this.#palette.water;
  }

  /** A cone that stays within the plot. */
  #plantTree(tree: number): void {
    const random = (stream: number): number => hashNoise(this.#left + tree, this.#back, stream);
    const [x, z] = [1, 2].map((stream) => 2 + Math.floor((PLOT_SIZE - 4) * random(stream)));
    const foot = Math.floor(this.#heightAt(x, z));
    const isWooded = fractalNoise((this.#left + x) / 110, (this.#back + z) / 110, 67, 2) > 0.6 * random(3) - 0.2;
    if (!isWooded || foot < WATER_LEVEL + 3 || foot > TREE_LINE || this.#ids[indexOf(x, foot - 1, z)] === 0) return;
    const [height, tone] = [6 + 4 * random(4), this.#palette.tone("leaves", random(5) ** 3)];
    this.#stamp([x, foot, z], [2, height], (across, up, along) => {
      const radius = up === 0 ? 0 : 2.8 * (1 - up / height);
      return up >= 0 && Math.hypot(across, along) <= radius ? tone + shadeAt(x + across, up, z + along) : 0;
    });
  }

  #buildDome(): void {
    const { glass } = this.#palette;
    const [middle, id] = [PLOT_SIZE / 2, glass[Math.floor(glass.length * hashNoise(this.#left, this.#back, 6))]];
    const foot = Math.max(Math.floor(this.#heightAt(middle, middle)), WATER_LEVEL);
    if (foot > TREE_LINE) return;
    this.#stamp([middle, foot, middle], [DOME_RADIUS, DOME_RADIUS], (across, up, along) =>
      Math.abs(Math.hypot(across, up, along) - DOME_RADIUS + 0.5) < 0.9 ? id : 0,
    );
  }

  /** Fills the air in a box around a voxel with the id that `idAt` gives for each offset. */
  #stamp(
    [x, y, z]: number[],
    [reach, rise]: number[],
    idAt: (across: number, up: number, along: number) => number,
  ): void {
    for (let along = -reach; along <= reach; along++) {
      for (let up = -Math.floor(rise); up <= rise; up++) {
        for (let across = -reach; across <= reach; across++) {
          this.#ids[indexOf(x + across, y + up, z + along)] ||= idAt(across, up, along);
        }
      }
    }
  }
}
