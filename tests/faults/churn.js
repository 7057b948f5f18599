// A scene that never stays the same. Browsers load this file too.
import { boxGeometry, Geometry, Material, Mesh, sphereGeometry, VoxelWorld } from "rastile";
import { configured, noiseTexture, randomLights, randomTransform, staged } from "../support/scenes.js";

const BALL = sphereGeometry({ widthSegments: 12, heightSegments: 8 });
const MOST_GUESTS = 12;

/** `change()` adds a mesh with its own geometry and texture, or a voxel world, disposes of the oldest, and edits the rest. */
export function churningScene(random) {
  const ground = configured(new VoxelWorld(), { scale: [0.03, 0.03, 0.03] });
  const stone = ground.defineBlock({ color: "tan" });
  const { scene, camera } = staged(random, [ground, ...randomLights(random)]);
  const cell = () => random.vector(64).map(Math.floor);
  const fillBox = (world, min, id) => world.fill(min, [min[0] + 6, min[1] + 6, min[2] + 6], id);
  const texture = () => noiseTexture(random, { width: random.integer(1, 24), height: random.integer(1, 24) });
  const guests = [];
  const boxes = [];

  function newMesh() {
    const { positions, normals, uvs, indices } = random.chance() ? BALL : boxGeometry();
    const material = new Material({ map: texture(), opacity: random.pick([1, 1, 0.5]) });
    return new Mesh(new Geometry({ positions, normals, uvs, indices }), material);
  }

  function newWorld() {
    const world = new VoxelWorld();
    world.fill([0, 0, 0], [1, 2, 1], world.defineBlock({ texture: noiseTexture(random) }));
    return world;
  }

  function change() {
    const guest = configured(random.chance(0.9) ? newMesh() : newWorld(), randomTransform(random, { size: 0.5 }));
    scene.add(guest);
    if (guests.push(guest) > MOST_GUESTS) guests.shift().dispose();
    const edited = configured(random.pick(guests), { position: random.vector() });
    edited.material?.map.update([255, 0, 255, 255], { x: 0, y: 0, width: 1, height: 1 });
    boxes.push(cell());
    fillBox(ground, boxes.at(-1), stone);
    if (boxes.length > MOST_GUESTS) fillBox(ground, boxes.shift(), 0);
  }

  return { scene, camera, change };
}
