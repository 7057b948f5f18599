// The picture of an `EnvironmentLight` without a map: a photographer's studio. Chrome is known by its contrasts, so
// softboxes and dark flags stand against grey walls, over a bright table with a dark edge. It has no colour of its own.
import { cos, sin } from "../math/trig.ts";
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

/** Each is in front of those before it. Their edges are in degrees: from the model's front (+Z) toward +X, and up. */
const PANELS = [
  // Flags.
  { azimuths: [-100, -74], elevations: [-40, 40], radiance: 0.1 },
  { azimuths: [9, 35], elevations: [-49, -5], radiance: 0.16 },
  { azimuths: [104, 134], elevations: [-40, 40], radiance: 0.1 },
  { azimuths: [190, 204], elevations: [-6, 28], radiance: 0.08 },
  // The key light, and its glow on the table.
  { azimuths: [-65, -20], elevations: [22, 52], radiance: 4.4 },
  { azimuths: [-52, -34], elevations: [-42, -3], radiance: 1.6 },
  // The fill, and two strips behind.
  { azimuths: [61, 76], elevations: [-38, 32], radiance: 2.2 },
  { azimuths: [137, 201], elevations: [34, 47], radiance: 3.5 },
  { azimuths: [-132, -122], elevations: [-35, 35], radiance: 2.2 },
];
/** The room is brighter by this share on the side of the key light, so that no two flat faces reflect the same grey. */
const FALLOFF = { x: -0.22, z: 0.1 };
/** The texels over which a panel's edge fades. */
const EDGE = 2;

function roomAt(height: number): number {
  const above = ROOM.findIndex(([level]) => level > height);
  const [[low, lower], [high, upper]] = ROOM.slice(above - 1);
  return lower + ((upper - lower) * (height - low)) / (high - low);
}

/** How much of a texel lies between two edges. */
const coverOf = (texel: number, low: number, high: number): number =>
  Math.min(Math.min(texel + 0.5 - low, high - texel - 0.5) / EDGE + 0.5, 1);

function paintPanel(row: Float32Array, y: number, { azimuths, elevations, radiance }: (typeof PANELS)[number]): void {
  const upright = coverOf(y, HEIGHT * (0.5 + elevations[0] / 180), HEIGHT * (0.5 + elevations[1] / 180));
  if (upright <= 0) return;
  // +Z lies three quarters across the picture, and azimuths grow to the left.
  const [right, left] = azimuths.map((degrees) => WIDTH * (1.75 - degrees / 360));
  for (let x = Math.round(left - EDGE / 2); x + 0.5 < right + EDGE / 2; x++) {
    row[x % WIDTH] += (radiance - row[x % WIDTH]) * upright * coverOf(x, left, right);
  }
}

function paintStudio(): Float32Array {
  const data = new Float32Array(4 * WIDTH * HEIGHT);
  const row = new Float32Array(WIDTH);
  const falloffs = row.map((_, x) => {
    const longitude = 2 * Math.PI * ((x + 0.5) / WIDTH - 0.5);
    return FALLOFF.x * cos(longitude) + FALLOFF.z * sin(longitude);
  });
  const paintRoom = (level: number, slope: number): void => {
    for (let x = 0; x < WIDTH; x++) row[x] = level + slope * falloffs[x];
  };
  const storeRow = (start: number): void => {
    for (let x = 0, at = start; x < WIDTH; x++, at += 4) data[at] = data[at + 1] = data[at + 2] = row[x];
  };
  for (let y = 0; y < HEIGHT; y++) {
    const latitude = Math.PI * ((y + 0.5) / HEIGHT - 0.5);
    const level = roomAt(sin(latitude));
    paintRoom(level, level * cos(latitude));
    for (const panel of PANELS) paintPanel(row, y, panel);
    storeRow(4 * WIDTH * y);
  }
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
