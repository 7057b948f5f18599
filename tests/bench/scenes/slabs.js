import { forEachPose, place } from "./poses.js";
import { times } from "./random.js";
import { cube } from "./shapes.js";
import { blocks, marble } from "./textures.js";

/** 240 large textured slabs that cut through each other, in no order of depth, and cover each pixel many times. */
export function slabs(random) {
  const shape = cube([2, 2]);
  const placeSlab = () => {
    const position = [random.between(-16, 16), random.between(-9, 9), random.between(-14, 0)];
    const scale = [random.between(4, 9), random.between(3, 7), 0.3];
    return place(position, { scale, axis: [...random.point(0.4).slice(1), 1], angle: random.angle() });
  };
  const objects = times(6, (index) => {
    const colors = [0x504840, random.color(128)];
    const map = index % 2 ? marble(256, colors, random) : blocks(256, colors, 4, random);
    return { shape, material: { map }, instances: { matrices: times(40, placeSlab) } };
  });
  return {
    background: 0x202020,
    lens: { fov: 50, near: 0.5, far: 100 },
    views: forEachPose((time) => ({ eye: [4 * time - 2, 1, 13], target: [0, 0, -7] })),
    ambient: 0.3,
    sun: { direction: [1, 2, 2], intensity: 0.7 },
    objects,
  };
}
