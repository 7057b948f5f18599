import { DirectionalLight, Group, PointLight, type SceneNode, SpotLight } from "rastile";
import { loadModel } from "rastile/loaders";
import { modelName } from "../gallery/files.ts";
import { crowd } from "./crowd.ts";
import type { BenchmarkScene } from "./scene.ts";

/** Each copy would bring the file's lights along, so that a load of 300 would be lit by 300 suns. */
function removeLights(model: SceneNode): void {
  const lights: SceneNode[] = [];
  model.traverse((node) => {
    if ([DirectionalLight, PointLight, SpotLight].some((kind) => node instanceof kind)) lights.push(node);
  });
  for (const light of lights) {
    const { parent, position, quaternion, scale, visible, children } = light;
    parent?.add(Object.assign(new Group(), { position, quaternion, scale, visible }).add(...children));
    light.dispose();
  }
}

/** A group in which the model lies about the origin, with a radius of 1. */
function normalized(model: SceneNode, fileName: string): SceneNode {
  const bounds = model.getBounds();
  if (bounds.isEmpty) throw new Error(`${fileName} has nothing to draw`);
  const scale = 2 / (bounds.size.length() || 2);
  const fitted = new Group().add(model);
  fitted.scale.set(scale, scale, scale);
  fitted.position = bounds.center.scale(-scale);
  return new Group().add(fitted);
}

/** A scene of the user's model. The other files are its materials and textures. */
export function fileScene(files: File[], signal: AbortSignal): BenchmarkScene {
  const name = modelName(files);
  return {
    name,
    unit: "copies",
    initialLoad: 1,
    maxLoad: 10_000,
    async build() {
      const model = await loadModel(files, { signal });
      // Copies do not play clips, and a clip may move a light.
      model.clips = [];
      removeLights(model);
      return { ...crowd(normalized(model, name)), warnings: model.warnings };
    },
  };
}
