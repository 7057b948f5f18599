import {
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture as ThreeTexture,
  type VideoTexture,
} from "three";
import type { SamplerOptions, TextureWrap } from "../../core/scene/sampler.ts";
import { Texture } from "../../core/scene/texture.ts";
import { checkTexture } from "./allowed/textures.ts";
import { readTexels, readTexelsAtOnce, sizeOf } from "./texels.ts";
import { weakly } from "./weakly.ts";

/** One image with one sampler. Clones of a texture, which differ in their transforms at most, share it. */
interface Upload {
  /** The uploads of the same image, this one included, by `key`. */
  siblings: Map<string, Upload>;
  key: string;
  users: number;
  /** Of the image. */
  version: number;
  texture: Texture | null;
}

const NEAREST_MIN_FILTERS: number[] = [NearestFilter, NearestMipmapNearestFilter, NearestMipmapLinearFilter];

function wrapOf(mode: number): TextureWrap {
  return mode === RepeatWrapping ? "repeat" : mode === MirroredRepeatWrapping ? "mirror" : "clamp";
}

function samplerOf({ magFilter, minFilter, wrapS, wrapT, colorSpace, generateMipmaps }: ThreeTexture): SamplerOptions {
  const blendsMips = minFilter === LinearMipmapLinearFilter || minFilter === NearestMipmapLinearFilter;
  return {
    magFilter: magFilter === NearestFilter ? "nearest" : "linear",
    minFilter: NEAREST_MIN_FILTERS.includes(minFilter) ? "nearest" : "linear",
    mipmapFilter: blendsMips ? "linear" : "nearest",
    wrap: [wrapOf(wrapS), wrapOf(wrapT)],
    colorSpace: colorSpace === SRGBColorSpace ? "srgb" : "linear",
    mipmaps: generateMipmaps && minFilter !== NearestFilter && minFilter !== LinearFilter,
  };
}

/** The engine's copies of all the textures that a renderer has drawn and that were not disposed of. */
export class Textures {
  /** Images that are being read, each with a way to read it at once. Their textures are blank until then. */
  readonly reads = new Map<Promise<unknown>, () => void>();
  readonly #counts: { textures: number };
  readonly #known = new WeakMap<ThreeTexture, { version: number; upload: Upload }>();
  readonly #uploads = new WeakMap<object, Map<string, Upload>>();
  /** What WebGL reads from a texture that has no image yet. */
  readonly #blank = new Texture({ width: 1, height: 1, data: [0, 0, 0, 0] });

  constructor(counts: { textures: number }) {
    this.#counts = counts;
  }

  get(source: ThreeTexture): Texture | null {
    if ((source as VideoTexture).isVideoTexture) (source as VideoTexture).update();
    const known = this.#known.get(source);
    if (known?.version === source.version) return known.upload.texture;

    checkTexture(source);
    const size = source.version === 0 ? undefined : sizeOf(source);
    if (!size) return known ? known.upload.texture : this.#blank;

    const sampler = samplerOf(source);
    const upload = this.#acquire(source, JSON.stringify([size, sampler, source.flipY]));
    if (known) this.#release(known.upload);
    else source.addEventListener("dispose", this.#listener);
    this.#known.set(source, { version: source.version, upload });
    if (upload.version !== source.source.version) this.#read(upload, source, { ...size, ...sampler });
    return upload.texture;
  }

  /** Resolves when no image is being read any more. */
  async whenRead(): Promise<void> {
    while (this.reads.size > 0) await Promise.all(this.reads.keys());
  }

  finishReads(): void {
    for (const [read, readAtOnce] of this.reads) {
      try {
        readAtOnce();
        this.reads.delete(read);
      } catch {
        // Such as a bitmap that has been closed since. Later frames get it from the read that is under way.
      }
    }
  }

  #read(upload: Upload, source: ThreeTexture, options: SamplerOptions & Record<"width" | "height", number>): void {
    const { width, height } = options;
    const { version } = source.source;
    upload.version = version;
    const store = (data: ArrayLike<number>): void => {
      if (upload.version !== version || upload.users === 0) return;
      upload.texture = upload.texture?.update(data) ?? new Texture({ ...options, data });
      upload.texture.halvesBilinearly = true;
    };
    const texels = readTexels(source, width, height);
    if (!(texels instanceof Promise)) {
      store(texels);
      return;
    }
    // An image that cannot be read, such as one from another origin, stays blank in WebGL too.
    const read: Promise<unknown> = texels
      .then(store)
      .catch(console.error)
      .then(() => this.reads.delete(read));
    this.reads.set(read, () => store(readTexelsAtOnce(source)));
    if (!upload.texture) store(new Uint8Array(4 * width * height));
  }

  #acquire({ source: image }: ThreeTexture, key: string): Upload {
    const siblings = this.#uploads.get(image) ?? new Map<string, Upload>();
    const upload = siblings.get(key) ?? { siblings, key, users: 0, version: -1, texture: null };
    this.#uploads.set(image, siblings.set(key, upload));
    if (upload.users++ === 0) this.#counts.textures++;
    return upload;
  }

  #release(upload: Upload): void {
    if (--upload.users > 0) return;
    upload.siblings.delete(upload.key);
    upload.texture?.dispose();
    this.#counts.textures--;
  }

  readonly #onDispose = ({ target }: { target: ThreeTexture }): void => {
    target.removeEventListener("dispose", this.#listener);
    this.#release(this.#known.get(target)?.upload as Upload);
    this.#known.delete(target);
  };

  readonly #listener = weakly(this.#onDispose);
}
