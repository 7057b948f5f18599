import { DirectionalLight, HemisphereLight, Scene } from "rastile";
import type { Land } from "../rules/land.ts";
import { Clouds } from "./clouds.ts";
import { HAZE, SEALIGHT, SKYLIGHT, SUNLIGHT, TO_SUN } from "./daylight.ts";
import { Forest } from "./forest.ts";
import { paintGrain } from "./grain.ts";
import { createGround } from "./ground.ts";
import { paintGroundMap } from "./ground-map.ts";
import { createSea, paintRipples } from "./sea.ts";
import { paintSky } from "./sky.ts";

export const VIEW_DISTANCE = 12_000;

export interface Scenery {
  scene: Scene;
  sun: DirectionalLight;
  forest: Forest;
  clouds: Clouds;
}

/** Lets the page take input between two long steps. */
function later<Result>(step: () => Result): Promise<Result> {
  return new Promise((resolve) => setTimeout(resolve)).then(step);
}

/** All that stays from one game to the next. */
export async function createScenery(land: Land): Promise<Scenery> {
  const sky = await later(paintSky);
  const groundMap = await later(() => paintGroundMap(land));
  const [ripples, grain] = await later(() => [paintRipples(), paintGrain()]);
  const sun = new DirectionalLight({ direction: TO_SUN, color: SUNLIGHT, castsShadows: true });
  const [forest, clouds] = await later(() => [new Forest(land), new Clouds()] as const);

  const scene = new Scene();
  scene.background = sky;
  scene.fog = { color: HAZE, near: -1300, far: 0.95 * VIEW_DISTANCE };
  scene.add(sun, new HemisphereLight({ color: SKYLIGHT, groundColor: SEALIGHT }));
  scene.add(await createGround(land, groundMap, grain), createSea(groundMap, ripples), forest.node, clouds.node);
  return { scene, sun, forest, clouds };
}
