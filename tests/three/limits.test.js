import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { Lensflare } from "three/addons/objects/Lensflare.js";
import { Reflector } from "three/addons/objects/Reflector.js";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { UnrealBloomPass } from "three/addons/postprocessing/UnrealBloomPass.js";
import { expect, test, vi } from "vitest";
import { countColors, expectSameBytes, pixelAt } from "../support/pictures.js";
import { kit } from "./scenes/kit.js";
import { adapterForTest } from "./support.js";

const { at, ball, box, lit, mesh, square, unlit } = kit;
const centerOf = (picture) => pixelAt(picture, 40, 30);
const withMaterial = (kind, settings) => () => mesh(ball(), kind, settings);

test.each([
  ["ShaderMaterial", () => new THREE.Mesh(ball(), new THREE.ShaderMaterial())],
  ["RawShaderMaterial", () => new THREE.Mesh(ball(), new THREE.RawShaderMaterial())],
  ["MeshToonMaterial", withMaterial("Toon")],
  ["MeshMatcapMaterial", withMaterial("Matcap")],
  ["MeshDepthMaterial", withMaterial("Depth")],
  ["LineDashedMaterial", () => new THREE.Line(ball(), new THREE.LineDashedMaterial())],
  ["material.envMap", withMaterial("Standard", { envMap: new THREE.CubeTexture() })],
  ["material.clearcoat", withMaterial("Physical", { clearcoat: 1 })],
  ["material.transmission", withMaterial("Physical", { transmission: 1 })],
  ["material.blending", withMaterial("Basic", { blending: THREE.MultiplyBlending })],
  ["material.onBeforeCompile", withMaterial("Basic", { onBeforeCompile() {} })],
  ["A render target's texture", withMaterial("Basic", { map: new THREE.WebGLRenderTarget().texture })],
  ["A compressed texture", withMaterial("Basic", { map: new THREE.CompressedTexture([], 4, 4) })],
  [
    "cannot be read",
    withMaterial("Basic", { map: Object.assign(new THREE.Texture({ width: 1, height: 1 }), { needsUpdate: true }) }),
  ],
])("%s gets a stand-in, and one warning that names the object", async (feature, build) => {
  const { draw, warnings } = await adapterForTest();
  const view = lit(Object.assign(build(), { name: "odd one" }));
  await draw(view);
  expect(Object.keys(countColors(await draw(view))).length).toBeGreaterThan(1);
  expect(warnings).toEqual([expect.stringContaining(feature)]);
  expect(warnings[0]).toContain('"odd one"');
});

const spoiled = (change) => () => {
  const object = mesh(box(), "Basic");
  change(object);
  return object;
};

test.each([
  ["BatchedMesh", () => new THREE.BatchedMesh(1, 30, 60)],
  ["InstancedBufferGeometry", () => mesh(new THREE.InstancedBufferGeometry().copy(box()), "Basic")],
  ["colorWrite", withMaterial("Basic", { colorWrite: false })],
  ["This kind of light", () => new THREE.RectAreaLight()],
  ["positions[3]", spoiled(({ geometry }) => geometry.attributes.position.setX(1, Number.NaN))],
  ["indices[2]", spoiled(({ geometry }) => geometry.index.setX(2, 999))],
  ["color[0]", spoiled(({ material }) => material.color.setRGB(Number.NaN, 0, 0))],
])("%s is left out with one warning, and the rest is drawn", async (feature, build) => {
  const { draw, warnings } = await adapterForTest();
  const view = lit(at(mesh(ball(), "Lambert"), 1.5));
  const picture = await draw(view);
  view.scene.add(Object.assign(build(), { name: "odd one" }));
  await draw(view);
  expectSameBytes(await draw(view), picture);
  expect(warnings).toEqual([expect.stringContaining(feature)]);
  expect(warnings[0]).toContain('"odd one"');
});

test("an object comes back once it is mended", async () => {
  const { draw } = await adapterForTest();
  const cube = mesh(box(), "Lambert");
  const { position } = cube.geometry.attributes;
  const view = lit(cube);
  const picture = await draw(view);
  for (const x of [Number.NaN, position.getX(0)]) {
    position.setX(0, x).needsUpdate = true;
    cube.material.emissiveIntensity = x;
    await draw(view);
  }
  expectSameBytes(await draw(view), picture);
});

test("values that WebGL puts up with draw, with no warning", async () => {
  const { draw, warnings } = await adapterForTest();
  const card = mesh(square(), "Standard", { transparent: true, opacity: 1.02, roughness: 1.5, metalness: -0.1 });
  card.geometry.attributes.uv.setX(0, Number.NaN);
  const view = lit(
    card,
    new THREE.Mesh(),
    new THREE.PointLight(0xffffff, -1),
    new THREE.Points(new THREE.BufferGeometry().setFromPoints([])),
  );
  view.scene.fog = new THREE.Fog(0xffffff, 50, 50);
  expect(centerOf(await draw(view))[0]).toBeGreaterThan(200);
  expect(warnings).toEqual([]);
});

test("a shader's stand-in takes the colour among its uniforms, and many such meshes give one warning", async () => {
  const { draw, warnings } = await adapterForTest();
  const shaded = () =>
    new THREE.Mesh(
      square(),
      new THREE.ShaderMaterial({ uniforms: { time: { value: 0 }, tint: { value: new THREE.Color(0x3080c0) } } }),
    );
  const group = Object.assign(new THREE.Group(), { name: "lake" }).add(shaded(), shaded(), shaded());
  expect(centerOf(await draw(unlit(group)))).toEqual([0x30, 0x80, 0xc0, 255]);
  expect(warnings).toEqual([expect.stringMatching(/ShaderMaterial.*Mesh under "lake"/)]);
});

test("PMREMGenerator runs, and the studio stands in for its environment", async () => {
  const { renderer, draw, warnings } = await adapterForTest();
  const view = unlit(mesh(ball(), "Standard", { metalness: 1, roughness: 0.4 }));
  expect(centerOf(await draw(view))).toEqual([0, 0, 0, 255]);
  view.scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment()).texture;
  expect(centerOf(await draw(view))[0]).toBeGreaterThan(50);
  expect(warnings).toEqual([expect.stringContaining("render target"), expect.stringContaining("scene.environment")]);
});

test("nothing is drawn into a render target, not even from within a frame", async () => {
  const { renderer, draw, warnings } = await adapterForTest();
  const view = unlit(new Reflector(square(), { color: 0x4080c0 }));
  const picture = await draw(view);
  expect(centerOf(picture)).toEqual([0x40, 0x80, 0xc0, 255]);
  renderer.setRenderTarget(new THREE.WebGLRenderTarget(8, 8));
  expectSameBytes(await draw(lit(mesh(ball(2), "Lambert"))), picture);
  expect(warnings).toEqual([expect.stringContaining("render target"), expect.stringContaining("ShaderMaterial")]);
});

test.each([OutputPass, UnrealBloomPass])("a composer that ends in $name shows the plain scene", async (LastPass) => {
  const { renderer, draw, warnings } = await adapterForTest();
  const view = lit(mesh(ball(), "Lambert"));
  const plain = await draw(view);
  await draw(lit());
  const composer = new EffectComposer(renderer);
  for (const pass of [new RenderPass(view.scene, view.camera), new UnrealBloomPass(), new LastPass()])
    composer.addPass(pass);
  const render = vi.spyOn(renderer, "render");
  composer.render();
  await render.mock.results.at(-1).value;
  expectSameBytes(renderer.readPixels(), plain);
  expect(warnings.slice(0, 2)).toEqual(
    ["render target", "Post-processing"].map((text) => expect.stringContaining(text)),
  );
});

test("the renderer's own limits are named once each", async () => {
  const { renderer, draw, warnings } = await adapterForTest();
  const view = lit(Object.assign(new THREE.SpotLight(), { castShadow: true }));
  Object.assign(renderer, { autoClear: false, toneMapping: THREE.CineonToneMapping }).shadowMap.enabled = true;
  view.scene.background = new THREE.Texture();
  renderer.setViewport(0, 0, 80, 60);
  expect(warnings).toEqual([]);
  renderer.setViewport(0, 0, 40, 60);
  renderer.setOpaqueSort(() => 0);
  renderer.copyFramebufferToTexture(new THREE.FramebufferTexture(8, 8));
  await draw(view);
  await draw(view);
  const features = [
    "setViewport",
    "setOpaqueSort",
    "copyFramebuffer",
    "autoClear",
    "toneMapping",
    "background",
    "castShadow",
  ];
  expect(warnings).toEqual(features.map((feature) => expect.stringContaining(feature)));
});

test("a Lensflare is left out, with a warning", async () => {
  const { draw, warnings } = await adapterForTest();
  const view = lit(mesh(ball(), "Lambert"));
  const plain = await draw(view);
  view.scene.add(new Lensflare());
  expectSameBytes(await draw(view), plain);
  expect(warnings).toContainEqual(expect.stringContaining("renderBufferDirect"));
});

test("an inset does not replace the frame that it lies on, and alone it fills the canvas", async () => {
  const { renderer, draw } = await adapterForTest();
  const [main, inset] = ["red", "blue"].map((color) => unlit(mesh(ball(), "Basic", { color })));
  renderer.render(main.scene, main.camera);
  renderer.setViewport(0, 0, 20, 20);
  expect(centerOf(await draw(inset))).toEqual([255, 0, 0, 255]);
  expect(centerOf(await draw(inset))).toEqual([0, 0, 255, 255]);
});
