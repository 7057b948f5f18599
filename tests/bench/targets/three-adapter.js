import { createRenderer, Geometry, Material, Mesh } from "rastile";
import { createThreeRenderer } from "rastile/three";
import * as THREE from "three";
import { comparePictures } from "../pictures.js";
import { Random, times } from "../scenes/random.js";
import { pointInView, stageOf } from "../stage.js";
import { against } from "../table.js";
import { timeInTurns } from "../timing.js";

const MESH_COUNT = 1000;

/** The same meshes for the engine and for three.js. Each turns in every frame. */
function twinScenes({ size, seed }, shape, materialCount) {
  const random = new Random(seed);
  const colors = times(materialCount, () => random.color());
  const places = times(MESH_COUNT, () => pointInView(random, 15, 60));
  const { position, normal } = shape.attributes;
  const geometry = new Geometry({ positions: position.array, normals: normal.array, indices: shape.index.array });
  const materials = colors.map((color) => new Material({ color }));
  const meshes = places.map((_, index) => new Mesh(geometry, materials[index % materialCount]));
  const threeMaterials = colors.map((color) => new THREE.MeshLambertMaterial({ color }));
  const threeMeshes = places.map((_, index) => new THREE.Mesh(shape, threeMaterials[index % materialCount]));
  for (const list of [meshes, threeMeshes])
    for (const [index, mesh] of list.entries()) mesh.position.set(...places[index]);

  const sun = new THREE.DirectionalLight(0xffffff, Math.PI);
  sun.position.set(1, 2, 3);
  const scene = new THREE.Scene().add(new THREE.AmbientLight(0xffffff, 0.3 * Math.PI), sun, ...threeMeshes);
  const camera = new THREE.PerspectiveCamera(60, size.width / size.height, 0.5, 1000);
  return [
    { ...stageOf(meshes), meshes },
    { scene, camera, meshes: threeMeshes },
  ];
}

async function drawTurned(renderer, { scene, camera, meshes }, angle) {
  for (const mesh of meshes) mesh.rotation.y = angle;
  await renderer.render(scene, camera);
}

/** What the adapter adds to a frame, three's own update of its matrices included. */
export async function threeAdapter(settings) {
  const renderers = [await createRenderer(settings.size), await createThreeRenderer(settings.size)];
  const figures = [];
  for (const [label, shape, materialCount] of [
    ["spheres, 20 materials", new THREE.SphereGeometry(), 20],
    ["spheres, a material each", new THREE.SphereGeometry(), MESH_COUNT],
    ["boxes, 20 materials", new THREE.BoxGeometry(1.5, 1.5, 1.5), 20],
  ]) {
    const stages = twinScenes(settings, shape, materialCount);
    const laps = stages.map((stage, index) => async () => {
      for (const angle of [0.3, 0.9]) await drawTurned(renderers[index], stage, angle);
    });
    const [directMs, adaptedMs] = (await timeInTurns(laps, settings.rounds)).map((lapMs) => lapMs / 2);
    if (!comparePictures(...renderers.map((renderer) => renderer.readPixels())).agrees) {
      throw new Error(`The two pictures of ${label} differ`);
    }
    if (renderers[1].info.reason) throw new Error(`WebGL drew the ${label}: ${renderers[1].info.reason}`);
    const value = 100 * (adaptedMs / directMs - 1);
    figures.push({
      label: `added to 1,000 turning ${label}`,
      value,
      unit: "%",
      atMost: 10,
      detail: against(adaptedMs, directMs),
    });
  }
  for (const renderer of renderers) await renderer.dispose();
  return figures;
}
