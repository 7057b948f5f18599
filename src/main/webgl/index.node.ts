// WebGL 1 and 2 without a GPU, for Node. index.ts describes it.
import { nodePlatform } from "../pool/node-platform.ts";
import { WebGLCanvas } from "./canvas.ts";
import { checkDeviceOptions } from "./contexts.ts";
import { type InstallOptions, installOn } from "./install.ts";
import { jsdomCanvases } from "./jsdom-canvases.ts";
import type { DeviceOptions } from "./open-device.ts";

export type { DeviceOptions as CanvasOptions, InstallOptions, WebGLCanvas };

export function createCanvas(width: number, height: number, options: DeviceOptions = {}): WebGLCanvas {
  const environment = {
    scope: globalThis,
    platform: nodePlatform,
    options: checkDeviceOptions("createCanvas", options),
  };
  return new WebGLCanvas(width, height, environment);
}

export function installWebGL(options: InstallOptions = {}): void {
  installOn(nodePlatform, jsdomCanvases, options);
}
