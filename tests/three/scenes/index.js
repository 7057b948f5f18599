import * as THREE from "three";
import * as changes from "./changes.js";
import * as examples from "./examples.js";
import * as images from "./images.js";
import * as lights from "./lights.js";
import * as materials from "./materials.js";
import * as objects from "./objects.js";

/** Each takes a kit, and gives `{ scene, camera }`, perhaps with `configure(renderer)` `change()` and `render(renderer)`. */
export const PORTABLE_SCENES = { ...objects, ...materials, ...lights, ...changes };
export const WEBGL_SCENES = examples;
export const SCENES = { ...PORTABLE_SCENES, ...images, ...examples };

/** Draws a view with either kind of renderer, from the same defaults. */
export function draw(renderer, { scene, camera, configure, change, render }) {
  Object.assign(renderer, {
    toneMapping: THREE.NoToneMapping,
    toneMappingExposure: 1,
    outputColorSpace: THREE.SRGBColorSpace,
  });
  renderer.shadowMap.enabled = false;
  renderer.setClearColor(0x000000, 1);
  configure?.(renderer);
  if (change) {
    renderer.render(scene, camera);
    change();
  }
  return render ? render(renderer) : renderer.render(scene, camera);
}
