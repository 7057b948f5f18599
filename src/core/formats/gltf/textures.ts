// From images and samplers to textures. glTF's v runs down an image, so its top row is texture row 0 as it is.
import { type SamplerOptions, Texture } from "../../scene/texture.ts";
import type { Image, LoadContext, SourceFile } from "../format.ts";
import { loadImages } from "../image/load-images.ts";
import { pathsOf, type ViewReader } from "./buffers.ts";
import type { Entry } from "./entry.ts";

type ColorSpace = NonNullable<SamplerOptions["colorSpace"]>;

const Filter = { nearest: 9728, linear: 9729, trilinear: 9987 };
const REPEAT = 10497;
const WRAPS = { [REPEAT]: "repeat", 33071: "clamp", 33648: "mirror" } as const;

/** `use` is what a material says of a texture: its index, its set of UVs and their transform. */
function imageOf(use: Entry): Entry | undefined {
  const texture = use.link("index", "textures");
  const owner = texture.extension("EXT_texture_webp") ?? texture;
  return owner.has("source") ? owner.link("source", "images") : undefined;
}

function samplerOf(use: Entry): SamplerOptions {
  const texture = use.link("index", "textures");
  if (!texture.has("sampler")) return { filter: "trilinear" };
  const sampler = texture.link("sampler", "samplers");
  const minified = sampler.number("minFilter", Filter.trilinear);
  const isBlocky = sampler.number("magFilter", Filter.linear) === Filter.nearest;
  return {
    filter: isBlocky ? "nearest" : minified === Filter.trilinear ? "trilinear" : "bilinear",
    mipmaps: minified !== Filter.nearest && minified !== Filter.linear,
    wrap: [sampler.choice("wrapS", WRAPS, REPEAT), sampler.choice("wrapT", WRAPS, REPEAT)],
  };
}

/** Uses of the same image with the same sampling share a texture. */
export class Textures {
  readonly #images: Map<Entry, Image>;
  readonly #context: LoadContext;
  readonly #made = new Map<Image, Map<string, Texture>>();

  private constructor(images: Map<Entry, Image>, context: LoadContext) {
    this.#images = images;
    this.#context = context;
  }

  static async load(uses: Entry[], readView: ViewReader, context: LoadContext): Promise<Textures> {
    const open = async (image: Entry): Promise<SourceFile> =>
      image.has("uri")
        ? context.open(pathsOf(image))
        : { name: image.place, bytes: readView(image.link("bufferView", "bufferViews")) };
    const images = uses.flatMap((use) => imageOf(use) ?? []);
    return new Textures(await loadImages(new Set(images), open, context), context);
  }

  /** Nothing, if it could not be read. */
  imageFor(use: Entry): Image | undefined {
    return this.#images.get(imageOf(use) as Entry);
  }

  /** `image` may be one that was derived from the file's. */
  textureFor(use: Entry, colorSpace: ColorSpace, image = this.imageFor(use)): Texture | undefined {
    if (!image) return undefined;
    const options = { ...samplerOf(use), colorSpace };
    const key = JSON.stringify(options);
    const textures = this.#made.get(image) ?? new Map<string, Texture>();
    this.#made.set(image, textures);
    if (!textures.has(key)) {
      // Decoding already counted the texels of the first texture.
      if (textures.size > 0) this.#context.budget.texels.spend(image.width * image.height, use.place);
      textures.set(key, new Texture({ ...image, ...options }));
    }
    return textures.get(key);
  }

  /** A new image, white and opaque. */
  createImage({ width, height }: Image, use: Entry): Image {
    this.#context.budget.texels.spend(width * height, use.place);
    return { width, height, data: new Uint8Array(width * height * 4).fill(255) };
  }
}
