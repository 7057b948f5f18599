import * as THREE from "three";
import { MAX_TARGET_SIZE } from "../../../core/kernels/raster/constants.ts";
import { AllowList, needsWebGL } from "./list.ts";

/** The methods of a `WebGLRenderer` that neither draw nor give its context away. */
// biome-ignore format: by subject
export const ALLOWED_METHODS = [
  "getSize", "getDrawingBufferSize", "getPixelRatio", "setPixelRatio", "getContextAttributes",
  "getClearColor", "setClearColor", "getClearAlpha", "setClearAlpha",
  "getViewport", "getCurrentViewport", "setViewport", "getScissor", "setScissor", "getScissorTest", "setScissorTest",
  "getRenderTarget", "getActiveCubeFace", "getActiveMipmapLevel", "resetState",
];

/** These are allowed when they are given null. */
export const RESETTING_METHODS = ["setRenderTarget", "setOpaqueSort", "setTransparentSort"];

/** The parts of a `WebGLRenderer` through which an app reaches the context. */
export const CONTEXT_PARTS = ["state", "properties"] as const;

// biome-ignore format: by subject
const PROPERTIES = [
  "toneMapping", "toneMappingExposure", "_outputColorSpace", "sortObjects",
  "autoClearStencil", "localClippingEnabled", "transmissionResolutionScale",
];

const OUTPUT_SPACES: string[] = [THREE.SRGBColorSpace, THREE.LinearSRGBColorSpace];

const viewport = new THREE.Vector4();

/** Of the plain values of a renderer that has just been made. */
export function rendererListOf(renderer: THREE.WebGLRenderer): AllowList {
  const values = Object.entries(renderer).filter(([, value]) => Object(value) !== value);
  return new AllowList("renderer", { ...Object.fromEntries(values), clippingPlanes: [] }, PROPERTIES);
}

/** The first of the constructor's options that the engine cannot honour. */
export function unsupportedOptionOf(renderer: THREE.WebGLRenderer, options: THREE.WebGLRendererParameters) {
  const { depth = true, premultipliedAlpha = true, outputBufferType = THREE.UnsignedByteType } = options;
  if (!depth) return "depth: false";
  if (!premultipliedAlpha) return "premultipliedAlpha: false";
  if (outputBufferType !== THREE.UnsignedByteType) return "outputBufferType";
  return renderer.capabilities.reversedDepthBuffer ? "reversedDepthBuffer" : undefined;
}

/** A frame must cover a canvas of this size. */
export function checkRenderer(renderer: THREE.WebGLRenderer, width: number, height: number): void {
  const { enabled, workingColorSpace } = THREE.ColorManagement;
  if (!enabled) needsWebGL("ColorManagement.enabled");
  if (workingColorSpace !== THREE.LinearSRGBColorSpace) needsWebGL("ColorManagement.workingColorSpace");
  if (!OUTPUT_SPACES.includes(renderer.outputColorSpace)) needsWebGL("renderer.outputColorSpace");
  if (renderer.toneMapping === THREE.NeutralToneMapping && THREE.REVISION === "163")
    needsWebGL("NeutralToneMapping in r163");
  if (renderer.getScissorTest()) needsWebGL("renderer.setScissorTest");
  if (Math.max(width, height) > MAX_TARGET_SIZE) needsWebGL(`A canvas of more than ${MAX_TARGET_SIZE} pixels a side`);
  // three.js rounds the canvas's size down, and the viewport's to the nearest pixel.
  const { x, y, z, w } = renderer.getCurrentViewport(viewport);
  const isWhole = x === 0 && y === 0 && [z - width, w - height].every((excess) => excess === 0 || excess === 1);
  if (!isWhole) needsWebGL("renderer.setViewport");
}
