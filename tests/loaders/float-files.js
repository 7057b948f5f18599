// Small .hdr and .exr files of one picture, written in many ways.
import { deflateSync, inflateSync } from "node:zlib";
import { writeExr } from "hdrify";

export const [WIDTH, HEIGHT] = [24, 35];

/** Counted from the top left. Every value is exact as a half, and in RGBE. */
export function colorAt(x, y) {
  const scale = y < 8 ? 512 : 1 / 4;
  return [(16 + (x >> 2)) * scale, (8 + (y >> 2)) * scale, 4 * scale];
}

const range = (count) => Array.from({ length: count }, (_, index) => index);
const rowOf = (y) => range(WIDTH).map((x) => colorAt(x, y));

/** As a texture has them: RGBA, from the bottom row up. */
export const TEXELS = range(HEIGHT).flatMap((y) => rowOf(HEIGHT - 1 - y).flatMap((color) => [...color, 1]));

function rgbe(color) {
  const exponent = Math.floor(Math.log2(Math.max(...color))) + 1;
  return [...color.map((value) => value * 2 ** (8 - exponent)), exponent + 128];
}

/** Red as it is, and each of the other three in one run. */
function rowInRuns(pixels) {
  const runs = [1, 2, 3].flatMap((channel) => [128 + WIDTH, pixels[0][channel]]);
  return [2, 2, 0, WIDTH, WIDTH, ...pixels.map(([red]) => red), ...runs];
}

export function hdrFile({
  header = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n",
  size = `-Y ${HEIGHT} +X ${WIDTH}\n`,
  hasRuns = () => true,
} = {}) {
  const rows = range(HEIGHT).map((y) => rowOf(size.startsWith("+Y") ? HEIGHT - 1 - y : y).map(rgbe));
  const bytes = rows.flatMap((pixels, y) => (hasRuns(y) ? rowInRuns(pixels) : pixels.flat()));
  return Buffer.concat([Buffer.from(header + size), Buffer.from(bytes)]);
}

const words = (...numbers) => Buffer.from(Int32Array.from(numbers).buffer);
const floats = (numbers) => Buffer.from(Float32Array.from(numbers).buffer);
const attribute = (name, type, value) => Buffer.concat([Buffer.from(`${name}\0${type}\0`), words(value.length), value]);

/**
 * A file of 32-bit floats with no compression, unless `pack` gives one. `channels` gives each name's value for a pixel.
 * Windows are [left, top, right, bottom], ends included.
 */
export function exrFile({
  channels = { B: (x, y) => colorAt(x, y)[2], G: (x, y) => colorAt(x, y)[1], R: (x, y) => colorAt(x, y)[0] },
  display = [0, 0, WIDTH - 1, HEIGHT - 1],
  data = display,
  tile,
  isBottomUp = false,
  compression = 0,
  pack = (bytes) => bytes,
  chromaticities,
  flags = tile ? 0x200 : 0,
} = {}) {
  const list = Object.keys(channels).flatMap((name) => [Buffer.from(`${name}\0`), words(2, 0, 1, 1)]);
  const header = Buffer.concat([
    words(20000630, 2 | flags),
    attribute("channels", "chlist", Buffer.concat([...list, Buffer.of(0)])),
    attribute("compression", "compression", Buffer.of(compression)),
    attribute("dataWindow", "box2i", words(...data)),
    attribute("displayWindow", "box2i", words(...display)),
    attribute("lineOrder", "lineOrder", Buffer.of(isBottomUp ? 1 : 0)),
    attribute("owner", "string", Buffer.from("Zoë")),
    ...(tile ? [attribute("tiles", "tiledesc", Buffer.concat([words(...tile), Buffer.of(0)]))] : []),
    ...(chromaticities ? [attribute("chromaticities", "chromaticities", floats(chromaticities))] : []),
    Buffer.of(0),
  ]);
  const [width, height] = tile ?? [data[2] - data[0] + 1, 1];
  const blocks = [];
  for (let top = data[1]; top <= data[3]; top += height) {
    for (let left = data[0]; left <= data[2]; left += width) {
      const xs = range(Math.min(width, data[2] + 1 - left)).map((x) => left + x - display[0]);
      const ys = range(Math.min(height, data[3] + 1 - top)).map((y) => top + y - display[1]);
      const bytes = pack(floats(ys.flatMap((y) => Object.values(channels).flatMap((at) => xs.map((x) => at(x, y))))));
      const label = tile ? [(left - data[0]) / width, (top - data[1]) / height, 0, 0] : [top];
      blocks.push(Buffer.concat([words(...label, bytes.length), bytes]));
    }
  }
  const stored = isBottomUp ? blocks.toReversed() : blocks;
  const offsetOf = (block) => Buffer.concat(stored.slice(0, stored.indexOf(block))).length;
  const table = blocks.map((block) => words(header.length + 8 * blocks.length + offsetOf(block), 0));
  return Buffer.concat([header, ...table, ...stored]);
}

/** One row of 4096 pixels, whose block inflates to a hundred times that. */
export const exrBomb = () =>
  exrFile({ display: [0, 0, 4095, 0], compression: 2, pack: (bytes) => deflateSync(Buffer.alloc(100 * bytes.length)) });

function compressed(compression) {
  const data = Float32Array.from(range(HEIGHT).flatMap((y) => rowOf(y).flatMap((color) => [...color, 1])));
  return writeExr({ width: WIDTH, height: HEIGHT, data, linearColorSpace: "linear-rec709" }, { compression });
}

const layer = (name, scale) =>
  Object.fromEntries([..."RGB"].map((letter, at) => [`${name}.${letter}`, (x, y) => scale * colorAt(x, y)[at]]));

/** The picture in halves, with a depth in floats and an odd width, as OpenEXR 3.4 compressed it. Each is then deflated. */
const MIXED = {
  piz: `
    eNor0zdkZGJgYEjOSMzLS80pBjJyMotLGDyBYk4MjAwQwAjF7hgiQRgiUQxMaCIMyfm5BUWpxcWZ+XkobJAkS0piSWJ4Zl5KfjlDUn6FUSaDAAMC
    SACxEhCnZBYX5CRW4lQnDlWXk5mX6l+UklqExAI7Ib88D8gsLinKzEtnYAE5M//w6oLMitQcx+KC1OSSoMSSzHyGtJz8xBKwNANDg31xclFqah7E
    TufUvBKgAWVGaQwcSPYiKwnPTCnJQDOipLIgFWYrL1h9Yh7IZZm5iempDL3QsJPlRpjYwQnUx27Ax8gwuAEjAyMan4EmfFLpUTAKRsEooLx8G1z2
    Mw6Q/UTT55kQWk8BRVvZITwWxyMyhe0SjLtlCtlk8g+w/R8FQxGw8hSI//+x/3i7gZzMgYpixofHxP//+m9RzNxuACIk7P8///PwDJ/MAVQiIf//
    43pevgQpmcT/9fc/KZ7haJfg/v9H/4PAMwbFY9x/9p/+w2PZIFHYaP+/84+IZYNGYfvf//VH2g2EZBL2/z/9R8aywQIsdLTdQEwmsfrp+4n31WQO
    zChmSjzD2S4hvf997/2IYtZ2AxAhIb0v7offr8MzdCybgITF43//9214xs2XACKMJjw++f+v4o1Jsp0ohMxJxeOT//9y3qhiLYRCWHYoAJPvfEZQ
    e2wDB+MIL7FILg/SoAwuIAa2aRlcoeUDi8FhicRWkcIDxmBgoMyWBgKpd8HgQI/1bhDYXpBwqJVPJtBdhoXj8A6DRKd2Po3FfUy7Xq+DoAU+02NL
    r4PRBQB/MbB7`,
  pxr24: `
    eNor0zdkZGJgYEjOSMzLS80pBjJyMotLGDyBYk4MjAwQwAjF7hgiQRgiUQxMaCIMyfm5BUWpxcWZ+XkobJAka0piSWJ4Zl5KfjlDUn6FUSaDAAMC
    SACxEhCnZBYX5CRW4lQnDlWXk5mX6l+UklqExAI7Ib88D8gsLinKzEtnYAE5M//w6oLMitQcx+KC1OSSoMSSzHyGtJz8xBKwNANDg31xclFqah7E
    TufUvBKgAWVGaQwcSPYiKwnPTCnJQDOipLIgFWYrL1h9Yh7IZZm5iempDFOhYccEDbEMJoTJqUBcEff2iiFXg4GAy0XLJvZNAR8MNHVsmty3R0+Z
    G7uB5w97ZpvDD9+2f1Znr+0+I2ZWXlYcOGnLjLXmZ64pGygWTDpwO0eokWWf4Iw1aa+n9k/n28zKZM/hw+Fz6vhp/zYHJubGk8xrbhlagoIxDmrZ
    bs4DBgIsF3UPsmp+WG8w/Z3PjTtFBQtcktim6HjFFfle9dv89G7a67fvZJ8tVsk0jo4zjpY7IHDAs6H/pkoDw35GnquN029+YmB6w8jDy6JXn8Jw
    i+HfKuZ4/qu6lgpAG/TAtmxOVBDdkSB4mP/Dq4IDbbIbNVISgEDggFKb/A2QsJttByPblWYGlbvsBwBFgL3t`,
};
const mixed = (compression) => inflateSync(Buffer.from(MIXED[compression], "base64"));

/** `error` is the mean of the relative errors that lossy compression may leave. */
export const FLOAT_IMAGES = {
  ".hdr in runs": { bytes: hdrFile() },
  ".hdr with plain rows among those in runs": { bytes: hdrFile({ hasRuns: (y) => y % 3 > 0 }) },
  ".hdr from the bottom up": { bytes: hdrFile({ size: `+Y ${HEIGHT} +X ${WIDTH}\n` }) },
  ".hdr with comments and Windows' line ends": {
    bytes: hdrFile({ header: "#?RGBE\r\n# -Y 2 +X 2\r\nEXPOSURE=1\r\n\r\n", size: `-Y ${HEIGHT} +X ${WIDTH}\r\n` }),
  },
  ".exr in rows from the bottom up": { bytes: exrFile({ isBottomUp: true }) },
  ".exr in tiles": { bytes: exrFile({ tile: [16, 8] }) },
  ".exr with pixels beyond its picture": { bytes: exrFile({ display: [-3, 5, 20, 39], data: [-6, 2, 22, 41] }) },
  ".exr with a renderer's layers": {
    bytes: exrFile({ channels: { ...layer("View.AO", 0), ...layer("View.Combined", 1), "View.Depth.Z": () => 9 } }),
  },
  ".exr with RLE": { bytes: compressed(1) },
  ".exr with ZIPS": { bytes: compressed(2) },
  ".exr with ZIP": { bytes: compressed(3) },
  ".exr with PIZ": { bytes: compressed(4) },
  ".exr with PXR24": { bytes: compressed(5) },
  ".exr with PIZ, of halves and floats": { bytes: mixed("piz") },
  ".exr with PXR24, of halves and floats": { bytes: mixed("pxr24") },
  ".exr with B44": { bytes: compressed(6), error: 0.01 },
  ".exr with DWAA": { bytes: compressed(8), error: 0.02 },
};
