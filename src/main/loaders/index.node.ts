// `rastile/loaders` in Node.
import type * as Loaders from "./index.ts";
import { loadModelOn } from "./load-model.ts";
import { loadTextureOn } from "./load-texture.ts";
import { nodePlatform } from "./node/platform.ts";

export { droppedFiles } from "./browser/drop.ts";
export { modelFiles } from "./dropped-files.ts";

export const loadModel: typeof Loaders.loadModel = (source, options = {}) => loadModelOn(nodePlatform, source, options);

export const loadTexture: typeof Loaders.loadTexture = (source, options = {}) =>
  loadTextureOn(nodePlatform, source, options);
