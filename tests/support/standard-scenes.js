// Whole scenes for tests that compare one drawing with another. Node and browsers build them bit for bit alike.
import {
  boxGeometry,
  createRenderer,
  DirectionalLight,
  EnvironmentLight,
  Group,
  HemisphereLight,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  PerspectiveCamera,
  Points,
  Scene,
  Skin,
  SpotLight,
  Sprite,
  sphereGeometry,
} from "rastile";
import { Random, times } from "./random.js";
import {
  bendable,
  configured,
  noiseTexture,
  randomLights,
  randomTransform,
  scatter,
  soup,
  staged,
  unlit,
} from "./scenes.js";

/** A little of every feature. */
export function medley(random) {
  const ball = sphereGeometry();
  const map = (filter) => noiseTexture(random, { width: 37, height: 64, hasAlpha: true, filter });
  const loose = (corners) => soup(random, { count: 150, corners, size: 0.5, attributes: ["rgba", "uvs", "normals"] });
  const nodes = [
    new Mesh(boxGeometry({ width: 24, height: 24, depth: 24 }), new Material({ map: map("trilinear"), side: "back" })),
    new Mesh(ball, new Material({ map: map("bilinear") })),
    new Mesh(ball, new Material({ shading: "flat", emissive: 0x200010 })),
    new Mesh(ball, new Material({ map: map("nearest"), alphaTest: 0.5, side: "double" })),
    new Mesh(ball, new Material({ color: "skyblue", opacity: 0.4, side: "double" })),
    new Mesh(ball, unlit({ wireframe: true, hiddenLines: false })),
    new Mesh(boxGeometry(), unlit({ depthWrite: false, color: "gold" })),
    new Mesh(loose(3), unlit({ blending: "additive", opacity: 0.3 })),
    new Lines(loose(2), unlit({ lineWidth: 2.5 })),
    new Points(loose(1), unlit({ pointSize: 4, opacity: 0.8 })),
    scatter(new InstancedMesh(boxGeometry(), new Material(), 2500), random, { reach: 5, size: 0.1, mayMirror: true }),
  ];
  for (const node of nodes) configured(node, randomTransform(random, { reach: 1.5 }));
  const fog = { color: random.color(), density: 0.08 };
  return staged(random, [...nodes, ...randomLights(random, { point: 3 })], { fog });
}

/** A little of every costly feature: each shading and map, shadows, poses, sprites and tone mapping. */
export function finery(random) {
  const ball = sphereGeometry({ radius: 0.7 });
  const map = () => noiseTexture(random, { width: 16, height: 16, filter: random.pick(["bilinear", "trilinear"]) });
  const maps = (...names) => Object.fromEntries(names.map((name) => [name, map()]));
  const materials = [
    { shading: "pbr", metalness: 1, roughness: 0.5, ...maps("map", "normalMap", "roughnessMap", "occlusionMap") },
    { shading: "pbr", roughness: 0.3, emissive: 0x402000, ...maps("emissiveMap", "metalnessMap"), opacity: 0.7 },
    { shading: "phong", specular: "white", ...maps("bumpMap", "specularMap", "lightMap") },
    { ...maps("map", "alphaMap"), alphaTest: 0.3, side: "double", uvTransforms: { map: { rotation: 1 } } },
    { shading: "normal" },
  ];
  const joints = times(3, () => configured(new Group(), randomTransform(random)));
  const limb = new Mesh(bendable(random, ball, joints.length), new Material({ shading: "phong" }));
  const nodes = [
    ...materials.map((options) => new Mesh(ball, new Material(options))),
    configured(limb, { skin: new Skin({ joints }), morphWeights: [0.7, -0.4] }),
    new Sprite(unlit({ map: map(), blending: "additive" })),
    new Points(
      soup(random, { count: 500, corners: 1, attributes: ["rgb"] }),
      unlit({ pointSize: 2, toneMapped: false }),
    ),
    new SpotLight({ range: 9, penumbra: 0.5, falloff: 1.5 }),
    new EnvironmentLight({ intensity: 0.5 }),
    new HemisphereLight({ intensity: 0.3, groundColor: "brown" }),
    ...times(2, () => new DirectionalLight({ direction: random.vector(), castsShadows: true, shadowMapSize: 200 })),
  ];
  for (const node of nodes) configured(node, randomTransform(random, { reach: 1.5, mayMirror: true }));
  const room = new Mesh(boxGeometry({ width: 9, height: 9, depth: 9 }), new Material({ side: "back" }));
  return staged(random, [configured(room, { castsShadows: false }), ...nodes], { toneMapping: "agx" });
}

/**
 * Over 200,000 triangles, most of them behind a few walls, so that the renderer culls by occlusion.
 * `wallOptions` can make the walls such that they must hide nothing, and `crowdOptions` the crowd such that it must show.
 */
export function crowdBehindWalls(random, { wallOptions, crowdOptions } = {}) {
  const ball = sphereGeometry({ widthSegments: 20, heightSegments: 12 });
  const material = new Material(crowdOptions);
  const instances = scatter(new InstancedMesh(ball, material, 400), random, { reach: 6, size: 0.3, mayMirror: true });
  const meshes = times(100, () =>
    configured(new Mesh(ball, material), randomTransform(random, { reach: 6, size: 0.3 })),
  );
  const wall = (index) =>
    configured(new Mesh(boxGeometry({ width: 2.9, height: 7, depth: 0.2 }), new Material(wallOptions)), {
      position: [(index - 1) * 3, random.between(-1, 1), random.between(5, 7)],
      rotation: random.vector(0.15),
    });
  const scene = new Scene().add(instances, ...meshes, ...times(3, wall), ...randomLights(random));
  const camera = configured(new PerspectiveCamera({ fov: 55 }), { position: [...random.numbers(2, -1, 1), 13] });
  return { scene, camera: camera.lookAt([0, 0, 0]) };
}

/** Thousands of blended triangles whose depths tie, over a transparent background. */
export function tiedVeils(random) {
  const geometry = soup(random, { count: 40, size: 0.4, attributes: ["rgba"] });
  const veils = times(60, () => configured(new Mesh(geometry, unlit({ opacity: 0.3 })), { tint: random.color() }));
  return staged(random, veils, { background: null });
}

export const RASTER_MODES = ["main", "shared", "workers"];

async function digestOf({ data }) {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", data));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

let standardScenes;

/** Draws each standard scene in each raster mode, and gives a hash of each frame's bytes as `digests[mode][scene]`. */
export async function standardDigests(workers) {
  const renderer = await createRenderer({ width: 333, height: 250, workers });
  const digests = Object.fromEntries(RASTER_MODES.map((mode) => [mode, {}]));
  standardScenes ??= [medley, finery, crowdBehindWalls, tiedVeils].map((build) => [build.name, build(new Random(1))]);
  for (const [name, { scene, camera }] of standardScenes) {
    for (const raster of RASTER_MODES) {
      await configured(renderer, { raster }).render(scene, camera);
      digests[raster][name] = await digestOf(renderer.readPixels());
    }
  }
  const result = { workers: renderer.workers, digests };
  await renderer.dispose();
  return result;
}
