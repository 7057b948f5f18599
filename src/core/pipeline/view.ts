import { RastileError } from "../errors.ts";
import type { ViewRecord } from "../generated/records.ts";
import { SUBPIXELS } from "../kernels/raster/constants.ts";
import { Mat4 } from "../math/mat4.ts";
import type { Vec3 } from "../math/vec3.ts";
import type { Heap } from "../memory/heap.ts";
import type { Camera } from "../scene/cameras.ts";

export const MATRIX_BYTES = 128;

/** From OpenGL's clip space to subpixels with pixel centres on whole pixels, y down, and reversed depth. */
function screenFromClip({ pictureSize, left, top, samples }: Viewport): Mat4 {
  const scale = samples * SUBPIXELS;
  const [x, y, half] = [(pictureSize[0] * scale) / 2, (pictureSize[1] * scale) / 2, SUBPIXELS / 2];
  return new Mat4([x, 0, 0, 0, 0, -y, 0, 0, 0, 0, -0.5, 0, x - left * scale - half, y - top * scale - half, 0.5, 1]);
}

export function writeRows(heap: Heap, address: number, { elements }: Mat4): void {
  for (let index = 0; index < 16; index++) {
    heap.view.setFloat64(address + 8 * index, elements[(index % 4) * 4 + (index >> 2)], true);
  }
}

/** Rows that are left out are the identity's. */
export function readRows(heap: Heap, address: number, rowCount: number): Mat4 {
  const rows = new Mat4();
  for (let index = 0; index < 4 * rowCount; index++)
    rows.elements[index] = heap.view.getFloat64(address + 8 * index, true);
  return rows.transpose();
}

/** The part of a picture that a target shows, in the picture's pixels. */
export interface Viewport {
  pictureSize: readonly [width: number, height: number];
  left: number;
  top: number;
  width: number;
  height: number;
  /** How many the target has each way for a pixel. */
  samples: number;
}

/** How a camera sees, at one moment. */
export interface View {
  eye: Vec3;
  viewFromWorld: Mat4;
  clipFromView: Mat4;
  isPerspective: boolean;
  layerMask: number;
  /** An orthographic camera's planes, if they lie too far apart for depth to tell surfaces apart. */
  looseRange: { near: number; far: number } | undefined;
}

/** A range of this many times the view's height, or this many units, is resolved to a 4000th of that height or unit. */
const LONGEST_RANGE = 4096;

function looseRangeOf({ near, far }: Camera, { elements }: Mat4): View["looseRange"] {
  const isParallel = [2, 3, 6, 7, 11].every((index) => elements[index] === 0) && elements[15] === 1;
  return isParallel && far - near > LONGEST_RANGE * Math.min(2 / Math.abs(elements[5]), 1) ? { near, far } : undefined;
}

export function viewOf(camera: Camera, aspect: number): View {
  const { worldPosition: eye, worldRotation } = camera;
  if (![...eye.toArray(), ...worldRotation.toArray()].every(Number.isFinite)) {
    const placement = `position [${eye.toArray()}] and quaternion [${worldRotation.toArray()}]`;
    throw new RastileError("invalid-argument", `The camera must be placed by finite numbers, not by ${placement}`);
  }
  const viewFromWorld = new Mat4().compose([0, 0, 0], worldRotation.invert());
  viewFromWorld.multiply(new Mat4().compose(eye.clone().scale(-1)));
  camera.lastAspect = aspect;
  const clipFromView = camera.projectionMatrix(aspect);
  const isPerspective = clipFromView.elements[11] !== 0;
  return {
    eye,
    viewFromWorld,
    clipFromView,
    isPerspective,
    layerMask: camera.layerMask,
    looseRange: looseRangeOf(camera, clipFromView),
  };
}

/** For a record whose matrix addresses are set. */
export function writeView(heap: Heap, record: ViewRecord, view: View, viewport: Viewport): void {
  const { viewFromWorld, clipFromView, isPerspective } = view;
  const screenFromView = screenFromClip(viewport).multiply(clipFromView);
  writeRows(heap, record.viewFromWorld, viewFromWorld);
  writeRows(heap, record.screenFromView, screenFromView);
  writeRows(heap, record.screenFromWorld, screenFromView.clone().multiply(viewFromWorld));
  const { elements } = screenFromView.invert();
  record.viewFromScreenX = elements.slice(0, 4);
  record.viewFromScreenY = elements.slice(4, 8);
  record.viewFromScreenDepth = elements.slice(8, 12);
  record.viewFromScreenW = elements.slice(12, 16);
  record.pixelsPerUnit = (clipFromView.elements[5] * viewport.pictureSize[1] * viewport.samples) / 2;
  record.isPerspective = isPerspective;
}
