// From images and samplers to textures. glTF's v runs down an image, so its top row is texture row 0 as it is.
import type { SamplerOptions } from "../../scene/sampler.ts";
import { Texture } from "../../scene/texture.ts";
import type { Image, LoadContext, SourceFile } from "../format.ts";
import { loadImages } from "../image/load-images.ts";
import { pathsOf, type ViewReader } from "./buffers.ts";
import type { Entry } from "./entry.ts";

type ColorSpace = NonNullable<SamplerOptions["colorSpace"]>;

const NEAREST = 9728;
const LINEAR = 9729;
const NEAREST_MIPMAP_NEAREST = 9984;
const LINEAR_MIPMAP_LINEAR = 9987;
const MIN_FILTERS: Record<number, SamplerOptions> = {
  [NEAREST]: { minFilter: "nearest", mipmaps: false },
  [LINEAR]: { minFilter: "linear", mipmaps: false },
  [NEAREST_MIPMAP_NEAREST]: { minFilter: "nearest", mipmapFilter: "nearest" },
  9985: { minFilter: "linear", mipmapFilter: "nearest" },
  9986: { minFilter: "nearest", mipmapFilter: "linear" },
  [LINEAR_MIPMAP_LINEAR]: { minFilter: "linear", mipmapFilter: "linear" },
};
const REPEAT = 10497;
const WRAPS = { [REPEAT]: "repeat", 33071: "clamp", 33648: "mirror" } as const;

/** `use` is what a material says of a texture: its index, its set of UVs and their transform. */
function imageOf(use: Entry): Entry | undefined {
  const texture = use.link("index", "textures");
  const owners = [texture.extension("EXT_texture_webp"), texture.extension("KHR_texture_basisu"), texture];
  return owners.find((owner) => owner?.has("source"))?.link("source", "images");
}

function samplerOf(use: Entry): SamplerOptions {
  const texture = use.link("index", "textures");
  if (!texture.has("sampler")) return { filter: "trilinear" };
  const sampler = texture.link("sampler", "samplers");
  const isBlocky = sampler.number("magFilter", LINEAR) === NEAREST;
  // Where the file leaves the choice to us, pixel art stays sharp.
  const fallback = isBlocky ? NEAREST_MIPMAP_NEAREST : LINEAR_MIPMAP_LINEAR;
  return {
    magFilter: isBlocky ? "nearest" : "linear",
    ...(MIN_FILTERS[sampler.number("minFilter", fallback)] ?? MIN_FILTERS[fallback]),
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
        : { name: image.location, bytes: readView(image.link("bufferView", "bufferViews")) };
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
      if (textures.size > 0) this.#context.budget.texels.spend(image.width * image.height, use.location);
      textures.set(key, new Texture({ ...image, ...options }));
    }
    return textures.get(key);
  }

  /** A new image, white and opaque. */
  createImage({ width, height }: Image, use: Entry): Image {
    this.#context.budget.texels.spend(width * height, use.location);
    return { width, height, data: new Uint8Array(width * height * 4).fill(255) };
  }
}
