import {
  LinearFilter,
  LinearMipmapLinearFilter,
  MirroredRepeatWrapping,
  NearestFilter,
  NearestMipmapLinearFilter,
  NearestMipmapNearestFilter,
  type Object3D,
  RepeatWrapping,
  SRGBColorSpace,
  type Texture as ThreeTexture,
  type VideoTexture,
} from "three";
import type { SamplerOptions, TextureWrap } from "../../core/scene/sampler.ts";
import { Texture } from "../../core/scene/texture.ts";
import { readTexels, sizeOf, unreadableKind } from "./texels.ts";
import type { Warnings } from "./warnings.ts";

/** One image with one sampler. Clones of a texture, which differ in their transforms at most, share it. */
interface Upload {
  /** The uploads of the same image, this one included, by `key`. */
  siblings: Map<string, Upload>;
  key: string;
  users: number;
  /** Of the image. */
  version: number;
  /** Null if the image could not be read. */
  texture: Texture | null;
}

const NEAREST_MIN_FILTERS: number[] = [NearestFilter, NearestMipmapNearestFilter, NearestMipmapLinearFilter];

function wrapOf(mode: number): TextureWrap {
  return mode === RepeatWrapping ? "repeat" : mode === MirroredRepeatWrapping ? "mirror" : "clamp";
}

function samplerOf({ magFilter, minFilter, wrapS, wrapT, colorSpace, ...texture }: ThreeTexture): SamplerOptions {
  const blendsMips = minFilter === LinearMipmapLinearFilter || minFilter === NearestMipmapLinearFilter;
  const hasMips = texture.generateMipmaps || texture.mipmaps?.length > 1;
  return {
    magFilter: magFilter === NearestFilter ? "nearest" : "linear",
    minFilter: NEAREST_MIN_FILTERS.includes(minFilter) ? "nearest" : "linear",
    mipmapFilter: blendsMips ? "linear" : "nearest",
    wrap: [wrapOf(wrapS), wrapOf(wrapT)],
    colorSpace: colorSpace === SRGBColorSpace ? "srgb" : "linear",
    mipmaps: hasMips && minFilter !== NearestFilter && minFilter !== LinearFilter,
  };
}

/** The engine's copies of all the textures that a renderer has drawn and that were not disposed of. */
export class Textures {
  /** Images that are being read. Their textures are blank until then. */
  readonly reads = new Set<Promise<unknown>>();
  readonly #counts: { textures: number };
  readonly #warnings: Warnings;
  readonly #known = new WeakMap<ThreeTexture, { version: number; upload: Upload }>();
  readonly #uploads = new WeakMap<object, Map<string, Upload>>();
  /** What WebGL reads from a texture that has no image yet. */
  readonly #blank = new Texture({ width: 1, height: 1, data: [0, 0, 0, 0] });

  constructor(counts: { textures: number }, warnings: Warnings) {
    this.#counts = counts;
    this.#warnings = warnings;
  }

  /** Gives null, after a warning about `owner`, for a texture that cannot be read. */
  get(source: ThreeTexture, owner: Object3D): Texture | null {
    if ((source as VideoTexture).isVideoTexture) (source as VideoTexture).update();
    const known = this.#known.get(source);
    if (known?.version === source.version) return known.upload.texture;

    const kind = unreadableKind(source);
    if (kind) this.#warnings.unsupported(owner, kind, "The map is left out");
    const size = kind || source.version === 0 ? undefined : sizeOf(source);
    if (!size) return kind ? null : known ? known.upload.texture : this.#blank;

    const sampler = samplerOf(source);
    const upload = this.#acquire(source, JSON.stringify([size, sampler, source.flipY, source.format, source.type]));
    if (known) this.#release(known.upload);
    else source.addEventListener("dispose", this.#onDispose);
    this.#known.set(source, { version: source.version, upload });
    if (upload.version !== source.source.version) this.#read(upload, source, { ...size, ...sampler }, owner);
    return upload.texture;
  }

  #read(
    upload: Upload,
    source: ThreeTexture,
    options: SamplerOptions & Record<"width" | "height", number>,
    owner: Object3D,
  ): void {
    const { width, height } = options;
    const { version } = source.source;
    upload.version = version;
    const store = (data: ArrayLike<number>): void => {
      if (upload.version === version)
        upload.texture = upload.texture?.update(data) ?? new Texture({ ...options, data });
    };
    // Such as an image from another origin, which WebGL refuses too.
    const fail = (error: unknown): void => {
      this.#warnings.invalid(owner, error as Error, "has a texture that cannot be read");
      upload.texture?.dispose();
      upload.texture = null;
    };
    try {
      const texels = readTexels(source, width, height);
      if (texels instanceof Promise) {
        const read: Promise<unknown> = texels
          .then(store)
          .catch(fail)
          .then(() => this.reads.delete(read));
        this.reads.add(read);
        if (!upload.texture) store(new Uint8Array(4 * width * height));
      } else {
        store(texels);
      }
    } catch (error) {
      fail(error);
    }
    source.onUpdate?.(source);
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
    target.removeEventListener("dispose", this.#onDispose);
    this.#release(this.#known.get(target)?.upload as Upload);
    this.#known.delete(target);
  };
}
