// `rastile/loaders` in browsers. Its declarations also stand for index.node.ts.
import type { Model } from "../../core/formats/model.ts";
import type { Texture } from "../../core/scene/texture.ts";
import { browserPlatform } from "./browser/platform.ts";
import { type LoadModelOptions, loadModelOn, type ModelSource } from "./load-model.ts";
import { type LoadTextureOptions, loadTextureOn } from "./load-texture.ts";
import type { Source } from "./source.ts";

export type { Limits } from "../../core/formats/limits.ts";
export { droppedFiles } from "./browser/drop.ts";
export { modelFiles } from "./dropped-files.ts";
export type { LoadProgress } from "./load.ts";
export type { LoadModelOptions, LoadTextureOptions, Model, ModelSource, Source };

/**
 * Loads a glTF, GLB, 3MF, OBJ, STL, PLY or MagicaVoxel file with all that it refers to, or a zip of those.
 *
 * @example
 * const model = await loadModel("models/fox.glb");
 * scene.add(model);
 * camera.frame(model);
 */
export function loadModel(source: ModelSource, options: LoadModelOptions = {}): Promise<Model> {
  return loadModelOn(browserPlatform, source, options);
}

/**
 * Loads a PNG, JPEG, WebP, KTX2, TGA or BMP image, to show upright on the built-in geometry. An .hdr or .exr keeps its range.
 *
 * @example
 * const material = new Material({ map: await loadTexture("crate.png", { filter: "trilinear" }) });
 */
export function loadTexture(source: Source, options: LoadTextureOptions = {}): Promise<Texture> {
  return loadTextureOn(browserPlatform, source, options);
}
