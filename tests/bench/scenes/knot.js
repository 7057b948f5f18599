import { forEachPose, orbit } from "./poses.js";
import { trefoil } from "./shapes.js";
import { marble } from "./textures.js";

/** One detailed, textured mesh of 57,600 triangles, close up. */
export function knot(random) {
  const start = random.angle();
  const map = marble(1024, [0xe8dcc0, 0x2f7f78], random);
  return {
    background: 0x1c2330,
    lens: { fov: 45, near: 0.1, far: 100 },
    views: forEachPose((time) => orbit(start + time, 5.5, 5)),
    ambient: 0.25,
    sun: { direction: [2, 3, 1], intensity: 0.75 },
    objects: [{ shape: trefoil(600, 48, random), material: { map } }],
  };
}
