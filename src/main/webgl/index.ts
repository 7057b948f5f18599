// WebGL 1 and 2 without a GPU, for browsers.
import { browserPlatform } from "../pool/browser-platform.ts";
import { browserCanvases } from "./browser-canvases.ts";
import { WebGLCanvas } from "./canvas.ts";
import { checkDeviceOptions } from "./contexts.ts";
import { type InstallOptions, installOn } from "./install.ts";
import type { DeviceOptions } from "./open-device.ts";

export type { DeviceOptions as CanvasOptions, InstallOptions, WebGLCanvas };

/**
 * A canvas that is shown nowhere, and always gives rastile's WebGL.
 *
 * @example
 * const canvas = createCanvas(640, 480);
 * new THREE.WebGLRenderer({ canvas }).render(scene, camera);
 * const { data } = canvas.readPixels();
 */
export function createCanvas(width: number, height: number, options: DeviceOptions = {}): WebGLCanvas {
  const environment = {
    scope: globalThis,
    platform: browserPlatform,
    options: checkDeviceOptions("createCanvas", options),
  };
  return new WebGLCanvas(width, height, environment);
}

/**
 * Makes canvases and `OffscreenCanvas` give rastile's WebGL where they would give `null`, or always with `force`.
 * In Node, it does so for jsdom's. A later call changes the options for the contexts that are made after it.
 */
export function installWebGL(options: InstallOptions = {}): void {
  installOn(browserPlatform, browserCanvases, options);
}
