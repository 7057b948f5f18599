import { Group } from "rastile";
import { loadModel } from "rastile/loaders";
import { generateLevels } from "rastile/lod";
import { addCanvas, draw } from "../cube.js";

/** Two compressed models, side by side. */
export async function loadPair(dracoUrl, meshoptUrl) {
  const models = await Promise.all([loadModel(dracoUrl), loadModel(meshoptUrl)]);
  models[1].position.x = -1;
  const pair = new Group().add(...models);
  await generateLevels(pair);
  return pair;
}

export default async () => {
  const pair = await loadPair("draco.glb", "meshopt.glb");
  return (await draw({ canvas: addCanvas() }, pair)).workers;
};
