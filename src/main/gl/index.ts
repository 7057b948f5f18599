// The interface of headless-gl, which npm knows as `gl`.
import { nodePlatform } from "../pool/node-platform.ts";
import { WebGLCanvas } from "../webgl/canvas.ts";
import { attachContext, checkDeviceOptions, readAttributes } from "../webgl/contexts.ts";
import type { DeviceOptions } from "../webgl/open-device.ts";
import { WEBGL_CLASSES } from "../webgl/scope.ts";

export interface GLOptions extends WebGLContextAttributes, DeviceOptions {
  createWebGL2Context?: boolean | undefined;
}

interface StackGLExtensions {
  getExtension(name: "STACKGL_resize_drawingbuffer"): { resize(width: number, height: number): void };
  getExtension(name: "STACKGL_destroy_context"): { destroy(): void };
}

/**
 * Makes a context, or gives null if the size is not positive. Unlike in a browser, `antialias` is off by default.
 *
 * @example
 * const gl = createGL(64, 64, { createWebGL2Context: true });
 */
export function createGL(
  width: number,
  height: number,
  options: GLOptions & { createWebGL2Context: true },
): StackGLExtensions & WebGL2RenderingContext;
export function createGL(width: number, height: number, options?: GLOptions): StackGLExtensions & WebGLRenderingContext;
export function createGL(width: number, height: number, options?: GLOptions): object | null {
  if (!(width >= 1 && height >= 1)) return null;
  const { createWebGL2Context, antialias = false, workers, memoryLimit, ...others } = options ?? {};
  const deviceOptions = checkDeviceOptions("createGL", { workers, memoryLimit });
  const environment = { scope: globalThis, platform: nodePlatform, options: deviceOptions };
  const canvas = new WebGLCanvas(Math.trunc(width), Math.trunc(height), environment);
  const resize = (newWidth: number, newHeight: number): void => {
    [canvas.width, canvas.height] = [newWidth, newHeight];
  };
  const destroy = (): void => canvas.dispose();
  const extensions = { STACKGL_resize_drawingbuffer: { resize }, STACKGL_destroy_context: { destroy } };
  const attributes = readAttributes({ ...others, antialias });
  const { gl } = attachContext(canvas, createWebGL2Context ? 2 : 1, attributes, environment, { extensions, warn() {} });
  // Programs give headless-gl's context a `canvas` of their own, and call these two on the context itself.
  const members = { canvas, resize, destroy };
  for (const [name, value] of Object.entries(members)) Object.defineProperty(gl, name, { value, writable: true });
  return gl;
}

export const WebGLRenderingContext =
  WEBGL_CLASSES.WebGLRenderingContext as unknown as typeof globalThis.WebGLRenderingContext;
export const WebGL2RenderingContext =
  WEBGL_CLASSES.WebGL2RenderingContext as unknown as typeof globalThis.WebGL2RenderingContext;

export default Object.assign(createGL, WEBGL_CLASSES, { createGL });
