// A scene that never stays the same. Browsers load this file too.
import { boxGeometry, Geometry, Material, Mesh, sphereGeometry, VoxelWorld } from "rastile";
import { times } from "../support/random.js";
import { configured, noiseTexture, randomLights, randomTransform, staged } from "../support/scenes.js";

const SHAPES = [boxGeometry(), sphereGeometry({ widthSegments: 8, heightSegments: 6 })];
const MOST_GUESTS = 8;

/**
 * `change()` adds a mesh with its own geometry and texture, or a voxel world, disposes of the oldest, and edits another.
 * Every few calls it also moves a box of voxels to another chunk.
 */
export function churningScene(random) {
  const ground = configured(new VoxelWorld(), { scale: [0.03, 0.03, 0.03] });
  const stone = ground.defineBlock({ color: "tan" });
  const { scene, camera } = staged(random, [ground, ...randomLights(random)]);
  const guests = [];
  const corners = [];
  let changeCount = 0;

  function newMesh() {
    const { positions, normals, uvs, indices } = random.pick(SHAPES);
    const map = noiseTexture(random, { width: random.integer(1, 12), height: random.integer(1, 12) });
    const material = new Material({ map, opacity: random.pick([1, 1, 0.5]) });
    return new Mesh(new Geometry({ positions, normals, uvs, indices }), material);
  }

  function newWorld() {
    const world = new VoxelWorld();
    world.fill([0, 0, 0], [1, 2, 1], world.defineBlock({ texture: noiseTexture(random) }));
    return world;
  }

  function moveBox() {
    const fill = ([x, y, z], id) => ground.fill([x, y, z], [x + 8, y + 8, z + 8], id);
    corners.push(random.vector(64).map(Math.floor));
    fill(corners.at(-1), stone);
    if (corners.length > MOST_GUESTS) fill(corners.shift(), 0);
  }

  function change() {
    const guest = changeCount % 25 === 0 ? newWorld() : newMesh();
    scene.add(configured(guest, randomTransform(random, { size: 0.5 })));
    if (guests.push(guest) > MOST_GUESTS) guests.shift().dispose();
    const edited = configured(random.pick(guests), { position: random.vector() });
    edited.material?.map.update([255, 0, 255, 255], { x: 0, y: 0, width: 1, height: 1 });
    if (changeCount++ % 8 === 0) moveBox();
  }

  times(MOST_GUESTS, change);
  return { scene, camera, change };
}
