// After three's own examples. Each starts on the engine, and has something that only WebGL draws.
import { ViewHelper } from "three/addons/helpers/ViewHelper.js";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { Sky } from "three/addons/objects/Sky.js";
import { EffectComposer } from "three/addons/postprocessing/EffectComposer.js";
import { OutputPass } from "three/addons/postprocessing/OutputPass.js";
import { RenderPass } from "three/addons/postprocessing/RenderPass.js";
import { UnrealBloomPass } from "three/addons/postprocessing/UnrealBloomPass.js";
import { chart } from "./kit.js";

export function bloom({ THREE, pair, lit }) {
  const view = lit(...pair(new THREE.MeshPhongMaterial({ color: 0xff8040, emissive: 0x402000 })));
  const render = (renderer) => {
    const composer = new EffectComposer(renderer);
    const glow = new UnrealBloomPass(new THREE.Vector2(), 0.5, 0.3, 0.1);
    for (const pass of [new RenderPass(view.scene, view.camera), glow, new OutputPass()]) composer.addPass(pass);
    composer.render();
  };
  return { ...view, render };
}

export function glass({ ball, knot, mesh, at, lit }) {
  const lens = mesh(ball(), "Physical", { transmission: 1, roughness: 0, thickness: 0.6 });
  return lit(at(mesh(knot(), "Normal"), 0.7, 0, -1), at(lens, -0.5));
}

export function insets({ THREE, pair, lit }) {
  const view = lit(...pair(new THREE.MeshLambertMaterial({ color: "orchid" })));
  const render = (renderer) => {
    renderer.render(view.scene, view.camera);
    view.camera.position.set(3, 2, 3);
    view.camera.lookAt(0, 0, 0);
    view.scene.background.set("tan");
    renderer.setViewport(4, 100, 60, 45);
    renderer.setScissor(4, 100, 60, 45);
    renderer.setScissorTest(true);
    renderer.render(view.scene, view.camera);
    renderer.setScissorTest(false);
    renderer.autoClear = false;
    new ViewHelper(view.camera, { offsetWidth: 200, offsetHeight: 150 }).render(renderer);
    renderer.autoClear = true;
    renderer.setViewport(0, 0, 200, 150);
  };
  return { ...view, render };
}

export function clippedUnderALamp({ THREE, knot, square, mesh, at, turned, unlit }) {
  const clippingPlanes = [new THREE.Plane(new THREE.Vector3(0, -1, 0), 0.4)];
  const cut = mesh(knot(), "Phong", { color: 0x80ee10, side: THREE.DoubleSide, clippingPlanes, clipShadows: true });
  const floor = turned(at(mesh(square(9), "Lambert"), 0, -1.2, 0, { receiveShadow: true }), -Math.PI / 2, 0);
  const lamp = at(new THREE.SpotLight(0xffffff, 60, 0, 0.6, 0.3), 1, 4, 1, { castShadow: true });
  const configure = (renderer) => {
    renderer.localClippingEnabled = renderer.shadowMap.enabled = true;
  };
  return { ...unlit(at(cut, 0, 0, 0, { castShadow: true }), floor, lamp, new THREE.AmbientLight()), configure };
}

export function skyToonAndFatLines({ THREE, ball, mesh, colorTexture, at, lit }) {
  const sky = new Sky();
  sky.scale.setScalar(90);
  sky.material.uniforms.sunPosition.value.set(0.4, 0.05, -1);
  const path = new LineGeometry().setPositions([-2, -1, 0, -1, 1.3, 0, 0, -1, 0, 0.4, 1, 0]);
  const line = new Line2(path, new LineMaterial({ color: "navy", linewidth: 6 }));
  const view = lit(sky, line, at(mesh(ball(0.9), "Toon", { map: colorTexture(chart) }), 1.4));
  const settings = { toneMapping: THREE.ACESFilmicToneMapping, toneMappingExposure: 0.5 };
  return { ...view, configure: (renderer) => Object.assign(renderer, settings) };
}

export function dataTextureFormats({ THREE, square, mesh, at, unlit }) {
  const ramp = (length) => Array.from({ length }, (_, index) => ((index * 7) % 16) / 15);
  const bytes = (length) => Uint8Array.from(ramp(length), (value) => 255 * value);
  const cards = [
    [bytes(16), THREE.RedFormat, THREE.UnsignedByteType],
    [bytes(32), THREE.RGFormat, THREE.UnsignedByteType],
    [new Float32Array(ramp(64)), THREE.RGBAFormat, THREE.FloatType],
    [Uint16Array.from(ramp(64), THREE.DataUtils.toHalfFloat), THREE.RGBAFormat, THREE.HalfFloatType],
  ].map(([data, format, type], index) => {
    const map = Object.assign(new THREE.DataTexture(data, 4, 4, format, type), { needsUpdate: true });
    return at(mesh(square(1.5), "Basic", { map }), (index % 2) * 1.7 - 0.85, index < 2 ? 0.9 : -0.9);
  });
  return unlit(...cards);
}
