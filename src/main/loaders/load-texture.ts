import { checkOptions } from "../../core/check.ts";
import type { FloatImageContext } from "../../core/formats/hdr/float-image.ts";
import { readFloatImage } from "../../core/formats/hdr/index.ts";
import { decodeImage } from "../../core/formats/image/decode-image.ts";
import { flipRows } from "../../core/formats/image/image.ts";
import { handOver } from "../../core/memory/hand-over.ts";
import { SAMPLER_OPTIONS, type SamplerOptions, toSampler } from "../../core/scene/sampler.ts";
import { Texture } from "../../core/scene/texture.ts";
import type { Platform } from "./io/platform.ts";
import { LOAD_OPTION_NAMES, Load, type LoadHooks, type LoadOptions } from "./load.ts";
import { locationOf, type Source } from "./source.ts";

export interface LoadTextureOptions extends SamplerOptions, LoadOptions {}

/** A high-range image is decoded on the calling thread, this many texels between other tasks. */
const TEXELS_PER_SLICE = 1 << 18;

export async function loadTextureOn(
  platform: Platform,
  source: Source,
  options: LoadTextureOptions,
  hooks?: LoadHooks,
): Promise<Texture> {
  checkOptions("loadTexture", options, [...SAMPLER_OPTIONS, ...LOAD_OPTION_NAMES]);
  const sampler = toSampler(options);
  const load = new Load(options, hooks);
  const location = locationOf(source, "The image", platform);
  return load.run(location.name, async () => {
    const file = await load.read(location);
    let sliceTexels = 0;
    const context: FloatImageContext = {
      budget: load.budget,
      takesFloats: true,
      reserve: () => load.reserve(),
      offload: (decode) => load.offload(platform, decode),
      async checkpoint(texels) {
        sliceTexels += texels;
        if (sliceTexels < TEXELS_PER_SLICE) return;
        sliceTexels = 0;
        await platform.nextTask();
        load.throwIfEnded();
      },
    };
    const floats = await readFloatImage(file, context);
    if (floats) return new Texture({ ...floats, data: handOver(floats.data), type: "float", ...sampler });
    const image = await decodeImage(file, context, platform.decodePixels);
    return new Texture({ ...flipRows(image), ...sampler, colorSpace: options.colorSpace ?? image.colorSpace });
  });
}
