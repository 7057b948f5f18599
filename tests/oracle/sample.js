// Texture sampling. A texel is linear red, green, blue and alpha.
import { times } from "../support/random.js";
import { clamp, linearFromByte } from "./color.js";
import { add, mix, scale } from "./vectors.js";

function decode({ width, height, data, colorSpace }) {
  const linear = (byte, channel) => (colorSpace === "srgb" && channel < 3 ? linearFromByte(byte) : byte / 255);
  return {
    width,
    height,
    texels: times(width * height, (texel) => [...data.slice(texel * 4, texel * 4 + 4)].map(linear)),
  };
}

/** The texels of a larger level that lie under one of a smaller level along one axis, each with its share. */
function footprint(place, smallSize, largeSize) {
  const [start, end] = [(place * largeSize) / smallSize, ((place + 1) * largeSize) / smallSize];
  return times(Math.ceil(end) - Math.floor(start), (step) => {
    const index = Math.floor(start) + step;
    return { index, share: (Math.min(end, index + 1) - Math.max(start, index)) / (end - start) };
  });
}

function halve(large) {
  const [width, height] = [Math.max(large.width >> 1, 1), Math.max(large.height >> 1, 1)];
  const texels = times(width * height, (texel) => {
    const columns = footprint(texel % width, width, large.width);
    const rows = footprint(Math.floor(texel / width), height, large.height);
    const weighted = (row, column) =>
      scale(large.texels[row.index * large.width + column.index], row.share * column.share);
    return rows.flatMap((row) => columns.map((column) => weighted(row, column))).reduce(add);
  });
  return { width, height, texels };
}

const modulo = (value, size) => value - size * Math.floor(value / size);

const WRAPS = {
  repeat: modulo,
  clamp: (index, size) => clamp(index, 0, size - 1),
  mirror: (index, size) => Math.min(modulo(index, 2 * size), modulo(-1 - index, 2 * size)),
};

export class Sampler {
  constructor(texture) {
    this.filter = texture.filter;
    this.wraps = (Array.isArray(texture.wrap) ? texture.wrap : [texture.wrap, texture.wrap]).map((name) => WRAPS[name]);
    this.levels = [decode(texture)];
    while (texture.mipmaps && this.levels.at(-1).texels.length > 1) this.levels.push(halve(this.levels.at(-1)));
  }

  /** `slopes` are the changes of uv for one pixel to the right and one down. */
  sample(uv, slopes, levelBias) {
    const [{ width, height }] = this.levels;
    const lengthOf = (slope) => Math.sqrt((slope[0] * width) ** 2 + (slope[1] * height) ** 2);
    const texelsPerPixel = Math.max(lengthOf(slopes[0]), lengthOf(slopes[1]));
    const level = clamp(Math.log2(texelsPerPixel) + levelBias, 0, this.levels.length - 1);
    if (this.filter === "nearest") return this.#nearest(this.levels[Math.round(level)], uv);
    if (this.filter === "bilinear") return this.#bilinear(this.levels[Math.round(level)], uv);
    const [finer, coarser] = [this.levels[Math.floor(level)], this.levels[Math.ceil(level)]];
    return mix(this.#bilinear(finer, uv), this.#bilinear(coarser, uv), level % 1);
  }

  #nearest(level, [u, v]) {
    return this.#texel(level, Math.floor(u * level.width), Math.floor(v * level.height));
  }

  #bilinear(level, [u, v]) {
    const [x, y] = [u * level.width - 0.5, v * level.height - 0.5];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const along = (line) => mix(this.#texel(level, column, line), this.#texel(level, column + 1, line), x - column);
    return mix(along(row), along(row + 1), y - row);
  }

  #texel({ width, height, texels }, column, row) {
    return texels[this.wraps[1](row, height) * width + this.wraps[0](column, width)];
  }
}
