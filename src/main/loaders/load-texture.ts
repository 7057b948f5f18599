import { checkOptions } from "../../core/check.ts";
import { decodeImage } from "../../core/formats/image/decode-image.ts";
import { flipRows } from "../../core/formats/image/image.ts";
import { SAMPLER_OPTIONS, type SamplerOptions, toSampler } from "../../core/scene/sampler.ts";
import { Texture } from "../../core/scene/texture.ts";
import type { Platform } from "./io/platform.ts";
import { LOAD_OPTION_NAMES, Load, type LoadOptions } from "./load.ts";
import { locationOf, type Source } from "./source.ts";

export interface LoadTextureOptions extends SamplerOptions, LoadOptions {}

export async function loadTextureOn(platform: Platform, source: Source, options: LoadTextureOptions): Promise<Texture> {
  checkOptions("loadTexture", options, [...SAMPLER_OPTIONS, ...LOAD_OPTION_NAMES]);
  const sampler = toSampler(options);
  const load = new Load(options);
  const location = locationOf(source, "The image", platform);
  return load.run(location.name, async () => {
    const image = await decodeImage(await load.read(location), load.budget, platform.decodePixels);
    return new Texture({ ...flipRows(image), ...sampler });
  });
}
