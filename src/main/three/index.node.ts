// `rastile/three` in Node.
import { nodePlatform } from "../pool/node-platform.ts";
import { createThreeRendererOn } from "./create.ts";
import type * as Three from "./index.ts";

export const createThreeRenderer: typeof Three.createThreeRenderer = (options = {}) =>
  createThreeRendererOn(nodePlatform, options);

/** Node has no WebGL. */
export const createRendererWithFallback: typeof Three.createRendererWithFallback = createThreeRenderer;
