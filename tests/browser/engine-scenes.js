// Scenes that put JavaScript's arithmetic on the way to a pixel: angles, curves, frames, files and generated meshes.
// That is where engines could differ. Browsers load this file too.
import {
  boxGeometry,
  createRenderer,
  DirectionalLight,
  EnvironmentLight,
  Glow,
  Headlight,
  HemisphereLight,
  Material,
  Mesh,
  PerspectiveCamera,
  planeGeometry,
  Quat,
  Scene,
  SpotLight,
  sphereGeometry,
  VoxelWorld,
} from "rastile";
import { Bloom, ChromaticAberration, ColorGrading, Retro, Scanlines, Vignette } from "rastile/effects";
import { loadModel } from "rastile/loaders";
import { cameraAt, openCells, randomMine } from "../cells/mines.js";
import { Random, times } from "../support/random.js";
import { configured, noiseTexture, randomLights, staged } from "../support/scenes.js";

function studio(random, toneMapping) {
  const map = () => noiseTexture(random, { width: 32, height: 32, filter: "trilinear" });
  const balls = times(12, (index) => {
    const material = new Material({
      shading: index % 3 ? "pbr" : "phong",
      color: random.color(),
      metalness: random.between(0, 1),
      roughness: random.between(0.1, 1),
      map: map(),
      normalMap: map(),
      uvTransforms: { map: { rotation: random.between(-3, 3) } },
    });
    const ball = new Mesh(index % 2 ? sphereGeometry({ radius: 0.4 }) : boxGeometry({ width: 0.3 }), material);
    ball.rotate(random.vector(), random.between(-3, 3)).translate(random.vector(1.5));
    ball.quaternion.slerp(new Quat().setEuler(...random.vector(3)), random.between(0, 1));
    return ball;
  });
  const floor = configured(new Mesh(planeGeometry({ width: 6, depth: 6 })), { position: [0, -2, 0] });
  const lights = [
    new DirectionalLight({ direction: [1, 3, 2], castsShadows: true, shadowMapSize: 256 }),
    configured(new SpotLight({ angle: 0.5, penumbra: 0.4, falloff: 1.3 }), { position: [2, 3, 1] }).lookAt([0, 0, 0]),
    new HemisphereLight({ intensity: 0.2 }),
    new EnvironmentLight({ intensity: 0.5 }),
  ];
  const scene = configured(new Scene(), { toneMapping, exposure: 1.2 }).add(floor, ...balls, ...lights);
  const camera = configured(new PerspectiveCamera({ fov: 37 }), { position: [1, 2, 3] }).lookAt([0, 0, 0]);
  return { scene, camera: camera.frame(scene) };
}

function blocks(random) {
  const world = new VoxelWorld();
  const kinds = [{ color: "olivedrab" }, { texture: noiseTexture(random) }, { color: "skyblue", opacity: 0.5 }];
  const ids = kinds.map((kind) => world.defineBlock(kind));
  times(900, () => world.setBlock(...times(3, () => random.integer(-8, 8)), random.pick(ids)));
  world.scale.set(0.15, 0.15, 0.15);
  return staged(random, [world, ...randomLights(random)], { fog: { color: "wheat", near: 2, far: 7 } });
}

function mine(random) {
  const grid = randomMine(random);
  const camera = cameraAt(grid.centerOf(random.pick(openCells(grid))), random);
  camera.add(configured(new Glow({ color: "orange", size: 0.3 }), { position: [0, 0, -0.5] }));
  return { scene: new Scene().add(grid, camera, new Headlight(camera, { range: 20 })), camera };
}

async function animatedFile(random, glb) {
  const model = await loadModel(Uint8Array.from(glb));
  model.clips[0].apply(0.37);
  const scene = new Scene().add(model, ...randomLights(random));
  return { scene, camera: new PerspectiveCamera().frame(model) };
}

/** Each scene's pixels, in base64, by its name. `glb` holds the bytes of an animated model. */
export async function drawEngineScenes(workers, glb) {
  const random = new Random(3);
  const toneMappings = ["reinhard", "aces", "agx", "neutral"];
  const scenes = {
    ...Object.fromEntries(toneMappings.map((name) => [name, studio(random, name)])),
    blocks: blocks(random),
    mine: mine(random),
    animatedFile: await animatedFile(random, glb),
    effects: {
      ...studio(random, "linear"),
      antialias: "fxaa",
      effects: [Bloom, ChromaticAberration, ColorGrading, Scanlines, Vignette].map((Effect) => new Effect()),
    },
    multisampled: { ...studio(random, "aces"), antialias: "msaa" },
    retro: { ...studio(random, "none"), antialias: "ssaa", effects: [new Retro()] },
  };
  const renderer = await createRenderer({ width: 160, height: 120, workers });
  const pictures = {};
  for (const [name, { scene, camera, ...options }] of Object.entries(scenes)) {
    const { width, height, data } = await renderer.capture(scene, camera, options);
    pictures[name] = { width, height, base64: btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join("")) };
  }
  await renderer.dispose();
  return pictures;
}
