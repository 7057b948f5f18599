// Pictures of every kind of primitive and node.
import {
  boxGeometry,
  CellGrid,
  Geometry,
  Glow,
  Group,
  Headlight,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  OrthographicCamera,
  Points,
  Scene,
  Skin,
  Sprite,
  sphereGeometry,
  VoxelWorld,
} from "rastile";
import { generateLevels } from "rastile/lod";
import { times } from "../support/random.js";
import { bendable, configured, randomTransform, scatter, soup, staged, unlit } from "../support/scenes.js";
import { crowdBehindWalls, finery, medley, tiedVeils } from "../support/standard-scenes.js";
import { at, cameraOn, ground, pictureForEach, samples, sunlight, tabletop, vividTexture } from "./stage.js";

/** Triangles that cross the near and far planes, and reach far beyond the sides. */
function clipping(random) {
  const loose = (size, corners) => soup(random, { count: 12, corners, reach: 3, size, attributes: ["rgb", "uvs"] });
  const nodes = [
    new Mesh(loose(3, 3), unlit({ map: vividTexture(random) })),
    new Lines(loose(9, 2), unlit({ lineWidth: 2 })),
    ground({ map: vividTexture(random, { width: 64, height: 64 }) }, 5000),
  ];
  const camera = cameraOn([0, 0, 0], [0, 1, 3], { near: 1.5, far: 6 });
  return { scene: new Scene().add(...nodes, ...sunlight()), camera };
}

function lines(random) {
  const loose = (...attributes) => soup(random, { count: 8, corners: 2, attributes });
  return staged(random, [
    new Lines(loose("rgb"), unlit()),
    new Lines(loose("uvs"), unlit({ lineWidth: 4, map: vividTexture(random) }), { mode: "strip" }),
    new Lines(loose("normals"), new Material({ lineWidth: 2.5, opacity: 0.6 }), { mode: "loop" }),
    ...sunlight(),
  ]);
}

function wireframes(random) {
  const materials = [{}, { hiddenLines: false }, { lineWidth: 2, shading: "unlit" }];
  const wires = materials.map((options) => ({ wireframe: true, ...options }));
  return tabletop([...samples(random, wires), ground({ color: "navy" }), ...sunlight()]);
}

function points(random) {
  const cloud = (count, ...attributes) => soup(random, { count, corners: 1, attributes });
  return staged(random, [
    new Points(cloud(2000, "rgb"), unlit()),
    new Points(cloud(200, "rgb"), unlit({ pointSize: 3 })),
    new Points(cloud(100, "normals"), new Material({ pointSize: 0.1, sizeAttenuation: true })),
    new Points(cloud(20), unlit({ pointSize: 14, map: vividTexture(random, { hasAlpha: true }), blending: "alpha" })),
    ...sunlight(),
  ]);
}

function sprites(random) {
  const map = vividTexture(random, { hasAlpha: true });
  const materials = [{ map }, { map, alphaTest: 0.5 }, { map, blending: "additive" }, { map, opacity: 0.7 }];
  const nodes = materials.map((options) => configured(new Sprite(unlit(options)), randomTransform(random)));
  return staged(random, [...nodes, new Glow({ color: "orange", size: 2 })]);
}

function instances(random) {
  const boxes = scatter(new InstancedMesh(boxGeometry(), new Material(), 300), random, { size: 0.2, mayMirror: true });
  const ball = (settings) => configured(new Mesh(sphereGeometry({ radius: 0.5 })), settings);
  const marked = [ball({ position: [-2, 0, 0], tint: "lime" }), ball({ position: [2, 0, 0], flash: "maroon" })];
  return tabletop([boxes, ...marked, ground(), ...sunlight({ castsShadows: true })]);
}

function deformed(random) {
  const joints = times(3, () => configured(new Group(), randomTransform(random, { reach: 0.3 })));
  const geometry = bendable(random, sphereGeometry({ radius: 0.8, widthSegments: 12, heightSegments: 8 }), 3);
  const mesh = (settings) =>
    configured(new Mesh(geometry, new Material({ shading: "phong", color: "peru" })), settings);
  const shifted = at([1.7, 0.3, 0], new Group()).add(...joints.map((joint) => joint.clone()));
  return tabletop([
    mesh({ position: [-1.7, 0.3, 0], morphWeights: [1, -0.5] }),
    mesh({ skin: new Skin({ joints }) }),
    mesh({ skin: new Skin({ joints: shifted.children }), morphWeights: [0.4, 1] }),
    ground(),
    ...sunlight({ castsShadows: true }),
  ]);
}

/** Stored tangents, and morph targets for every attribute besides positions and normals. */
function morphedAttributes(random) {
  const { positions, normals, uvs, indices, vertexCount } = sphereGeometry({ radius: 0.8, widthSegments: 12 });
  const tangents = times(vertexCount, (vertex) => [normals[3 * vertex + 2], 0, -normals[3 * vertex], -1]).flat();
  const offsets = (size, reach) => random.numbers(size * vertexCount, -reach, reach);
  const morphTargets = [{ tangents: offsets(3, 0.5), uvs: offsets(2, 0.05), colors: offsets(3, 0.5) }];
  const colors = random.numbers(3 * vertexCount, 0.5, 0.6);
  const geometry = new Geometry({ positions, normals, tangents, uvs, colors, indices, morphTargets });
  const normalMap = vividTexture(random, { colorSpace: "linear" });
  const material = new Material({ shading: "pbr", roughness: 0.4, normalMap });
  const variants = [{}, { morphWeights: [1] }, { scale: [-1, 1, 1], tint: "#ff800080" }];
  const balls = variants.map((variant, index) =>
    at([1.7 * (index - 1), 0.3, 0], configured(new Mesh(geometry, material), variant)),
  );
  return tabletop([...balls, ground(), ...sunlight()]);
}

async function levelsOfDetail() {
  const ball = sphereGeometry({ radius: 0.6, widthSegments: 48, heightSegments: 24 });
  await generateLevels(ball);
  const balls = times(8, (index) =>
    at([index - 1.5, 0, -index * index], new Mesh(ball, new Material({ shading: "flat" }))),
  );
  return { ...tabletop([...balls, ...sunlight()]), settings: { lodError: 2 } };
}

function orthographic(random) {
  const { scene } = finery(random);
  return { scene, camera: at([1, 2, 3], new OrthographicCamera({ height: 5, near: 0, far: 20 })).lookAt([0, 0, 0]) };
}

/** Steps of land, a lake and bushes, with a ball among them. */
function voxels(random, { reach, eye, ambientOcclusion = true, castsShadows = false, fog = null }) {
  const world = new VoxelWorld({ ambientOcclusion });
  const texture = (options) => vividTexture(random, { filter: "nearest", ...options });
  const land = [{ color: "olivedrab" }, { color: "tan" }, { texture: { top: texture(), side: texture() } }];
  const ids = land.map((kind) => world.defineBlock(kind));
  const water = world.defineBlock({ color: "royalblue", opacity: 0.6 });
  const leaves = world.defineBlock({ texture: texture({ hasAlpha: true }), alphaTest: 0.5 });
  world.fill([-reach, -2, -reach], [reach, 0, reach], ids[0]);
  for (let count = 0; count < 60; count++) {
    const [x, z] = times(2, () => random.integer(-reach, reach - 2));
    const [width, height, depth] = times(3, () => random.integer(1, 1 + (reach >> 2)));
    world.fill([x, 0, z], [x + width, height, z + depth], random.pick([...ids, water, leaves]));
  }
  const ball = at([0, 3, 0], new Mesh(sphereGeometry(), new Material({ opacity: 0.8, color: "red" })));
  const scene = configured(new Scene(), { background: "skyblue", fog }).add(world, ball, ...sunlight({ castsShadows }));
  return { scene, camera: cameraOn([0, 0, 0], eye, { fov: reach > 50 ? 16 : 60 }) };
}

function cells(random) {
  const material = new Material({ map: vividTexture(random) });
  const grid = new CellGrid({ size: [16, 8, 24], material });
  grid.carve([3, 2, 12], [12, 6, 22]).roughen([1, 1, 10], [15, 7, 23], { seed: 7 });
  grid.carve([6, 2, 1], [9, 5, 12], { tint: "lightblue" });
  grid.seal([6, 2, 8], [9, 5, 9], { material: new Material({ color: "red", opacity: 0.4 }) });
  const camera = cameraOn([7, 3, 0], [8.3, 4.2, 20], { fov: 70 });
  const lights = [new Headlight(camera, { range: 30, intensity: 2 }), sunlight()[1]];
  const ball = at([6, 3, 15], new Mesh(sphereGeometry()));
  return { scene: new Scene().add(grid, ball, ...lights), camera };
}

const VOXEL_VIEWS = {
  near: { reach: 10, eye: [5, 7, 9] },
  inside: { reach: 10, eye: [2.5, 3.4, 6.5], ambientOcclusion: false },
  shadowed: { reach: 10, eye: [9, 8, -6], castsShadows: true, fog: { color: "skyblue", near: 8, far: 25 } },
  small: { reach: 40, eye: [50, 50, 60] },
  far: { reach: 100, eye: [500, 350, 600] },
};

export const shapes = {
  clipping,
  lines,
  wireframes,
  points,
  sprites,
  instances,
  "skins-and-morphs": deformed,
  "morphed-attributes": morphedAttributes,
  "levels-of-detail": levelsOfDetail,
  orthographic,
  occluders: crowdBehindWalls,
  "tied-depths": tiedVeils,
  medley,
  "costly-features": finery,
  ...pictureForEach("voxels", Object.keys(VOXEL_VIEWS), (random, view) => voxels(random, VOXEL_VIEWS[view])),
  cells,
};
