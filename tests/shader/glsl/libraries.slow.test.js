// The shaders that real libraries write, as they hand them to WebGL.
import { readdirSync } from "node:fs";
import * as THREE from "three";
import { expect, test, vi } from "vitest";
import { openContext } from "../../webgl/contexts.js";
import { lower, tryLink } from "./harness.js";

function expectToLower(sources) {
  const { log, program } = tryLink(sources);
  expect(log).toBe("");
  for (const stage of ["vertex", "fragment"]) expect(lower(program, stage).outputCount).toBeGreaterThanOrEqual(4);
}

/** The programs that three.js writes for the materials, in a scene with every kind of light. */
function threePrograms(materials) {
  const context = openContext();
  const shaderSource = vi.spyOn(context, "shaderSource");
  const renderer = new THREE.WebGLRenderer({ canvas: context.canvas, context });
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = THREE.AgXToneMapping;
  renderer.localClippingEnabled = true;
  const scene = Object.assign(new THREE.Scene(), { fog: new THREE.FogExp2() });
  for (const Light of [THREE.DirectionalLight, THREE.PointLight, THREE.SpotLight]) {
    scene.add(Object.assign(new Light(), { castShadow: true }));
  }
  scene.add(new THREE.HemisphereLight(), new THREE.LightProbe());
  const geometry = new THREE.BoxGeometry();
  geometry.morphAttributes.position = [geometry.attributes.position];
  for (const material of materials) scene.add(new THREE.SkinnedMesh(geometry, material));
  renderer.compile(scene, new THREE.PerspectiveCamera());
  const sources = shaderSource.mock.calls.map(([, source]) => source);
  return sources.flatMap((vertex, index) => (index % 2 ? [] : [{ vertex, fragment: sources[index + 1] }]));
}

test("three.js's materials, with many of their features", () => {
  const map = new THREE.Texture();
  const maps = { map, alphaMap: map, normalMap: map, aoMap: map, emissiveMap: map, displacementMap: map };
  const layers = { clearcoat: 1, sheen: 1, iridescence: 1, anisotropy: 1, transmission: 1, dispersion: 1 };
  const features = { ...maps, ...layers, alphaTest: 0.5, dithering: true, clippingPlanes: [new THREE.Plane()] };
  const kinds = Object.entries(THREE).filter(([name]) => /^(Mesh|Line|Points|Sprite|Shadow)\w*Material$/.test(name));
  const materials = kinds.map(([, Material]) => {
    const material = new Material();
    material.setValues(Object.fromEntries(Object.entries(features).filter(([key]) => key in material)));
    return material;
  });
  const programs = threePrograms(materials);
  expect(programs.length).toBeGreaterThanOrEqual(14);
  for (const sources of programs) expectToLower(sources);
});

test("the shaders of three.js's addons", async () => {
  const folder = new URL("../../../node_modules/three/examples/jsm/shaders/", import.meta.url);
  const modules = await Promise.all(readdirSync(folder).map((file) => import(new URL(file, folder).href)));
  const shaders = modules.flatMap(Object.values).filter(({ fragmentShader }) => fragmentShader);
  const materials = shaders.map(
    ({ name, vertexShader, fragmentShader, defines }) =>
      new (name === "OutputShader" ? THREE.RawShaderMaterial : THREE.ShaderMaterial)({
        vertexShader,
        fragmentShader,
        defines: { ...(name === "BokehShader" && { RINGS: 3, SAMPLES: 4 }), ...defines },
        toneMapped: false,
      }),
  );
  const programs = threePrograms(materials);
  expect(programs.length).toBeGreaterThan(40);
  for (const sources of programs) expectToLower(sources);
});

test("PixiJS's batches and filters", async () => {
  vi.stubGlobal("navigator", { userAgent: "" });
  const PIXI = await import("pixi.js");
  PIXI.DOMAdapter.set({ ...PIXI.BrowserAdapter, createCanvas: () => openContext({ version: 1 }).canvas });
  const filters = [PIXI.AlphaFilter, PIXI.ColorMatrixFilter, PIXI.NoiseFilter].map((Filter) => new Filter());
  const shaders = [new PIXI.DefaultShader(16), new PIXI.BlurFilterPass({ horizontal: true }), ...filters];
  for (const { glProgram } of shaders) expectToLower({ vertex: glProgram.vertex, fragment: glProgram.fragment });
});
