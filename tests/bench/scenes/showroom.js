import { forEachPose, orbit } from "./poses.js";
import { times } from "./random.js";
import { lathe, rectangle, trefoil } from "./shapes.js";
import { blocks, dimples, marble } from "./textures.js";

const VASES = 7;

/** What a glTF viewer draws: metallic-roughness materials with three maps each, filtered trilinearly and tone mapped. */
export function showroom(random) {
  const trilinear = (image) => ({ ...image, filter: "trilinear" });
  const normalMap = { ...trilinear(dimples(512, 12, random)), colorSpace: "linear" };
  // Its green is the roughness, and its blue the metalness.
  const packed = { ...trilinear(marble(512, [0x005000, 0x00c0d0], random)), colorSpace: "linear" };
  const finish = (map, metalness) => {
    return { isPbr: true, map: trilinear(map), normalMap, roughnessMap: packed, metalnessMap: packed, metalness };
  };
  const vase = lathe(96, 48, (v) => [0.55 + 0.3 * Math.sin(6 * v), 2.6 * v], [2, 2]);
  const glaze = finish(marble(512, [0xf0f0f0, 0x3050b0], random), 0.3);
  const start = random.angle();
  return {
    background: 0x20242c,
    toneMapping: "aces",
    lens: { fov: 42, near: 0.1, far: 100 },
    views: forEachPose((time) => orbit(start + time, 7, 5)),
    ambient: 0.15,
    sun: { direction: [2, 3, 1], intensity: 0.9 },
    lamps: [
      { position: [-4, 3, 3], color: 0xffd0a0, intensity: 9, range: 30 },
      { position: [3, 2, -5], color: 0xa0c0ff, intensity: 9, range: 30 },
    ],
    objects: [
      { shape: trefoil(400, 40, random), material: finish(marble(1024, [0xf0c060, 0xb05030], random), 1) },
      {
        shape: rectangle([0, -1.6, 0], [26, 0, 0], [0, 0, -26], [4, 4]),
        material: finish(blocks(1024, [0x303030, 0xb8b0a0], 4, random), 0),
      },
      ...times(VASES, (index) => {
        const [x, , z] = orbit((2 * Math.PI * index) / VASES, 5, 0).eye;
        return { shape: vase, material: glaze, position: [x, -1.6, z] };
      }),
    ],
  };
}
