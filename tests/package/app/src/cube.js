import { boxGeometry, createRenderer, DirectionalLight, Material, Mesh, PerspectiveCamera, Scene } from "rastile";

/** In this mode only workers draw tiles, so a right picture proves that they ran. */
export const OPTIONS = { width: 96, height: 64, workers: 2, raster: "workers" };

export function stage(model = new Mesh(boxGeometry(), new Material({ color: "tomato" }))) {
  const scene = new Scene().add(model, new DirectionalLight({ direction: [1, 2, 3] }));
  const camera = new PerspectiveCamera();
  camera.position.set(1, 1, 2);
  camera.lookAt([0, 0, 0]);
  return { scene, camera };
}

export async function draw(options, model) {
  const renderer = await createRenderer({ ...OPTIONS, ...options });
  const { scene, camera } = stage(model);
  await renderer.render(scene, camera);
  return renderer;
}

export const addCanvas = () => document.body.appendChild(document.createElement("canvas"));
