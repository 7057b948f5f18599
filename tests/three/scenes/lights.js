/** Three kinds of material on a floor, seen from above, under the given lights. */
function courtyard({ square, ball, box, knot, mesh, at, turned, unlit }, ...lights) {
  const things = [
    turned(at(mesh(square(12), "Lambert", { color: 0xc0c0c0 }), 0, -1), -Math.PI / 2, 0),
    at(mesh(ball(0.7), "Standard", { color: 0xff8060, roughness: 0.5 }), -1.6, -0.3),
    at(mesh(knot(), "Phong", { color: 0x70a0ff }), 0.2, 0.3, -0.6),
    turned(at(mesh(box(0.9), "Lambert", { color: 0x80e080 }), 1.7, -0.55, 0.6), 0, 0.6),
  ];
  const view = unlit(...things, ...lights);
  at(view.camera, 0, 3, 5).lookAt(0, -0.3, 0);
  return { ...view, things };
}

function daylight(kit) {
  const sun = kit.at(new kit.THREE.DirectionalLight(0xffffff, 2.5), 3, 5, 2);
  return { ...courtyard(kit, new kit.THREE.AmbientLight(0xffffff, 0.6), sun), sun };
}

function shadowed(kit) {
  const view = daylight(kit);
  view.sun.castShadow = true;
  view.sun.shadow.mapSize.set(1024, 1024);
  view.sun.shadow.normalBias = 0.015;
  for (const thing of view.things) Object.assign(thing, { castShadow: true, receiveShadow: true });
  return { ...view, configure: (renderer) => (renderer.shadowMap.enabled = true) };
}

const toneMapped = (name) => (kit) => {
  const view = daylight(kit);
  view.sun.intensity = 6;
  view.things[3].material.toneMapped = false;
  const settings = { toneMapping: kit.THREE[`${name}ToneMapping`], toneMappingExposure: 0.8 };
  return { ...view, configure: (renderer) => Object.assign(renderer, settings) };
};

export const ambientLight = (kit) => courtyard(kit, new kit.THREE.AmbientLight(0xffe0c0, 2));
export const hemisphereLight = (kit) =>
  courtyard(kit, kit.at(new kit.THREE.HemisphereLight(0xa0c0ff, 0x804010, 2.5), 1, 2, 0));

export function directionalLight(kit) {
  const view = daylight(kit);
  view.scene.add(kit.at(view.sun.target, 7, 0, -2));
  return view;
}

export function pointLights(kit) {
  const { THREE, at } = kit;
  return courtyard(
    kit,
    at(new THREE.PointLight(0xffa060, 12), -1, 1.5, 1.5),
    at(new THREE.PointLight(0x60a0ff, 5, 4, 1), 2, 0.8, 1.5),
    at(new THREE.PointLight(0x40ff40, 1.5, 6, 0.4), 0, 1, -3),
  );
}

export function spotLights(kit) {
  const soft = kit.at(new kit.THREE.SpotLight(0xffe0b0, 60, 0, 0.45, 0.6), -2, 4, 2);
  const hard = kit.at(new kit.THREE.SpotLight(0x60a0ff, 9, 9, 0.25, 0, 1), 2, 4, 0);
  return courtyard(kit, soft, hard, kit.at(hard.target, 2, -1, 0.6));
}

export function fog(kit) {
  const view = daylight(kit);
  view.scene.fog = new kit.THREE.Fog(0xb0c0d0, 4, 9);
  view.things[3].material.fog = false;
  return view;
}

export function exponentialFog(kit) {
  const view = daylight(kit);
  view.scene.fog = new kit.THREE.FogExp2(0x806040, 0.15);
  return view;
}

export function shadows(kit) {
  const view = shadowed(kit);
  view.things[3].castShadow = false;
  return view;
}

export function shadowsSwitchedOff(kit) {
  return { ...shadowed(kit), configure: undefined };
}

export function shadowCamera(kit) {
  const view = shadowed(kit);
  Object.assign(view.sun.shadow.camera, { left: -1, right: 3, top: 1.5, bottom: -3 });
  return view;
}

export function shadowMaterial(kit) {
  const view = shadowed(kit);
  view.things[0].material = new kit.THREE.ShadowMaterial({ opacity: 0.5 });
  view.scene.background.set(0xe0d0c0);
  return view;
}

export const linearToneMapping = toneMapped("Linear");
export const reinhardToneMapping = toneMapped("Reinhard");
export const acesToneMapping = toneMapped("ACESFilmic");
export const agxToneMapping = toneMapped("AgX");
export const neutralToneMapping = toneMapped("Neutral");

export function linearOutput(kit) {
  return { ...fog(kit), configure: (renderer) => (renderer.outputColorSpace = kit.THREE.LinearSRGBColorSpace) };
}

export function translucentClearColor({ THREE, pair, lit }) {
  const view = lit(...pair(new THREE.MeshLambertMaterial({ color: "gold", transparent: true, opacity: 0.6 })));
  view.scene.background = null;
  return { ...view, configure: (renderer) => renderer.setClearColor("teal", 0.5) };
}

export function hemisphereLightOnMetal(kit) {
  const view = hemisphereLight(kit);
  Object.assign(view.things[1].material, { metalness: 1, roughness: 0.3 });
  view.things[1].scale.setScalar(1.8);
  return view;
}
