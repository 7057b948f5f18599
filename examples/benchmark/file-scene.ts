import { Group, type SceneNode } from "rastile";
import { loadModel } from "rastile/loaders";
import { crowd } from "./crowd.ts";
import type { BenchmarkScene } from "./scene.ts";

const COMPANION_FILE = /\.(mtl|bin|png|jpe?g|webp)$/i;

const baseName = (path: string): string => path.replace(/^.*[\\/]/, "").toLowerCase();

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
  const modelFile = files.find((file) => !COMPANION_FILE.test(file.name)) ?? files[0];
  const resolve = (path: string): File | undefined => files.find(({ name }) => baseName(name) === baseName(path));
  return {
    name: modelFile.name,
    unit: "copies",
    initialLoad: 1,
    maxLoad: 10_000,
    async build() {
      const model = await loadModel(modelFile, { resolve, signal });
      return { ...crowd(normalized(model, modelFile.name)), warnings: model.warnings };
    },
  };
}
