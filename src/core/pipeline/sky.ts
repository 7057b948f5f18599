// Captures a scene's environments and its background picture. The code that makes use of them loads on demand.
import type { CapturedTexture, Sky } from "../environment/sky.ts";
import { importCode } from "../jobs/import-code.ts";
import type { LoadableModule } from "../jobs/loadable-module.ts";
import { Quat } from "../math/quat.ts";
import type { Cache } from "../memory/cache.ts";
import type { Block } from "../memory/heap.ts";
import { EnvironmentLight, type Light } from "../scene/lights.ts";
import type { Scene } from "../scene/scene.ts";
import { Texture } from "../scene/texture.ts";

/** It is there once `skyModule` has loaded. */
export let skyCode: typeof import("../environment/sky-plan.ts");

export const skyModule: LoadableModule = async (host) => {
  skyCode = await importCode("environments", () => import("../environment/sky-plan.ts"));
  return skyCode.filterModule(host);
};

/** Gives nothing for a scene with neither. */
export function captureSky(cache: Cache, holder: Block, scene: Scene, lights: readonly Light[]): Sky | undefined {
  const capture = (texture: Texture): CapturedTexture => ({
    texture,
    copy: cache.copyOf(texture.original, `a texture of ${texture.width}x${texture.height}`, holder),
  });
  const environments = lights
    .filter((light) => light instanceof EnvironmentLight)
    .map(({ map, radiance, worldRotation }) => ({ map: map && capture(map), radiance, rotation: worldRotation }));
  if (!(scene.background instanceof Texture)) return environments[0] && { environments, background: null };
  const { backgroundBlurriness: blurriness, backgroundIntensity: intensity } = scene;
  const rotation = new Quat().setEuler(...scene.backgroundRotation.toArray());
  return { environments, background: { picture: capture(scene.background), blurriness, intensity, rotation } };
}
