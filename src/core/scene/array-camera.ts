import { checkInstance, refuse } from "../check.ts";
import { Camera } from "./cameras.ts";

/** @internal Run again for each frame, since the list may be edited in place. */
export function checkCameras(cameras: Camera[]): Camera[] {
  if (!Array.isArray(cameras) || cameras.length === 0)
    refuse("An ArrayCamera's cameras", "a list of one or more", cameras);
  for (const camera of cameras)
    checkInstance("Each of cameras", camera, Camera, "a PerspectiveCamera or an OrthographicCamera");
  return cameras;
}

/**
 * Several views in one picture, each in its camera's `viewport`. Later ones cover earlier ones.
 *
 * @example
 * map.viewport = { left: 0.75, top: 0, width: 0.25, height: 0.25 };
 * await renderer.render(scene, new ArrayCamera([player, map]));
 */
export class ArrayCamera {
  cameras: Camera[];

  constructor(cameras: Camera[]) {
    this.cameras = checkCameras(cameras);
  }
}
