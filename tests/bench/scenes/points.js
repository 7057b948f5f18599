import { forEachPose, orbit } from "./poses.js";

const SIDE = 1000;
const WIDTH = 20;

/** A million points of two pixels, as a scanner gives them: in uneven rows over rolling ground, coloured by height. */
export function points(random) {
  const [positions, colors] = [new Float32Array(3 * SIDE * SIDE), new Float32Array(3 * SIDE * SIDE)];
  const [east, north] = [random.angle(), random.angle()];
  for (let index = 0; index < SIDE * SIDE; index++) {
    const x = WIDTH * (((index % SIDE) + random.between(0, 1)) / SIDE - 0.5);
    const z = WIDTH * ((Math.floor(index / SIDE) + random.between(0, 1)) / SIDE - 0.5);
    const y = Math.sin(0.6 * x + east) * Math.cos(0.5 * z + north) + 0.2 * Math.sin(2 * x + 1.5 * z);
    const share = (y + 1.2) / 2.4;
    positions.set([x, y, z], 3 * index);
    colors.set([share * share, 0.1 + 0.6 * share, 0.4 - 0.3 * share], 3 * index);
  }
  return {
    background: 0x101820,
    lens: { fov: 45, near: 1, far: 100 },
    views: forEachPose((time) => orbit(0.3 + time, 19, 17)),
    ambient: 1,
    objects: [{ shape: { positions, colors }, material: { isUnlit: true, pointSize: 2 } }],
  };
}
