// `rastile/three` in browsers. Its declarations also stand for index.node.ts.
import type { WebGLRenderer } from "three";
import { browserPlatform } from "../pool/browser-platform.ts";
import { createRendererWithFallbackOn, createThreeRendererOn, type ThreeRendererOptions } from "./create.ts";
import type { ThreeRenderer, ThreeRendererInfo } from "./renderer.ts";

export type { ThreeRenderer, ThreeRendererInfo, ThreeRendererOptions };

/**
 * Makes a renderer that takes the place of a `WebGLRenderer`, and needs no GPU.
 *
 * @example
 * const renderer = await createThreeRenderer();
 * renderer.setSize(innerWidth, innerHeight);
 * document.body.append(renderer.domElement);
 * renderer.setAnimationLoop(() => renderer.render(scene, camera));
 */
export function createThreeRenderer(options: ThreeRendererOptions = {}): Promise<ThreeRenderer> {
  return createThreeRendererOn(browserPlatform, options);
}

/** Gives a `WebGLRenderer` where WebGL works, and what `createThreeRenderer` gives where it does not. */
export function createRendererWithFallback(options: ThreeRendererOptions = {}): Promise<WebGLRenderer | ThreeRenderer> {
  return createRendererWithFallbackOn(browserPlatform, options);
}
