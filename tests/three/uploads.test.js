import * as THREE from "three";
import { expect, test } from "vitest";
import { differences, expectSameBytes } from "../support/pictures.js";
import { PORTABLE_SCENES } from "./scenes/index.js";
import { chart, kit } from "./scenes/kit.js";
import { adapterForTest } from "./support.js";

const { at, ball, colorTexture, lit, mesh, square } = kit;
const denseBall = () => new THREE.SphereGeometry(1, 200, 100);
const bytesOf = (...attributes) => attributes.reduce((sum, { array }) => sum + array.byteLength, 0);

/** What a frame uploads after `change`. A frame goes before it, so that each copy of the nodes has caught up. */
async function uploadedAfter(draw, view, change) {
  await draw(view);
  change();
  return (await draw(view)).stats.uploadedBytes;
}

test("no scene uploads anything while nothing changes", async () => {
  const { renderer, draw } = await adapterForTest();
  renderer.shadowMap.enabled = true;
  const { shadowMaterial: _, ...scenes } = PORTABLE_SCENES;
  for (const [name, build] of Object.entries(scenes)) {
    expect(await uploadedAfter(draw, build(kit), () => {}), name).toBe(0);
  }
});

test("objects, groups, draw ranges and geometries share one copy of their vertices", async () => {
  const { draw } = await adapterForTest();
  const geometry = denseBall();
  const view = lit(mesh(geometry, "Lambert"));
  const twin = new THREE.BufferGeometry().setIndex([0, 300, 600]);
  for (const [name, attribute] of Object.entries(geometry.attributes)) twin.setAttribute(name, attribute);
  const uploaded = await uploadedAfter(draw, view, () => {
    geometry.setDrawRange(0, 900);
    geometry.addGroup(0, 300, 0);
    geometry.addGroup(300, 300, 1);
    const materials = [new THREE.MeshBasicMaterial(), new THREE.MeshPhongMaterial({ flatShading: true })];
    view.scene.add(new THREE.Mesh(geometry, materials), new THREE.Points(geometry), mesh(twin, "Basic"));
  });
  expect(uploaded).toBeGreaterThan(0);
  expect(uploaded).toBeLessThan(bytesOf(geometry.attributes.uv));
});

test("an edit uploads the pages that changed, and empties the update ranges", async () => {
  const { draw } = await adapterForTest();
  const geometry = denseBall();
  const { position } = geometry.attributes;
  const uploaded = await uploadedAfter(draw, lit(mesh(geometry, "Lambert")), () => {
    position.setX(9000, 2).addUpdateRange(27000, 3);
    position.needsUpdate = true;
  });
  expect(uploaded).toBeGreaterThan(0);
  expect(uploaded).toBeLessThan(bytesOf(position) / 10);
  expect(position.updateRanges).toEqual([]);
});

test("clones of a texture share its texels, until their samplers differ", async () => {
  const { renderer, draw } = await adapterForTest();
  const map = colorTexture(chart);
  const clone = map.clone();
  clone.offset.x = 0.5;
  const view = lit(mesh(square(), "Basic", { map }), mesh(ball(), "Lambert", { map: clone, emissiveMap: map }));
  await draw(view);
  expect(renderer.info.memory).toEqual({ geometries: 2, textures: 1 });
  Object.assign(clone, { wrapS: THREE.RepeatWrapping, needsUpdate: true });
  await draw(view);
  expect(renderer.info.memory.textures).toBe(2);
});

test("what is hidden or removed comes back without an upload, and what is disposed of with one", async () => {
  const { renderer, draw } = await adapterForTest();
  const globe = mesh(denseBall(), "Lambert", { map: colorTexture(chart) });
  const { geometry, material } = globe;
  const view = lit(globe);
  const picture = await draw(view);
  globe.removeFromParent();
  expect(await uploadedAfter(draw, view, () => view.scene.add(globe))).toBe(0);

  for (const resource of [geometry, material, material.map]) resource.dispose();
  expect(renderer.info.memory).toEqual({ geometries: 0, textures: 0 });
  const again = await draw(view);
  expect(again.stats.uploadedBytes).toBeGreaterThan(bytesOf(...Object.values(geometry.attributes)));
  expectSameBytes(again, picture);
});

test("memory stays level while meshes come and are disposed of", async () => {
  const { renderer, draw } = await adapterForTest();
  const view = lit();
  const sizes = [];
  for (let round = 0; round < 30; round++) {
    const copies = new THREE.InstancedMesh(new THREE.SphereGeometry(1, 100, 50), new THREE.MeshBasicMaterial(), 9000);
    view.scene.add(Object.assign(copies, { count: 1 }));
    sizes.push((await draw(view)).stats.memoryBytes);
    for (const resource of [copies.removeFromParent(), copies.geometry]) resource.dispose();
  }
  expect(sizes.at(-1)).toBe(sizes[2]);
  expect(renderer.info.memory.geometries).toBe(0);
});

test("a picture does not depend on the frames before it", async () => {
  const { draw } = await adapterForTest();
  const cards = ["red", "blue"].map((color) => mesh(square(), "Basic", { color }));
  const view = lit(...cards, at(mesh(ball(), "Lambert"), 1));
  cards[0].visible = false;
  await draw(view);
  cards[0].visible = true;
  expectSameBytes(await draw(view), await (await adapterForTest()).draw(view));
});

test("a change of a texture's transform shows with no needsUpdate, also after the map was taken away", async () => {
  const { draw } = await adapterForTest();
  const map = colorTexture(chart);
  const card = mesh(square(3), "Basic", { map });
  const view = lit(card);
  const before = await draw(view);
  map.rotation = 1;
  const turned = await draw(view);
  expect(differences(turned, before).length).toBeGreaterThan(1000);
  card.material.map = null;
  await draw(view);
  card.material.map = map;
  expectSameBytes(await draw(view), turned);
});
