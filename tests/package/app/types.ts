// Only compiled. The expected errors show that the types are not `any`.
import { boxGeometry, createRenderer, Material, Mesh, PerspectiveCamera, Scene } from "rastile";
import { Bloom } from "rastile/effects";
import { loadModel } from "rastile/loaders";
import { generateLevels } from "rastile/lod";
import { encodePNG } from "rastile/node";
import { createThreeRenderer } from "rastile/three";
import "rastile/viewer";
import * as THREE from "three";

const renderer = await createRenderer({ width: 64, height: 64, effects: [new Bloom()] });
const scene = new Scene().add(new Mesh(boxGeometry(), new Material({ color: "tomato" })), await loadModel("a.glb"));
await generateLevels(scene);
await renderer.render(scene, new PerspectiveCamera());
export const png: Uint8Array = await encodePNG(renderer.readPixels());

const adapter = await createThreeRenderer({ width: 64, height: 64 });
adapter.render(new THREE.Scene(), new THREE.PerspectiveCamera());

export const isPaused: boolean = document.createElement("rastile-viewer").paused;

// @ts-expect-error There is no such shading.
new Material({ shading: "glossy" });
// @ts-expect-error A number is no source.
loadModel(1);
// @ts-expect-error It takes three's scenes.
adapter.render(scene, new THREE.PerspectiveCamera());
