import {
  AmbientLight,
  CellGrid,
  DirectionalLight,
  EnvironmentLight,
  Geometry,
  InstancedMesh,
  Material,
  Mesh,
  PerspectiveCamera,
  PointLight,
  Points,
  Scene,
  Texture,
  VoxelWorld,
} from "rastile";
import { onceEach, withTextures } from "./once-each.js";
import { POSE_COUNT } from "./poses.js";

function setMatrices(mesh, matrices) {
  for (let index = 0; index < matrices.length; index++) mesh.setMatrixAt(index, matrices[index]);
}

function toInstancedMesh(geometry, material, { matricesByPose, matrices = matricesByPose[0], colors = [] }) {
  const mesh = new InstancedMesh(geometry, material, matrices.length);
  setMatrices(mesh, matrices);
  for (const [index, color] of colors.entries()) mesh.setColorAt(index, color);
  return mesh;
}

function materialMaker() {
  const toTexture = onceEach((image) => new Texture(image));
  return onceEach(({ isUnlit, isPbr, ...options }) => {
    const shading = (isUnlit && "unlit") || (isPbr && "pbr") || "lambert";
    return new Material({ ...withTextures(options, toTexture), shading });
  });
}

export function toCellGrid({ edits, ...options }, toMaterial = materialMaker()) {
  const grid = new CellGrid(options);
  for (const { action, min, max, material, ...rest } of edits) {
    grid[action](min, max, material ? { ...rest, material: toMaterial(material) } : rest);
  }
  return grid;
}

function toVoxelWorld({ size, heights, layers }) {
  const world = new VoxelWorld({ ambientOcclusion: false });
  const idOf = new Map([...new Set(layers)].map((color) => [color, world.defineBlock({ color })]));
  const kinds = layers.map((color) => idOf.get(color));
  const ids = new Uint16Array(size * layers.length * size);
  heights.forEach((height, column) => {
    const foot = (column % size) + size * layers.length * Math.floor(column / size);
    for (let y = 0; y < height; y++) ids[foot + size * y] = kinds[y];
  });
  return world.setBlocks([0, 0, 0], [size, layers.length, size], ids);
}

function toMeshes(objects) {
  const toGeometry = onceEach((shape) => new Geometry(shape));
  const toMaterial = materialMaker();
  return objects.map(({ shape, material, position, instances }) => {
    const parts = [toGeometry(shape), toMaterial(material)];
    const mesh = instances ? toInstancedMesh(...parts, instances) : new (material.pointSize ? Points : Mesh)(...parts);
    if (position) mesh.position = position;
    return mesh;
  });
}

function* toLights({ ambient, sun, lamps = [] }) {
  yield new AmbientLight({ intensity: ambient });
  if (sun) yield new DirectionalLight(sun);
  for (const { position, ...options } of lamps) {
    yield Object.assign(new PointLight({ ...options, falloff: "inverse-square" }), { position });
  }
}

/** A stage: a scene, its camera, and `pose(index)`, which moves them. */
export function toRastile(description) {
  const { background, fog, lens, views, objects, cells, columns } = description;
  const meshes = toMeshes(objects);
  const scene = new Scene().add(...meshes, ...toLights(description));
  if (cells) scene.add(toCellGrid(cells));
  if (columns) scene.add(toVoxelWorld(columns));
  const panorama = description.environment && new Texture(description.environment);
  if (panorama) scene.add(new EnvironmentLight({ map: panorama }));
  scene.background = panorama ?? background;
  scene.toneMapping = description.toneMapping ?? "none";
  scene.fog = fog && { color: background, ...fog };
  const camera = new PerspectiveCamera(lens);
  const pose = (index) => {
    camera.position = views[index].eye;
    camera.lookAt(views[index].target);
    for (const [place, { instances }] of objects.entries()) {
      if (instances?.matricesByPose) setMatrices(meshes[place], instances.matricesByPose[index]);
    }
  };
  return { scene, camera, pose };
}

export function drawPose(renderer, { scene, camera, pose }, index) {
  pose(index % POSE_COUNT);
  return renderer.render(scene, camera);
}

/** A function that draws the stage in every pose, and gives the frames' statistics. */
export function lapOf(renderer, stage) {
  return async () => {
    const frames = [];
    for (let index = 0; index < POSE_COUNT; index++) frames.push(await drawPose(renderer, stage, index));
    return frames;
  };
}
