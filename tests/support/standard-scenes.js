// Whole scenes for tests that compare one drawing with another. Node and browsers build them bit for bit alike.
import {
  boxGeometry,
  createRenderer,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  PerspectiveCamera,
  Points,
  Scene,
  sphereGeometry,
} from "rastile";
import { Random, times } from "./random.js";
import { configured, noiseTexture, randomLights, randomTransform, scatter, soup, staged, unlit } from "./scenes.js";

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

/** Draws each standard scene in each raster mode, and gives a hash of each frame's bytes as `digests[mode][scene]`. */
export async function standardDigests(workers) {
  const renderer = await createRenderer({ width: 333, height: 250, workers });
  const digests = Object.fromEntries(RASTER_MODES.map((mode) => [mode, {}]));
  for (const build of [medley, crowdBehindWalls, tiedVeils]) {
    const { scene, camera } = build(new Random(1));
    for (const raster of RASTER_MODES) {
      await configured(renderer, { raster }).render(scene, camera);
      digests[raster][build.name] = await digestOf(renderer.readPixels());
    }
  }
  const result = { workers: renderer.workers, digests };
  await renderer.dispose();
  return result;
}
