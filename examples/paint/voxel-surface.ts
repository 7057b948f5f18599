import { Box3, Geometry, Vec3, type VoxelWorld } from "rastile";
import { colorToLinear } from "../content/colors.ts";

/** A larger box is halved until it is empty or this small, so a sparse world costs only what it holds. */
const BRICK_SIZE = 32;
/** Two triangles over a unit square, counter-clockwise. */
// biome-ignore format: corners
const SQUARE = [[0, 0], [1, 0], [1, 1], [0, 0], [1, 1], [0, 1]];

function* occupiedBricks(world: VoxelWorld, min: number[], max: number[]): Generator<[min: number[], size: number[]]> {
  if (!world.overlaps(new Box3(min, max))) return;
  const size = max.map((end, axis) => end - min[axis]);
  const axis = size.indexOf(Math.max(...size));
  if (size[axis] <= BRICK_SIZE) return yield [min, size];
  const middle = min[axis] + Math.ceil(size[axis] / 2);
  yield* occupiedBricks(world, min, max.with(axis, middle));
  yield* occupiedBricks(world, min.with(axis, middle), max);
}

/** Two coloured triangles for each side of a block that meets air, in the world's own coordinates. */
export function voxelSurface(world: VoxelWorld): Geometry {
  const palette = world.blockTypes.map(({ color }) => colorToLinear(color));
  const [positions, colors]: number[][] = [[], []];

  function addSide(block: number[], axis: number, step: number, id: number): void {
    for (const [u, v] of step > 0 ? SQUARE : SQUARE.toReversed()) {
      const corner = [...block];
      corner[axis] += Math.max(step, 0);
      corner[(axis + 1) % 3] += u;
      corner[(axis + 2) % 3] += v;
      positions.push(...corner);
      colors.push(...palette[id]);
    }
  }

  const { min, max } = world.getBounds().transform(world.worldMatrix.invert());
  for (const [start, size] of occupiedBricks(world, [...min].map(Math.floor), [...max].map(Math.ceil))) {
    // With a border of one block, every neighbour is in the array.
    const [width, height, depth] = size.map((length) => length + 2);
    const origin = new Vec3(-1, -1, -1).add(start);
    const ids = world.getBlocks(origin, [width, height, depth]);
    const strides = [1, width, width * height];
    ids.forEach((id, at) => {
      if (id === 0) return;
      const offset = [at % width, Math.floor(at / width) % height, Math.floor(at / strides[2])];
      if (offset.some((place, axis) => place === 0 || place > size[axis])) return;
      for (const [axis, stride] of strides.entries()) {
        for (const step of [-1, 1]) {
          if (ids[at + step * stride] === 0) addSide(origin.clone().add(offset).toArray(), axis, step, id);
        }
      }
    });
  }
  return new Geometry({ positions, colors });
}
