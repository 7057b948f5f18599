// Each program runs on the adapter, and on three's own renderer with rastile's WebGL.
import * as THREE from "three";
import { RoomEnvironment } from "three/addons/environments/RoomEnvironment.js";
import { Reflector } from "three/addons/objects/Reflector.js";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { describe, expect, test } from "vitest";
import { Random } from "../bench/scenes/random.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { draw as drawView, PORTABLE_SCENES } from "./scenes/index.js";
import { chart, kit } from "./scenes/kit.js";
import { randomScene } from "./scenes/random.js";
import { adapterForTest, expectAgreement, referenceForTest } from "./support.js";

const { at, ball, box, lit, mesh, square, turned, unlit } = kit;

/** Gives the adapter's picture and three's. */
async function runOnBoth(program, reason, options) {
  const { renderer } = await adapterForTest(options);
  const pictures = [renderer, referenceForTest(options)].map((each) => {
    const globe = mesh(ball(1.3), "Normal");
    return program(each, { ...unlit(globe), globe }) ?? each.readPixels();
  });
  expect(renderer.info).toMatchObject({ path: "webgl", reason: expect.stringContaining(reason) });
  expectDetail(pictures[1]);
  return pictures;
}

describe("after frames of the engine, WebGL draws the very next one as three's own renderer does", () => {
  const PROGRAMS = {
    "renderer.setRenderTarget"(renderer, { scene, camera }) {
      const composer = new EffectComposer(renderer);
      for (const pass of [new RenderPass(scene, camera), new OutputPass()]) composer.addPass(pass);
      composer.render();
    },
    "renderer.state"(renderer, { scene, camera, globe }) {
      renderer.state.buffers.depth.setTest(true);
      scene.environment = new THREE.PMREMGenerator(renderer).fromScene(new RoomEnvironment(), 0, 0.1, 100, {
        size: 16,
      }).texture;
      globe.material = new THREE.MeshStandardMaterial({ metalness: 1, roughness: 0.2 });
      renderer.render(scene, camera);
    },
    "renderer.clippingPlanes"(renderer, { scene, camera }) {
      renderer.clippingPlanes = [new THREE.Plane(new THREE.Vector3(1, 0, 0), 0.3)];
      renderer.render(scene, camera);
    },
    Reflector(renderer, { scene, camera }) {
      const mirror = new Reflector(square(6), { textureWidth: 32, textureHeight: 32, multisample: 0 });
      renderer.render(scene.add(turned(at(mirror, 0, -1.3), -Math.PI / 2, 0)), camera);
    },
    "renderer.initRenderTarget"(renderer, { scene, camera }) {
      const target = new THREE.WebGLRenderTarget(40, 30);
      const data = new Uint8Array(4 * 40 * 30);
      renderer.initRenderTarget(target);
      renderer.setRenderTarget(target);
      renderer.render(scene, camera);
      renderer.readRenderTargetPixels(target, 0, 0, 40, 30, data);
      return { width: 40, height: 30, data };
    },
  };

  test.each(Object.keys(PROGRAMS))("%s", async (reason) => {
    const pictures = await runOnBoth((renderer, view) => {
      renderer.setPixelRatio(1.5);
      renderer.setSize(41, 31, false);
      renderer.setClearColor("teal", 0.5);
      Object.assign(renderer, { toneMapping: THREE.ReinhardToneMapping, toneMappingExposure: 2 });
      view.scene.background = null;
      renderer.render(view.scene, view.camera);
      return PROGRAMS[reason](renderer, view);
    }, reason);
    expectSameBytes(...pictures);
  });
});

describe("the engine's last frame is in WebGL's buffers, though nothing was awaited and the scene has changed", () => {
  function secondPass(renderer, { scene, camera, globe }) {
    renderer.render(scene, camera);
    renderer.autoClear = false;
    Object.assign(scene, { background: null }).add(turned(mesh(box(2), "Basic", { color: "red" })));
    globe.visible = false;
    renderer.render(scene, camera);
  }

  test.each([{}, { logarithmicDepthBuffer: true }])("a second pass meets its depths, with %o", async (options) => {
    expectAgreement(...(await runOnBoth(secondPass, "autoClear", options)));
  });

  test("a second pass over the same surface passes the depth test", async () => {
    const pictures = await runOnBoth((renderer, { scene, camera, globe }) => {
      renderer.render(scene, camera);
      renderer.autoClear = false;
      scene.background = null;
      globe.material = new THREE.MeshBasicMaterial({ color: "red", transparent: true, opacity: 0.5 });
      renderer.render(scene, camera);
    }, "autoClear");
    expectAgreement(...pictures);
  });

  test("an inset lies on it", async () => {
    const pictures = await runOnBoth((renderer, { scene, camera }) => {
      renderer.render(scene, camera);
      renderer.setViewport(50, 5, 28, 21);
      renderer.setScissor(50, 5, 28, 21);
      renderer.setScissorTest(true);
      scene.background.set("gold");
      renderer.render(scene, at(camera, 1, 0, 4));
    }, "setScissorTest");
    expectAgreement(...pictures);
  });

  test("the context reads it, premultiplied and bottom row first", async () => {
    const pictures = await runOnBoth((renderer, { scene, camera, globe }) => {
      renderer.setClearColor("white", 0.25);
      renderer.render(Object.assign(scene, { background: null }), camera);
      globe.removeFromParent();
      const [gl, data] = [renderer.getContext(), new Uint8Array(4 * 80 * 60)];
      gl.readPixels(0, 0, 80, 60, gl.RGBA, gl.UNSIGNED_BYTE, data);
      return { width: 80, height: 60, data };
    }, "getContext");
    expectAgreement(...pictures);
  });

  test.each(["main", "workers"])("with antialiasing and raster: %s, switching keeps its pixels", async (raster) => {
    const { renderer } = await adapterForTest({ antialias: true, workers: 1, raster });
    const { scene, camera } = unlit(mesh(ball(), "Normal"));
    const frame = renderer.render(scene, camera);
    renderer.clearDepth();
    expect((await frame).trianglesDrawn).toBeGreaterThan(0);
    expectSameBytes(renderer.readPixels(), renderer.engine.readPixels());
  });
});

test("no frame waits for code to load, also in another pool", async () => {
  const { renderer } = await adapterForTest({ antialias: true, memoryLimit: 2 ** 28 });
  await renderer.engine.setWorkers(1);
  const { shadowMaterial: _, ...scenes } = PORTABLE_SCENES;
  for (const [name, build] of Object.entries(scenes)) {
    const before = renderer.engine.stats;
    drawView(renderer, build(kit));
    renderer.readPixels();
    expect(renderer.engine.stats, name).not.toBe(before);
  }
  expect(renderer.info.path).toBe("engine");
});

test("what apps do at start-up leaves the engine drawing", async () => {
  const { renderer, draw } = await adapterForTest({ stencil: true, preserveDrawingBuffer: true });
  const view = lit(mesh(ball(), "Lambert", { map: kit.colorTexture(chart) }));
  renderer.outputColorSpace = THREE.SRGBColorSpace;
  renderer.xr.addEventListener("sessionstart", () => {});
  renderer.setRenderTarget(null);
  renderer.setViewport(0, 0, 80, 60);
  renderer.initTexture(view.scene.children[0].material.map);
  expect(renderer.capabilities.getMaxAnisotropy()).toBe(16);
  expect(await renderer.compileAsync(view.scene, view.camera)).toBe(view.scene);
  await draw(view);
  expect([renderer.info.path, renderer.isWebGLRenderer, renderer instanceof THREE.WebGLRenderer]).toEqual([
    "engine",
    undefined,
    true,
  ]);
});

test("callbacks run once, in three's order, and are given the renderer", async () => {
  const { renderer } = await adapterForTest();
  const card = mesh(square(9), "Basic");
  const { scene, camera } = unlit(card);
  const calls = [];
  card.onBeforeRender = (caller) => calls.push(caller === renderer && "before");
  card.onAfterRender = () => calls.push("after");
  await renderer.render(scene, camera);
  expect(calls).toEqual(["before", "after"]);
  expect(renderer.info).toMatchObject({ render: { frame: 1, calls: 1 }, memory: { geometries: 1 } });
  expect(renderer.isWebGLRenderer).toBe(true);
});

test("of coplanar opaque surfaces, the one with the later material shows", async () => {
  const cards = ["red", "blue"].map((color) => mesh(square(), "Basic", { color }));
  const view = unlit(...cards.toReversed());
  const reference = referenceForTest();
  reference.render(view.scene, view.camera);
  expectAgreement(await (await adapterForTest()).draw(view), reference.readPixels());
});

test("a flat caster's shadow depends on its side, as in three.js", async () => {
  const [{ renderer, draw }, reference] = [await adapterForTest(), referenceForTest()];
  const casters = [{}, { side: THREE.BackSide }, { shadowSide: THREE.FrontSide }].map((settings, index) =>
    at(mesh(square(0.9), "Basic", settings), 1.4 * index - 1, 1, 1, { castShadow: true }),
  );
  const view = lit(at(mesh(square(9), "Lambert"), 0, 0, 0, { receiveShadow: true }), ...casters);
  view.scene.children.at(-1).castShadow = renderer.shadowMap.enabled = reference.shadowMap.enabled = true;
  reference.render(view.scene, view.camera);
  expectAgreement(await draw(view), reference.readPixels());
});

describe("the engine draws as three.js does", () => {
  const inFog = (view) => ({ ...view, scene: Object.assign(view.scene, { fog: new THREE.Fog(0x203040, 0, 9) }) });
  const VIEWS = {
    "a highlight that shines through fog": () =>
      inFog(
        unlit(
          mesh(square(9), "Standard", { color: 0x803030, roughness: 0.25, metalness: 0.8 }),
          at(new THREE.DirectionalLight("white", 2), 0, 0.2, 1),
        ),
      ),
    "a lamp's pool of light in fog": () =>
      inFog(unlit(mesh(square(9), "Lambert", { color: 0xff8030 }), at(new THREE.PointLight("white", 20), 0, 0, 1))),
    "a low sun on ground that receives shadows": () =>
      unlit(
        at(mesh(square(7), "Lambert"), 0, 0, 0, { receiveShadow: true }),
        at(new THREE.DirectionalLight("white", 6), 9, 0, 0.45, { castShadow: true }),
      ),
    "a sprite whose geometry is not flat": () =>
      unlit(Object.assign(new THREE.Sprite(), { geometry: ball(1.5) }), mesh(box(1.4), "Normal")),
  };

  test.each(Object.keys(VIEWS))("%s", async (name) => {
    const [{ renderer, draw }, reference, view] = [await adapterForTest(), referenceForTest(), VIEWS[name]()];
    renderer.shadowMap.enabled = reference.shadowMap.enabled = true;
    reference.render(view.scene, view.camera);
    expectAgreement(await draw(view), reference.readPixels());
  });
});

test("random scenes agree with three's renderer, on whichever path", async () => {
  const random = new Random(Number(process.env.SEED ?? 1));
  const reference = referenceForTest();
  const paths = [];
  for (let round = 0; round < 8; round++) {
    const { scene, camera, configure, notes } = randomScene(() => random.between(0, 1));
    const { renderer } = await adapterForTest();
    const pictures = [renderer, reference].map((each) => {
      each.setSize(200, 150);
      configure(each);
      each.render(scene, camera);
      return each.readPixels();
    });
    expectAgreement(...pictures, notes);
    paths.push(renderer.info.path);
  }
  expect(paths).toContain("engine");
});
