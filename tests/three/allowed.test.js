// What the engine refuses to draw. No test here has WebGL draw it, which would compile a shader for each.
import * as THREE from "three";
import { describe, expect, onTestFinished, test } from "vitest";
import { checkShaders, digestOfShaders, SHADER_DIGESTS } from "../../src/main/three/allowed/shaders.ts";
import { EnginePath } from "../../src/main/three/engine-path.ts";
import { chart, kit } from "./scenes/kit.js";
import { adapterForTest } from "./support.js";

const { at, box, dataTexture, lit, mesh, square } = kit;
const set = Object.assign;

/** A box that casts a shadow, and a function that draws it with the engine. */
async function stage() {
  const { renderer } = await adapterForTest({ width: 8, height: 6 });
  const cube = set(mesh(box(), "Physical"), { name: "crate", castShadow: true });
  const { scene, camera } = lit(cube);
  const sun = set(scene.children.at(-1), { castShadow: true });
  sun.shadow.mapSize.setScalar(64);
  renderer.shadowMap.enabled = true;
  const path = new EnginePath(renderer, renderer.engine);
  const parts = { renderer, scene, camera, sun, cube, material: cube.material, geometry: cube.geometry };
  return { parts, draw: () => path.render(scene, parts.camera, { width: 8, height: 6 }) };
}

function patch(holder, name, value) {
  const former = holder[name];
  onTestFinished(() => void set(holder, { [name]: former }));
  holder[name] = value;
}

const act = () => console.log("It was called");
const withMap = (settings) => (it) => set(it.material, { map: dataTexture(chart, settings) });
const adding = (make) => (it) => it.scene.add(make());
const instances = (settings) => new THREE.InstancedMesh(box(), new THREE.MeshBasicMaterial(settings), 2);

const CHANGES = {
  "renderer.autoClear": (it) => set(it.renderer, { autoClear: false }),
  "renderer.autoClearDepth": (it) => set(it.renderer, { autoClearDepth: false }),
  "renderer.clippingPlanes": (it) => it.renderer.clippingPlanes.push(new THREE.Plane()),
  "renderer.setViewport": (it) => it.renderer.setViewport(1, 0, 7, 6),
  "renderer.setScissorTest": (it) => it.renderer.setScissorTest(true),
  "renderer.toneMapping": (it) => set(it.renderer, { toneMapping: THREE.CineonToneMapping }),
  "shadowMap.type": (it) => set(it.renderer.shadowMap, { type: THREE.VSMShadowMap }),
  "shadowMap.autoUpdate": (it) => set(it.renderer.shadowMap, { autoUpdate: false }),
  "ColorManagement.enabled": () => patch(THREE.ColorManagement, "enabled", false),
  "ShaderChunk.fog_fragment": () => patch(THREE.ShaderChunk, "fog_fragment", ""),
  "ShaderLib.lambert": () => patch(THREE.ShaderLib.lambert, "vertexShader", ""),
  "prototype.onBeforeCompile": () => patch(THREE.Material.prototype, "onBeforeCompile", act),
  "scene.environment": (it) => set(it.scene, { environment: new THREE.Texture() }),
  "scene.background": (it) => set(it.scene, { background: new THREE.Texture() }),
  onAfterRender: (it) => set(it.scene, { onAfterRender: act }),
  ArrayCamera: (it) => set(it, { camera: new THREE.ArrayCamera() }),
  'onBeforeRender, of the Mesh "crate"': (it) => set(it.cube, { onBeforeRender: act }),
  customDepthMaterial: (it) => set(it.cube, { customDepthMaterial: new THREE.MeshDepthMaterial() }),
  "BatchedMesh, of an unnamed Mesh": adding(() => new THREE.BatchedMesh(1, 30, 60)),
  "object.morphTexture": adding(() => set(instances(), { morphTexture: new THREE.Texture() })),
  "Instances that blend": adding(() => instances({ transparent: true })),
  "A mirrored, flat or sheared instance": (it) => {
    const copies = instances();
    copies.setMatrixAt(1, new THREE.Matrix4().makeScale(-1, 1, 1));
    it.scene.add(copies);
  },
  InstancedBufferGeometry: (it) => set(it.cube, { geometry: new THREE.InstancedBufferGeometry().copy(box()) }),
  NaN: (it) => set(it.geometry.attributes.position.setX(1, Number.NaN), { needsUpdate: true }),
  "indices[2]": (it) => set(it.geometry.index.setX(2, 999), { needsUpdate: true }),
  "missing attribute color": (it) => set(it.material, { vertexColors: true }),
  ShaderMaterial: (it) => set(it.cube, { material: new THREE.ShaderMaterial() }),
  "A subclass of MeshBasicMaterial": (it) =>
    set(it.cube, { material: new (class extends THREE.MeshBasicMaterial {})() }),
  "another kind of object": (it) => set(it.cube, { material: new THREE.PointsMaterial() }),
  "material.clearcoat": (it) => set(it.material, { clearcoat: 1 }),
  "material.specularColor": (it) => it.material.specularColor.set("red"),
  "material.defines": (it) => set(it.material, { defines: { FLIP_SIDED: "" }, needsUpdate: true }),
  "material.onBeforeCompile": (it) => set(it.material, { onBeforeCompile: act }),
  "material.onBeforeRender": (it) => set(it.material, { onBeforeRender: act }),
  "material.blending": (it) => set(it.material, { blending: THREE.MultiplyBlending }),
  "material.alphaTest": (it) => set(it.material, { alphaTest: 0.5, opacity: 0.3 }),
  "material.roughness": (it) => set(it.material, { roughness: 3, roughnessMap: dataTexture(chart) }),
  "material.aoMapIntensity": (it) => set(it.material, { aoMapIntensity: 2, aoMap: dataTexture(chart) }),
  "Blending without transparent": adding(() => mesh(box(), "Basic", { blending: THREE.AdditiveBlending })),
  "castShadow with this material": (it) => set(it.material, { blending: THREE.AdditiveBlending, transparent: true }),
  "texture.mipmaps": withMap({ mipmaps: [{}] }),
  "texture.anisotropy": withMap({ anisotropy: 4 }),
  "texture.type": withMap({ type: THREE.FloatType }),
  "material.map.channel": withMap({ channel: 2 }),
  RenderTargetTexture: (it) => set(it.material, { map: new THREE.WebGLRenderTarget().texture }),
  RectAreaLight: adding(() => new THREE.RectAreaLight()),
  intensity: (it) => set(it.sun, { intensity: -1 }),
  "light.map": adding(() => set(new THREE.SpotLight(), { map: new THREE.Texture() })),
  "castShadow, of an unnamed PointLight": adding(() => at(new THREE.PointLight(), 0, 3, 0, { castShadow: true })),
  "light.shadow.intensity": (it) => set(it.sun.shadow, { intensity: 0.3 }),
  "A caster nearer than shadow.camera.near": (it) => it.cube.position.copy(it.sun.position).multiplyScalar(0.9),
  "A receiver beyond shadow.camera.far": (it) => {
    set(it.sun.shadow.camera, { far: 7 }).updateProjectionMatrix();
    it.scene.add(set(mesh(square(99), "Lambert"), { receiveShadow: true }));
  },
  "Fog over light": (it) =>
    set(it.scene, { fog: new THREE.Fog("grey") }).add(new THREE.AmbientLight("white", 3), mesh(box(), "Lambert")),
  "mirrored tangents": (it) => {
    it.geometry.computeTangents();
    it.cube.scale.x = -1;
    it.material.normalMap = dataTexture(chart);
  },
  ShadowMaterial: adding(() => new THREE.Mesh(box(), new THREE.ShadowMaterial())),
  "material.bumpMap": (it) => set(it.material, { bumpMap: dataTexture(chart), side: THREE.DoubleSide }),
  "material.wireframe": adding(() => mesh(box(), "Basic", { wireframe: true, transparent: true })),
  "light.shadow.bias": (it) => set(it.sun.shadow, { bias: -0.01 }),
};

test.each(Object.keys(CHANGES))("%s is refused from the frame in which it appears", async (reason) => {
  const { parts, draw } = await stage();
  await draw();
  CHANGES[reason](parts);
  expect(draw).toThrow(reason);
});

test("what changes no pixel is allowed: idle callbacks, subclasses of objects, and an app's own properties", async () => {
  const { parts, draw } = await stage();
  set(parts.cube, { isSelected: true, onBeforeRender() {} });
  set(parts.material, { roughness: 1.5, opacity: 1.02, blendSrc: THREE.OneFactor, speed: 3, userData: { a: 1 } });
  parts.scene.add(
    new THREE.GridHelper(),
    new THREE.AxesHelper(),
    new THREE.Mesh(),
    new THREE.SkeletonHelper(parts.cube),
  );
  parts.scene.add(set(new THREE.Mesh(box(), new THREE.ShaderMaterial()), { visible: false }));
  expect((await draw()).trianglesDrawn).toBeGreaterThan(0);
});

test("a floor that reaches past the shadow's far plane only outside its box is allowed", async () => {
  const { parts, draw } = await stage();
  parts.sun.shadow.camera.far = 15;
  parts.scene.add(set(mesh(square(99), "Lambert"), { castShadow: true, receiveShadow: true }));
  set(parts.sun.shadow.camera, { left: -2, right: 2, top: 2, bottom: -2 });
  expect((await draw()).trianglesDrawn).toBeGreaterThan(0);
});

describe("shaders that were patched before rastile was imported", () => {
  test("are told by the digest of each release", () => {
    expect(SHADER_DIGESTS[THREE.REVISION]).toContain(digestOfShaders());
    patch(THREE.ShaderChunk, "bsdfs", `${THREE.ShaderChunk.bsdfs}\nfloat extra;`);
    expect(SHADER_DIGESTS[THREE.REVISION]).not.toContain(digestOfShaders());
  });

  test("do not include chunks that a library adds", () => {
    patch(THREE.ShaderChunk, "noise", "float noise;");
    expect(SHADER_DIGESTS[THREE.REVISION]).toContain(digestOfShaders());
    expect(checkShaders).not.toThrow();
  });
});
