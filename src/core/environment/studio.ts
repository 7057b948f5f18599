// The picture of an `EnvironmentLight` without a map: a photographer's studio. Chrome is known by its contrasts, so
// softboxes and dark flags stand against grey walls, over a bright table with a dark edge. It has no colour of its own.
import { cos, sin } from "../math/trig.ts";
import { Vec3 } from "../math/vec3.ts";
import { TrackedArray } from "../memory/tracked-array.ts";
import type { SkyTexture } from "./sky.ts";

/** From the zenith to the horizon of its prefiltered map. It is half as sharp as others, and four times as quick to make. */
export const STUDIO_STEPS = 128;
const [WIDTH, HEIGHT] = [4 * STUDIO_STEPS, 2 * STUDIO_STEPS];

/** The radiance of the room, between these sines of the elevation. */
const ROOM = [
  [-1, 0.2],
  [-0.6, 0.52],
  [-0.35, 0.5],
  [-0.12, 0.16],
  [-0.02, 0.05],
  [0.01, 1.15],
  [0.25, 0.75],
  [0.5, 0.55],
  [0.8, 0.95],
  [1, 1.3],
];

/** Rectangles, each in front of those before it. Their half sizes are tangents, and the model's front is +Z. */
const PANELS = [
  { toward: [-1, 0, 0.05], halfWidth: 0.24, halfHeight: 0.85, radiance: 0.1 },
  { toward: [0.4, -0.55, 1], halfWidth: 0.22, halfHeight: 0.4, radiance: 0.16 },
  { toward: [0.9, 0, -0.5], halfWidth: 0.26, halfHeight: 0.85, radiance: 0.1 },
  { toward: [-0.3, 0.2, -1], halfWidth: 0.12, halfHeight: 0.3, radiance: 0.08 },
  { toward: [-0.55, 0.6, 0.6], halfWidth: 0.34, halfHeight: 0.27, radiance: 4.4 },
  { toward: [-0.65, -0.4, 0.7], halfWidth: 0.15, halfHeight: 0.36, radiance: 1.6 },
  { toward: [0.9, -0.05, 0.35], halfWidth: 0.13, halfHeight: 0.7, radiance: 2.2 },
  { toward: [0.15, 0.65, -0.75], halfWidth: 0.5, halfHeight: 0.12, radiance: 3.5 },
  { toward: [-0.8, 0, -0.6], halfWidth: 0.08, halfHeight: 0.7, radiance: 2.2 },
];
/** The room is brighter by this share on the side of the key light, so that no two flat faces reflect the same grey. */
const FALLOFF = { x: -0.22, z: 0.1 };
/** The tangent over which a panel's edge fades: some two texels. */
const EDGE = 0.025;
/** No panel reaches farther from its centre than the angle with this cosine. */
const LEAST_DEPTH = 0.7;

function roomAt(height: number): number {
  const above = ROOM.findIndex(([level]) => level > height);
  const [[low, lower], [high, upper]] = ROOM.slice(above - 1);
  return lower + ((upper - lower) * (height - low)) / (high - low);
}

/** The sine and cosine of the middle of each of `count` parts of an angle that is centred on 0. */
function sweep(angle: number, count: number): [Float64Array, Float64Array] {
  const angles = Float64Array.from({ length: count }, (_, index) => angle * ((index + 0.5) / count - 0.5));
  return [angles.map(sin), angles.map(cos)];
}

function paintStudio(): Float32Array {
  const data = new Float32Array(4 * WIDTH * HEIGHT);
  const [[heights, radii], [zs, xs]] = [sweep(Math.PI, HEIGHT), sweep(2 * Math.PI, WIDTH)];
  const panels = PANELS.map(({ toward, ...panel }) => {
    const ahead = new Vec3().copy(toward).normalize();
    const across = Vec3.Y.clone().cross(ahead).normalize();
    const along = (axis: Vec3): Float64Array => xs.map((x, column) => x * axis.x + zs[column] * axis.z);
    const up = ahead.clone().cross(across);
    return { ...panel, aheadY: ahead.y, upY: up.y, aheads: along(ahead), acrosses: along(across), ups: along(up) };
  });
  const row = new Float32Array(WIDTH);
  heights.forEach((height, y) => {
    const room = roomAt(height);
    for (let x = 0; x < WIDTH; x++) row[x] = room * (1 + radii[y] * (FALLOFF.x * xs[x] + FALLOFF.z * zs[x]));
    for (const { halfWidth, halfHeight, radiance, aheadY, upY, aheads, acrosses, ups } of panels) {
      for (let x = 0; x < WIDTH; x++) {
        const depth = radii[y] * aheads[x] + height * aheadY;
        if (depth < LEAST_DEPTH) continue;
        const insideX = halfWidth - Math.abs(radii[y] * acrosses[x]) / depth;
        const insideY = halfHeight - Math.abs(radii[y] * ups[x] + height * upY) / depth;
        const cover = Math.min(insideX, insideY) / EDGE + 0.5;
        if (cover > 0) row[x] += (radiance - row[x]) * Math.min(cover, 1);
      }
    }
    for (let x = 0, at = 4 * WIDTH * y; x < WIDTH; x++, at += 4) data[at] = data[at + 1] = data[at + 2] = row[x];
  });
  return data;
}

let studio: SkyTexture | undefined;

/** It is painted when it is first asked for. */
export function studioPicture(): SkyTexture {
  studio ??= {
    width: WIDTH,
    height: HEIGHT,
    colorSpace: "linear",
    type: "float",
    original: new TrackedArray(paintStudio(), 4 * WIDTH, 0),
  };
  return studio;
}
