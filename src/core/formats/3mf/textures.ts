import type { TextureWrap } from "../../scene/sampler.ts";
import { Texture } from "../../scene/texture.ts";
import type { Image, LoadContext } from "../format.ts";
import { flipRows, placeOnCanvas } from "../image/image.ts";
import { loadImages } from "../image/load-images.ts";
import { baseName } from "../references.ts";
import type { Package } from "./package.ts";
import type { Part, TextureUse } from "./part.ts";

const WRAPS = new Map<string, TextureWrap>([
  ["mirror", "mirror"],
  ["clamp", "clamp"],
  ["none", "clamp"],
]);

export interface PlacedTexture {
  name: string;
  map: Texture;
  /** The tile style "none" is a border of clear texels, which are clamped. */
  hasBorder: boolean;
  /** From the file's u (axis 0) or v to the map's. */
  coordinate(value: number, axis: number): number;
}

export class Textures {
  readonly #images: Map<TextureUse, Image | undefined>;
  readonly #context: LoadContext;
  readonly #made = new Map<TextureUse, PlacedTexture>();
  readonly #used = new Set<Image>();

  private constructor(images: Map<TextureUse, Image | undefined>, context: LoadContext) {
    this.#images = images;
    this.#context = context;
  }

  /** Decodes the images that the parts' groups use. */
  static async load(parts: Part[], file: Package, context: LoadContext): Promise<Textures> {
    const uses = parts.flatMap(({ groups, textures }) =>
      [...groups.values()].flatMap((group) => (group.kind === "uvs" && textures.get(group.textureId)) || []),
    );
    const images = await loadImages(new Set(uses.map(({ path }) => path)), (path) => file.read(path), context);
    for (const image of images.values()) flipRows(image);
    return new Textures(new Map(uses.map((use) => [use, images.get(use.path)])), context);
  }

  /** Nothing, with a warning, if it could not be read. */
  get(part: Part, id: number): PlacedTexture | undefined {
    const use = part.textures.get(id);
    if (!use) this.#context.warn(`A texture is left out. ${part.name} has no texture ${id}`);
    const image = use && this.#images.get(use);
    if (!image) return undefined;
    if (!this.#made.has(use)) this.#made.set(use, this.#place(use, image, part.name));
    return this.#made.get(use);
  }

  #place({ path, tileStyles, filter }: TextureUse, image: Image, partName: string): PlacedTexture {
    const sides = [image.width, image.height];
    const borders = tileStyles.map((style) => Number(style === "none"));
    const [width, height] = sides.map((side, axis) => side + 2 * borders[axis]);
    const hasBorder = borders.includes(1);
    // Decoding already counted the texels of an image's first texture.
    if (hasBorder || this.#used.has(image)) this.#context.budget.texels.spend(width * height, partName);
    this.#context.budget.textureSize.check(Math.max(width, height), partName);
    this.#used.add(image);
    const frame = { ...image, x: borders[0], y: borders[1] };
    const [u, v] = tileStyles.map((style) => WRAPS.get(style) ?? "repeat");
    const map = new Texture({
      ...(hasBorder ? placeOnCanvas(image.data, frame, { width, height }) : image),
      wrap: [u, v],
      filter: filter === "nearest" ? "nearest" : "trilinear",
    });
    const coordinate = (value: number, axis: number): number =>
      borders[axis] ? (value * sides[axis] + 1) / (sides[axis] + 2) : value;
    return { name: baseName(path), map, hasBorder, coordinate };
  }
}
