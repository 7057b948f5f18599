import { type Box3, Geometry, Material, Points } from "rastile";
import { gradient, toLinear } from "../content/colors.ts";
import { hashNoise } from "../content/noise.ts";

const RADIUS = 5;
const ARMS = 3;
const HIGHLIGHT = toLinear([120, 255, 150]);
// biome-ignore format: from the core to the rim
const STAR_COLORS = [[255, 236, 200], [255, 170, 110], [190, 110, 220], [80, 130, 240]];
const SHADES = Array.from({ length: 64 }, (_, shade) => toLinear(gradient(STAR_COLORS, shade / 63)));

/** About normally distributed, with a deviation of one half. */
const scatter = (star: number, stream: number): number =>
  hashNoise(star, stream, 1) + hashNoise(star, stream, 2) + hashNoise(star, stream, 3) - 1.5;

function starPositions(count: number): Float32Array {
  const positions = new Float32Array(count * 3);
  for (let star = 0; star < count; star++) {
    const share = hashNoise(star) ** 1.3;
    const angle = (2 * Math.PI * (star % ARMS)) / ARMS + 5 * share ** 0.7;
    const width = (0.3 + 0.5 * share) * (star % 7 === 0 ? 1.7 : 0.75);
    positions[star * 3] = RADIUS * share * Math.cos(angle) + width * scatter(star, 1);
    positions[star * 3 + 1] = (0.16 + 0.5 * Math.exp(-9 * share)) * scatter(star, 2);
    positions[star * 3 + 2] = RADIUS * share * Math.sin(angle) + width * scatter(star, 3);
  }
  const order = new Uint32Array(count).map((_, star) => star).sort((a, b) => positions[a * 3] - positions[b * 3]);
  return positions.map((_, at) => positions[order[Math.floor(at / 3)] * 3 + (at % 3)]);
}

/** A spiral of points about the origin. They are in order of x, so those in a box lie within one run of vertices. */
export class Galaxy {
  readonly points: Points;
  readonly #plainColors: Float32Array;
  /** The vertices that the last highlight may have coloured. */
  #run = { start: Infinity, end: 0 };

  constructor(count: number) {
    const positions = starPositions(count);
    const colors = new Float32Array(count * 3);
    for (let at = 0; at < colors.length; at += 3) {
      const shade = SHADES[Math.min(Math.floor((64 * Math.hypot(positions[at], positions[at + 2])) / RADIUS), 63)];
      const brightness = 0.15 + 0.85 * hashNoise(at, 4) ** 2;
      for (let channel = 0; channel < 3; channel++) colors[at + channel] = shade[channel] * brightness;
    }
    this.#plainColors = colors;
    this.points = new Points(new Geometry({ positions, colors }), new Material({ shading: "unlit" }));
  }

  /** Colours the points inside a box, and no others. Returns how many there are. */
  highlight({ min, max }: Box3): number {
    const { geometry } = this.points;
    const { positions } = geometry;
    const run = { start: this.#firstFrom(min.x), end: this.#firstFrom(max.x) };
    const first = Math.min(run.start, this.#run.start);
    const colors = this.#plainColors.slice(first * 3, Math.max(run.end, this.#run.end) * 3);
    let count = 0;
    for (let star = run.start; star < run.end; star++) {
      const y = positions[star * 3 + 1];
      const z = positions[star * 3 + 2];
      if (y < min.y || y > max.y || z < min.z || z > max.z) continue;
      for (let channel = 0; channel < 3; channel++) colors[(star - first) * 3 + channel] = HIGHLIGHT[channel];
      count++;
    }
    geometry.update({ colors }, first);
    this.#run = run;
    return count;
  }

  #firstFrom(x: number): number {
    const { positions, vertexCount } = this.points.geometry;
    let [low, high] = [0, vertexCount];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (positions[middle * 3] < x) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}
