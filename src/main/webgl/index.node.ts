// WebGL 1 and 2 without a GPU, for Node.
import { nodePlatform } from "../pool/node-platform.ts";
import { checkDeviceOptions } from "./contexts.ts";
import { type InstallOptions, installOn } from "./install.ts";
import { jsdomCanvasesWithPng, NodeCanvas } from "./node-canvases.ts";
import type { DeviceOptions } from "./open-device.ts";

export type { DeviceOptions as CanvasOptions, InstallOptions, NodeCanvas as WebGLCanvas };

/**
 * A canvas that is shown nowhere, and always gives rastile's WebGL.
 *
 * @example
 * const canvas = createCanvas(640, 480);
 * new THREE.WebGLRenderer({ canvas }).render(scene, camera);
 * await writeFile("scene.png", canvas.toBuffer());
 */
export function createCanvas(width: number, height: number, options: DeviceOptions = {}): NodeCanvas {
  const environment = {
    scope: globalThis,
    platform: nodePlatform,
    options: checkDeviceOptions("createCanvas", options),
  };
  return new NodeCanvas(width, height, environment);
}

/** Gives jsdom's canvases WebGL, and defines `WebGLRenderingContext` and its like. */
export function installWebGL(options: InstallOptions = {}): void {
  installOn(nodePlatform, jsdomCanvasesWithPng, options);
}
