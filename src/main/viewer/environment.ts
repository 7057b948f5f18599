import { RastileError } from "../../core/errors.ts";
import type { Texture } from "../../core/scene/texture.ts";
import { loadTexture } from "../loaders/index.ts";
import type { StudioOptions } from "../studio/options.ts";

/** The picture that the `environment` attribute names. The former one stays until the next has loaded. */
export class ViewerEnvironment {
  /** Resolves when the load ends, in any way. */
  ready: Promise<void> = Promise.resolve();
  readonly #onChange: () => void;
  #url = "";
  #texture: Texture | undefined;
  #failure: unknown;
  #loading = new AbortController();

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** An empty URL frees the picture. */
  follow(url: string): void {
    if (url === this.#url) return;
    this.#loading.abort();
    this.#loading = new AbortController();
    [this.#url, this.#failure] = [url, undefined];
    if (url) this.ready = this.#load(url, this.#loading.signal);
    else this.#replace(undefined);
  }

  /** Adds the picture to the options. Without one, the model shows in the studio's own light. */
  addTo({ ...options }: StudioOptions, report: (error: unknown) => void): StudioOptions {
    if (this.#failure) report(this.#failure);
    if (options.background === "environment" && !this.#texture) {
      options.background = null;
      if (!this.#url) report(new RastileError("invalid-argument", 'background="environment" needs an environment'));
    }
    return { ...options, environment: this.#texture };
  }

  async #load(url: string, signal: AbortSignal): Promise<void> {
    const [result] = await Promise.allSettled([loadTexture(url, { signal })]);
    if (signal.aborted) return;
    if (result.status === "rejected") this.#failure = result.reason;
    this.#replace(result.status === "fulfilled" ? result.value : undefined);
    this.#onChange();
  }

  /** A viewer at rest draws no frames, so the pool would not evict the former picture for a long time. */
  #replace(texture: Texture | undefined): void {
    this.#texture?.dispose();
    this.#texture = texture;
  }
}
