// Writes the records of a frame's environments and background, and plans whatever filtering they still need.

import * as kernels from "../generated/environment.ts";
import { Background, Panorama } from "../generated/environment-records.ts";
import { Environment } from "../generated/records.ts";
import { importedModule, type LoadableModule } from "../jobs/loadable-module.ts";
import { FILTER_WORKSPACE_BYTES, Projection } from "../kernels/environment/constants.ts";
import { LINEAR_FROM_BYTE } from "../math/srgb.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { aimBackground, backgroundRecipe, panoramaFromView } from "./background.ts";
import { allocateFor, Filtering } from "./filtering.ts";
import { levelCountOf, prefilteredMap } from "./prefiltered-map.ts";
import type { Recipe } from "./recipe.ts";
import type { CapturedTexture, Sky, SkyFiltering, SkyFrame } from "./sky.ts";
import { STUDIO_STEPS, studioPicture } from "./studio.ts";

export const filterModule: LoadableModule = importedModule("environments", () => kernels, FILTER_WORKSPACE_BYTES);

/** A mirror so sees as much as a picture of 1024x512 holds. More would fall out of the CPU's caches. */
const MAP_STEPS = 256;

const DECODING_TABLES = {
  srgb: Float32Array.from(LINEAR_FROM_BYTE),
  linear: Float32Array.from(LINEAR_FROM_BYTE, (_, byte) => byte / 255),
};

/** What a recipe makes of one version of a texture. The cache keeps it under the texture's id. */
class Filtered {
  readonly block: Block;
  readonly recipe: Recipe;
  readonly version: number;
  isReady = false;

  constructor(cache: Cache, recipe: Recipe, version: number) {
    this.block = cache.heap.allocate("an environment or a background", recipe.bytes);
    this.recipe = recipe;
    this.version = version;
  }
}

class SkyPlan {
  /** Holds all that the frame's records point to. */
  readonly block: Block;
  readonly unready = new Map<Filtered, Panorama>();
  readonly #cache: Cache;
  readonly #frame: SkyFrame;

  constructor(cache: Cache, frame: SkyFrame) {
    this.block = cache.heap.allocate("a frame", 0);
    this.#cache = cache;
    this.#frame = frame;
  }

  addEnvironment({ map, radiance, rotation }: Sky["environments"][number]): void {
    const { lighting, camera } = this.#frame;
    const { elements } = panoramaFromView(camera, rotation);
    // A light that a NaN has hit is left out, as a mesh would be.
    if (!elements.every(Number.isFinite)) return;
    const steps = map ? MAP_STEPS : STUDIO_STEPS;
    const record = new Environment(this.#cache.heap, this.#allocate(Environment.BYTES));
    [record.fromViewX, record.fromViewY, record.fromViewZ] = [0, 4, 8].map((start) => elements.slice(start, start + 3));
    record.map = this.#filtered(map ?? this.#captureStudio(), prefilteredMap(steps));
    Object.assign(record, { color: radiance, steps, levelCount: levelCountOf(steps), next: lighting.environment });
    lighting.environment = record.address;
  }

  addBackground({ picture, blurriness, intensity, rotation }: NonNullable<Sky["background"]>, rows: number): void {
    const { display, camera } = this.#frame;
    const { texture } = picture;
    const record = new Background(this.#cache.heap, this.#allocate(Background.BYTES));
    const recipe = backgroundRecipe(texture, blurriness, camera, rows);
    record.panorama = recipe ? this.#filtered(picture, recipe) : this.#panoramaOf(picture).address;
    record.intensity = intensity;
    // An sRGB picture has had a tone curve already.
    record.isToneMapped = texture.type === "float" || texture.colorSpace === "linear";
    aimBackground(record, camera, rotation);
    display.background = record.address;
  }

  #allocate(bytes: number): number {
    return allocateFor(this.block, "a frame", bytes).address;
  }

  #captureStudio(): CapturedTexture {
    const texture = studioPicture();
    return { texture, copy: this.#cache.copyOf(texture.original, "the studio", this.block) };
  }

  #panoramaOf({ texture: { width, height, type, colorSpace }, copy }: CapturedTexture): Panorama {
    const { heap } = this.#cache;
    const table = DECODING_TABLES[colorSpace];
    const decodingTable = type === "byte" ? this.#allocate(table.byteLength) : 0;
    if (decodingTable) heap.write(decodingTable, table);
    const fields = { texels: copy.address, width, height, projection: Projection.Equirectangular, decodingTable };
    return Object.assign(new Panorama(heap, this.#allocate(Panorama.BYTES)), fields);
  }

  /** The product's address. */
  #filtered(source: CapturedTexture, recipe: Recipe): number {
    const products = this.#cache.of(Filtered);
    const [{ id }, { version }] = [source.texture.original, source.copy];
    if (products.get(id)[0]?.version !== version) products.drop(id);
    const product =
      products.get(id).find((known) => known.recipe.name === recipe.name) ??
      products.add(id, new Filtered(this.#cache, recipe, version));
    this.block.hold(product.block);
    if (!product.isReady) this.unready.set(product, this.#panoramaOf(source));
    return product.block.address;
  }
}

/** For a target of that many rows. It may be called again for the same frame, if that did not get to its tiles. */
export function planSky(cache: Cache, frame: SkyFrame, { environments, background }: Sky, rows: number): SkyFiltering {
  const plan = new SkyPlan(cache, frame);
  const filtering = plan.block.fillWith(() => {
    frame.lighting.environment = 0;
    for (const environment of environments) plan.addEnvironment(environment);
    if (background) plan.addBackground(background, rows);
    const work = new Filtering(cache.heap);
    work.block.fillWith(() => {
      for (const [{ recipe, block }, source] of plan.unready) recipe.plan(work, source, block);
    });
    return work;
  });
  let scratch: Block | undefined = filtering.block;
  const releaseScratch = (): void => {
    scratch?.release();
    scratch = undefined;
  };
  return {
    steps: filtering.steps,
    finish() {
      for (const product of plan.unready.keys()) product.isReady = true;
      releaseScratch();
    },
    release() {
      releaseScratch();
      plan.block.release();
    },
  };
}
