import { forEachPose, place } from "./poses.js";
import { times } from "./random.js";
import { lathe, rectangle, surface } from "./shapes.js";
import { blocks, marble } from "./textures.js";

const [WIDTH, HEIGHT, LENGTH] = [14, 6, 60];
const BAYS = 12;

function shell(random) {
  const paving = { map: blocks(512, [0x605850, 0xe0d4c0], 4, random) };
  const masonry = { map: blocks(512, [0x786c60, 0xd8c0a0], 8, random) };
  const wall = (center, right) => rectangle(center, right, [0, 2 * HEIGHT, 0], [Math.hypot(...right) / 6, 2]);
  const walls = [-1, 1].flatMap((side) => [
    wall([(side * WIDTH) / 2, HEIGHT, 0], [0, 0, side * LENGTH]),
    wall([0, HEIGHT, (side * LENGTH) / 2], [-side * WIDTH, 0, 0]),
  ]);
  // Each strip of the vault runs the hall's whole length, past the camera.
  const vaultAt = (u, v) => [
    (-WIDTH / 2) * Math.cos(u * Math.PI),
    HEIGHT + 3 * Math.sin(u * Math.PI),
    LENGTH * (v - 0.5),
  ];
  return [
    { shape: rectangle([0, 0, 0], [WIDTH, 0, 0], [0, 0, -LENGTH], [WIDTH / 4, LENGTH / 4]), material: paving },
    ...walls.map((shape) => ({ shape, material: masonry })),
    { shape: surface(64, 1, vaultAt), material: { color: 0xd0d4e0 } },
  ];
}

function furnishings(random) {
  const inRows = (x, shift) =>
    times(2 * BAYS, (index) => place([index % 2 ? x : -x, 0, (((index >> 1) + shift) / BAYS - 0.5) * LENGTH]));
  const columnAt = (v, angle) => [0.42 + 0.025 * Math.cos(16 * angle) + 0.35 * (2 * v - 1) ** 12, 8.5 * v];
  const urnAt = (v) => [0.3 + 0.18 * Math.sin(7 * v - 0.8), 1.5 * v];
  const map = marble(256, [0xf0ece4, 0xa8a0a0], random);
  return [
    { shape: lathe(64, 24, columnAt, [1, 3]), material: { map }, instances: { matrices: inRows(4, 0.25) } },
    { shape: lathe(32, 20, urnAt), material: { color: 0xc86840 }, instances: { matrices: inRows(4, 0.75) } },
  ];
}

/** An interior under six point lights. Floor, walls and vault pass the camera, and are cut by its near plane. */
export function hall(random) {
  const lampAt = (index) => [index % 2 ? 2 : -2, random.between(3, 4.5), 20 - 9 * index];
  return {
    background: 0x000000,
    lens: { fov: 70, near: 0.2, far: 100 },
    views: forEachPose((time) => ({ eye: [2.6 - time, 1.7, 24 - 7 * time], target: [-3 * time, 3, 0] })),
    ambient: 0.12,
    lamps: times(6, (index) => ({ position: lampAt(index), color: random.color(170), intensity: 7, range: 18 })),
    objects: [...shell(random), ...furnishings(random)],
  };
}
