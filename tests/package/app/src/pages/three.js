import { createThreeRenderer } from "rastile/three";
import { BoxGeometry, Mesh, MeshNormalMaterial, PerspectiveCamera, Scene } from "three";
import { addCanvas, OPTIONS } from "../cube.js";

export async function drawWithThree(options) {
  const renderer = await createThreeRenderer({ ...OPTIONS, ...options });
  const camera = new PerspectiveCamera(50, OPTIONS.width / OPTIONS.height);
  camera.position.set(1, 1, 2);
  camera.lookAt(0, 0, 0);
  await renderer.render(new Scene().add(new Mesh(new BoxGeometry(), new MeshNormalMaterial())), camera);
  return renderer;
}

export default async () => void (await drawWithThree({ canvas: addCanvas() }));
