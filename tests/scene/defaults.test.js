// Assigning `undefined` gives any option its default again.
import * as rastile from "rastile";
import { Bloom } from "rastile/effects";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { rendererForFile } from "../support/renderers.js";

const { Box3, boxGeometry, CellGrid, Material, PerspectiveCamera } = rastile;

const renderer = await rendererForFile({ workers: 0 });
const grid = new CellGrid({ size: [2, 2, 2], cellSize: 3 });
const element = () => {
  const ownerDocument = Object.assign(new EventTarget(), { defaultView: new EventTarget() });
  return Object.assign(new EventTarget(), { style: {}, ownerDocument, getRootNode: () => ownerDocument });
};
const controlled = () => [new PerspectiveCamera(), element()];
const LIGHT = { color: "red", intensity: 2 };
const LOOKING = { enabled: false, speed: 1, sensitivity: 1 };

/** By class: the constructor's arguments, and a value for each option that is not its default. */
const CASES = {
  Group: [[], { visible: false }],
  Scene: [
    [],
    { background: null, fog: { color: 0, density: 1 }, toneMapping: "agx", exposure: 2, colorSpace: "linear" },
  ],
  Mesh: [
    [boxGeometry()],
    { tint: 1, flash: 1, renderOrder: 1, castsShadows: false, receivesShadows: false, morphWeights: [1] },
  ],
  Sprite: [[], { castsShadows: true }],
  InstancedMesh: [[boxGeometry(), new Material(), 3], { count: 1 }],
  Material: [[], { color: "#f008", opacity: 0.5, blending: "additive", depthWrite: false, side: "back" }],
  PerspectiveCamera: [[], { fov: 10, near: 1, far: Infinity }],
  OrthographicCamera: [[], { height: 10, near: -1, far: 5 }],
  HemisphereLight: [[], { ...LIGHT, groundColor: "red", direction: [1, 0, 0] }],
  DirectionalLight: [[], { castsShadows: true, shadowMapSize: 64, shadowSoftness: 5, shadowBounds: new Box3() }],
  SpotLight: [[], { ...LIGHT, range: 1, falloff: 2, angle: 1, penumbra: 1 }],
  VoxelWorld: [[], { ambientOcclusion: false }],
  VoxelBody: [[], { position: [1, 1, 1], width: 1, height: 1, gravity: 1, terminalVelocity: 1 }],
  Automap: [[grid], { range: 1, fade: 1, color: () => 0 }],
  OrbitControls: [
    controlled(),
    { target: [1, 1, 1], damping: 1, autoRotate: 1, minDistance: 1, maxDistance: 2, minPitch: 0, maxPitch: 1 },
  ],
  FirstPersonControls: [controlled(), { ...LOOKING, lookOnly: true }],
  FlightControls: [controlled(), { ...LOOKING, turnRate: 1, inertia: 1, grid, radius: 1 }],
};

function expectResets(target, values) {
  for (const [name, value] of Object.entries(values)) {
    const initial = target[name]?.clone?.() ?? target[name];
    target[name] = value;
    expect(target[name], name).not.toEqual(initial);
    target[name] = undefined;
    expect(target[name], name).toEqual(initial);
  }
}

test.each(Object.entries(rastile).filter(([name]) => name in CASES))("on a %s", (name, Kind) => {
  const [parameters, values] = CASES[name];
  expectResets(new Kind(...parameters), values);
});

test("on a renderer and an effect", () => {
  expectResets(renderer, { raster: "main", antialias: "fxaa", effects: [new Bloom()], culling: false, timeline: true });
  expectResets(renderer, { debugView: "threads", lodError: 2, targetFps: 30, stallTimeout: Infinity });
  expectResets(new Bloom(), { enabled: false, radius: 0.5 });
});

test("null is no default", () => {
  expectRefusal(() => Object.assign(new rastile.PointLight(), { color: null }), "invalid-argument", "color", "null");
  expectRefusal(() => Object.assign(new PerspectiveCamera(), { fov: null }), "out-of-range", "fov", "null");
});
