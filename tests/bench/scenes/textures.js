// Textures as plain data: { width, height, data }, sRGB with straight alpha. All of them tile. A scene may
// add a `filter` and a `colorSpace`.
import { times } from "./random.js";

const TURN = 2 * Math.PI;

const channelsOf = (color) => [color >> 16, (color >> 8) & 255, color & 255];

/** `texelAt(u, v)` gives how far to go from the first colour to the second, and `alphaAt(u, v)` the alpha. */
function paint(size, colors, texelAt, alphaAt = () => 1) {
  const [from, to] = colors.map(channelsOf);
  const data = new Uint8Array(size * size * 4);
  for (let texel = 0; texel < size * size; texel++) {
    const u = ((texel % size) + 0.5) / size;
    const v = (Math.floor(texel / size) + 0.5) / size;
    const share = texelAt(u, v);
    for (let channel = 0; channel < 3; channel++) {
      data[texel * 4 + channel] = from[channel] + (to[channel] - from[channel]) * share;
    }
    data[texel * 4 + 3] = 255 * alphaAt(u, v);
  }
  return { width: size, height: size, data };
}

/** From 0 at whole numbers to 1 halfway between. */
const hump = (x) => 0.5 - 0.5 * Math.cos(x * TURN);

export function marble(size, colors, random) {
  const [coarse, fine] = times(2, () => random.angle());
  const drift = (u, v) => 0.5 * Math.sin(2 * TURN * v + coarse) + 0.12 * Math.sin(TURN * (7 * v + 5 * u) + fine);
  return paint(size, colors, (u, v) => hump(4 * u + drift(u, v)) ** 2);
}

/** Rows of blocks of uneven shade, in the second colour, with joints in the first. */
export function blocks(size, colors, count, random) {
  const shades = times(count * count, () => random.between(0.55, 1));
  return paint(size, colors, (u, v) => {
    const shade = shades[Math.floor(v * count) * count + Math.floor(u * count)];
    return shade * Math.min(1, 8 * hump(u * count), 8 * hump(v * count));
  });
}

/** A normal map of `count` by `count` dents. */
export function dimples(size, count, random) {
  const depth = random.between(0.25, 0.35);
  const data = new Uint8Array(size * size * 4);
  for (let texel = 0; texel < size * size; texel++) {
    const [u, v] = [texel % size, Math.floor(texel / size)].map((place) => (count * (place + 0.5)) / size);
    const [x, y] = [depth * Math.sin(TURN * u) * hump(v), depth * Math.sin(TURN * v) * hump(u)];
    data.set([128 + 127 * x, 128 + 127 * y, 128 + 127 * Math.sqrt(1 - x * x - y * y), 255], 4 * texel);
  }
  return { width: size, height: size, data };
}

/** A soft blot that is clear at its rim. */
export function puff(size, random) {
  const phase = random.angle();
  const swirl = (u, v) => hump(3 * u + 0.3 * Math.sin(3 * TURN * v + phase));
  return paint(size, [0xb0b0b0, 0xffffff], swirl, (u, v) => Math.sqrt(hump(u) * hump(v)));
}

/** An equirectangular picture in linear floats: a graded sky over a dim floor, and four soft lamps. */
export function panorama(height, random) {
  const width = 2 * height;
  const lamps = times(4, (index) => [index / 4 + random.between(0, 0.1), random.between(0.6, 0.8)]);
  const data = new Float32Array(4 * width * height).fill(1);
  for (let texel = 0; texel < width * height; texel++) {
    const [u, v] = [(texel % width) / width, Math.floor(texel / width) / height];
    const glow = lamps.reduce((sum, [x, y]) => sum + 8 * Math.exp(-300 * hump(u - x) - 600 * (v - y) ** 2), 0);
    const sky = 0.5 + 0.5 * Math.tanh(20 * (v - 0.5));
    const floor = 0.15 + 0.1 * hump(5 * u) * hump(v);
    data.set(
      [0.35, 0.45, 0.65].map((tint) => glow + sky * tint + (1 - sky) * floor),
      4 * texel,
    );
  }
  return { width, height, data, type: "float" };
}
