// Runs in the browser: draws one view with the real WebGLRenderer and with the adapter.
import { createThreeRenderer } from "rastile/three";
import * as THREE from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { draw, SCENES } from "./scenes/index.js";
import { kit, SIZE } from "./scenes/kit.js";

export const { REVISION } = THREE;

/** A pair of renderers for each value of `antialias`. */
const pairs = new Map();

/** What the canvas shows over grey, so that alpha counts too. */
function shownBy({ domElement }) {
  const { width, height } = domElement;
  const context = new OffscreenCanvas(width, height).getContext("2d");
  context.fillStyle = "grey";
  context.fillRect(0, 0, width, height);
  context.drawImage(domElement, 0, 0);
  return { width, height, data: new Uint8Array(context.getImageData(0, 0, width, height).data.buffer) };
}

/** Gives both pictures, and why the adapter took WebGL if it did. Its canvas is read with no `await`. */
async function drawWithBoth(build, { width, height }, antialias = false) {
  let [reference = new THREE.WebGLRenderer({ preserveDrawingBuffer: true, antialias }), adapter] =
    pairs.get(antialias) ?? [];
  if (adapter?.info.path !== "engine") {
    const former = adapter;
    adapter = await createThreeRenderer({ workers: 0, antialias });
    await former?.dispose();
  }
  pairs.set(antialias, [reference, adapter]);
  const pictures = [];
  for (const renderer of [reference, adapter]) {
    renderer.setSize(width, height);
    draw(renderer, await build(kit));
    pictures.push(shownBy(renderer));
  }
  return [...pictures, adapter.info.reason];
}

export function drawScene(name, antialias) {
  return drawWithBoth(SCENES[name], SIZE, antialias);
}

/** A glTF file through three's own loader: framed, lit, and some way into its first animation. */
export function drawModel(url, size) {
  const projectUrl = import.meta.url.replace(/tests\/three\/.*/, "");
  return drawWithBoth(async ({ lit }) => {
    const draco = new DRACOLoader().setDecoderPath(`${projectUrl}node_modules/three/examples/jsm/libs/draco/`);
    const loader = new GLTFLoader().setDRACOLoader(draco).setMeshoptDecoder(MeshoptDecoder);
    const { scene: model, animations } = await loader.loadAsync(url);
    draco.dispose();
    const mixer = new THREE.AnimationMixer(model);
    if (animations.length > 0) mixer.clipAction(animations[0]).play();
    mixer.update(0.7);
    model.updateMatrixWorld();
    const { center, radius } = new THREE.Box3().setFromObject(model, true).getBoundingSphere(new THREE.Sphere());
    const camera = new THREE.PerspectiveCamera(40, size.width / size.height, radius / 2, 6 * radius);
    camera.position
      .set(0.4, 0.35, 1)
      .setLength(2.6 * radius)
      .add(center);
    camera.lookAt(center);
    return { ...lit(model), camera };
  }, size);
}
