import { forEachPose, place } from "./poses.js";
import { times } from "./random.js";
import { cube, rectangle } from "./shapes.js";
import { blocks } from "./textures.js";

const DISTRICTS_ACROSS = 10;
const LOTS_ACROSS = 16;
const LOT_SIZE = 10;
const SIZE = DISTRICTS_ACROSS * LOTS_ACROSS * LOT_SIZE;

function district(index, random) {
  const firstColumn = (index % DISTRICTS_ACROSS) * LOTS_ACROSS;
  const firstRow = Math.floor(index / DISTRICTS_ACROSS) * LOTS_ACROSS;
  const centerOf = (lot) => (lot + 0.5) * LOT_SIZE - SIZE / 2;
  const matrices = times(LOTS_ACROSS ** 2, (lot) => {
    const height = 5 + 38 * random.between(0, 1) ** 4;
    const [x, z] = [centerOf(firstColumn + (lot % LOTS_ACROSS)), centerOf(firstRow + Math.floor(lot / LOTS_ACROSS))];
    return place([x, height / 2, z], { scale: [random.between(5, 8), height, random.between(5, 8)] });
  });
  return { matrices, colors: matrices.map(() => random.color(176)) };
}

/** 25,600 boxes in fog, seen from the rooftops. They come in districts, so that three.js can cull them too. */
export function city(random) {
  const shape = cube();
  const material = { map: blocks(128, [0xe0e0e0, 0x90a0b4], 4, random) };
  const districts = times(DISTRICTS_ACROSS ** 2, (index) => ({ shape, material, instances: district(index, random) }));
  const ground = { shape: rectangle([0, 0, 0], [SIZE, 0, 0], [0, 0, -SIZE]), material: { color: 0x505458 } };
  return {
    background: 0xb4c0cc,
    fog: { near: 30, far: 700 },
    lens: { fov: 60, near: 1, far: 700 },
    views: forEachPose((time) => ({ eye: [0, 48, 300 - 40 * time], target: [40 + 60 * time, 0, 100] })),
    ambient: 0.35,
    sun: { direction: [-3, 4, 1.5], intensity: 0.7 },
    objects: [...districts, ground],
  };
}
