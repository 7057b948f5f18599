import { forEachPose, orbit } from "./poses.js";
import { times } from "./random.js";
import { ball, lathe, trefoil } from "./shapes.js";
import { blocks, marble, panorama } from "./textures.js";

const PIECES = 8;

/** A product shot: a varnished sculpture among clear, tinted and frosted glass, lit by a picture that is also behind it. */
export function glassware(random) {
  const glass = (options) => ({ isPbr: true, transmission: 1, roughness: 0, ...options });
  const vase = lathe(96, 48, (v) => [0.55 + 0.3 * Math.sin(6 * v), 2.6 * v - 1]);
  const pieces = [
    { shape: ball(96, 48), material: glass({ thickness: 1 }) },
    { shape: vase, material: glass({ thickness: 0.2, attenuationColor: 0x60c0ff, attenuationDistance: 0.3 }) },
    { shape: ball(96, 48), material: glass({ thickness: 1, roughness: 0.3, color: 0xffd0a0 }) },
    { shape: vase, material: glass({ color: 0xb0ffc0 }) },
  ];
  const varnished = (map, options) => ({ isPbr: true, map, clearcoat: 1, clearcoatRoughness: 0.05, ...options });
  const table = lathe(128, 4, (v) => [8 * (1 - v), -1.6], [6, 1]);
  const start = random.angle();
  return {
    environment: panorama(512, random),
    toneMapping: "aces",
    lens: { fov: 42, near: 0.1, far: 100 },
    views: forEachPose((time) => orbit(start + time, 9.5, 3.5)),
    ambient: 0,
    sun: { direction: [2, 3, 1], intensity: 0.5 },
    objects: [
      {
        shape: trefoil(400, 40, random),
        material: varnished(marble(1024, [0xb01818, 0x501010], random), { metalness: 0.6, roughness: 0.45 }),
      },
      { shape: table, material: varnished(blocks(1024, [0x303030, 0xb8b0a0], 4, random), { roughness: 0.7 }) },
      ...times(PIECES, (index) => {
        const [x, , z] = orbit((2 * Math.PI * index) / PIECES, 5, 0).eye;
        return { ...pieces[index % pieces.length], position: [x, -0.6, z] };
      }),
    ],
  };
}
