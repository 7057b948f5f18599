import { expect } from "vitest";

const wordsOf = ({ data }) => new Uint32Array(data.buffer, data.byteOffset, data.length / 4);

export function pixelAt({ width, data }, x, y) {
  return [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
}

/** How many pixels have each colour, by `"red,green,blue,alpha"`. */
export function countColors(picture) {
  const [words, counts] = [wordsOf(picture), {}];
  for (let start = 0, end = 0; start < words.length; start = end) {
    while (end < words.length && words[end] === words[start]) end++;
    const color = picture.data.subarray(start * 4, start * 4 + 4).join();
    counts[color] = (counts[color] ?? 0) + end - start;
  }
  return counts;
}

/** The indices of the pixels that differ. */
export function differences(actual, expected) {
  expect([actual.width, actual.height]).toEqual([expected.width, expected.height]);
  const [found, wanted] = [wordsOf(actual), wordsOf(expected)];
  const places = [];
  for (let index = 0; index < found.length; index++) if (found[index] !== wanted[index]) places.push(index);
  return places;
}

export function expectSameBytes(actual, expected, label = "Pixels differ") {
  const places = differences(actual, expected);
  const examples = places.slice(0, 4).map((index) => {
    const [x, y] = [index % actual.width, Math.floor(index / actual.width)];
    return `(${x}, ${y}) is ${pixelAt(actual, x, y)}, not ${pixelAt(expected, x, y)}`;
  });
  expect(places.length, `${label}: ${examples.join("; ")}`).toBe(0);
}

/** Guards a comparison of two pictures against both being blank. */
export function expectDetail(picture, leastColors = 20) {
  expect(new Set(wordsOf(picture)).size).toBeGreaterThanOrEqual(leastColors);
}
