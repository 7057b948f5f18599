// Runs in the page.
import { boxGeometry, DirectionalLight, Material, Mesh, PerspectiveCamera, Scene, Texture } from "rastile";

export { createRenderer } from "rastile";

/** A lit, textured cube off the centre, so that a flipped or shifted picture differs. */
export const scene = new Scene();
export const camera = new PerspectiveCamera();

const map = new Texture({ width: 2, height: 1, data: [255, 90, 60, 255, 60, 160, 255, 255] });
const cube = new Mesh(boxGeometry(), new Material({ map }));
cube.position.set(0.4, 0.3, -2.5);
cube.rotation.set(0.5, 0.7, 0);
scene.background = 0x203040;
scene.add(cube, new DirectionalLight({ direction: [1, 2, 3] }));

export function addCanvas(html) {
  document.body.innerHTML = html;
  return document.querySelector("canvas");
}

/** Draws as an application does, on that many of the screen's frames, and gives each picture's size. */
export async function drawFrames(renderer, count) {
  const sizes = [];
  while (sizes.length < count) {
    await new Promise(requestAnimationFrame);
    const { width, height } = await renderer.render(scene, camera);
    sizes.push([width, height]);
  }
  return sizes;
}
