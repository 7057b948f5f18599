// Seeded worlds, and the same blocks as a plain mesh with two triangles for each side that shows.
import { Geometry, Group, Material, Mesh, VoxelWorld } from "rastile";
import { times } from "../support/random.js";

/** For each side: its normal, and the right and up of its texture as seen from outside. */
// biome-ignore format: one side to a line
export const SIDES = [
  { look: "side", normal: [1, 0, 0], right: [0, 0, -1], up: [0, 1, 0] },
  { look: "side", normal: [-1, 0, 0], right: [0, 0, 1], up: [0, 1, 0] },
  { look: "side", normal: [0, 0, 1], right: [1, 0, 0], up: [0, 1, 0] },
  { look: "side", normal: [0, 0, -1], right: [-1, 0, 0], up: [0, 1, 0] },
  { look: "top", normal: [0, 1, 0], right: [1, 0, 0], up: [0, 0, -1] },
  { look: "bottom", normal: [0, -1, 0], right: [1, 0, 0], up: [0, 0, 1] },
];

/** Hills with holes and floating blocks, across the corner where eight chunks meet. `kinds` are `defineBlock`'s options. */
export function roughWorld(random, kinds, { reach = 14, corner = [0, 0, 0], ambientOcclusion = false } = {}) {
  const world = new VoxelWorld({ ambientOcclusion });
  const ids = kinds.map((kind) => world.defineBlock(kind));
  const [side, phase] = [2 * reach, random.between(0, 6)];
  const blocks = times(side * 16 * side, (index) => {
    const [x, y, z] = [index % side, Math.floor(index / side) % 16, Math.floor(index / side / 16)];
    const isGround = y < 8 + 3 * Math.sin(x / 5 + phase) + 2 * Math.cos(z / 4);
    return isGround !== random.chance(0.03) ? random.pick(ids) : 0;
  });
  return world.setBlocks([corner[0] - reach, corner[1] - 8, corner[2] - reach], [side, 16, side], blocks);
}

export const colorKinds = (random, count) => times(count, () => ({ color: random.color() }));

function hides(type, neighbor) {
  const isOpaque = neighbor.opacity === 1 && neighbor.alphaTest === 0;
  return isOpaque || (neighbor.opacity === type.opacity && neighbor.texture.side === type.texture.side);
}

/** The world must be at the origin, and have no ambient occlusion. */
export function asMeshes(world) {
  const { min, max } = world.getBounds();
  const types = world.blockTypes;
  const parts = new Map();
  const addSide = (block, id, { look, normal, right, up }) => {
    const key = `${id} ${look}`;
    if (!parts.has(key)) parts.set(key, { type: types[id], look, positions: [], uvs: [] });
    for (const corner of [0, 1, 3, 0, 3, 2]) {
      const [u, v] = [corner & 1, corner >> 1];
      const place = block.map(
        (at, axis) => at + 0.5 + normal[axis] / 2 + (u - 0.5) * right[axis] + (v - 0.5) * up[axis],
      );
      parts.get(key).positions.push(...place);
      parts.get(key).uvs.push(u, v);
    }
  };
  const size = max.clone().subtract(min).toArray();
  world.getBlocks(min, size).forEach((id, index) => {
    const block = [min.x + (index % size[0]), min.y + (Math.floor(index / size[0]) % size[1]), min.z];
    block[2] += Math.floor(index / size[0] / size[1]);
    for (const side of id === 0 ? [] : SIDES) {
      const neighbor = world.getBlock(...block.map((at, axis) => at + side.normal[axis]));
      if (!hides(types[id], types[neighbor])) addSide(block, id, side);
    }
  });
  const group = new Group();
  for (const { type, look, ...arrays } of parts.values()) {
    const { color, opacity, alphaTest, texture } = type;
    const mesh = new Mesh(new Geometry(arrays), new Material({ color, opacity, alphaTest, map: texture[look] }));
    group.add(Object.assign(mesh, { castsShadows: opacity === 1 }));
  }
  return group;
}
