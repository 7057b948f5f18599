import fc from "fast-check";
import { expect } from "vitest";
import { forAll } from "../support/property.js";
import { drawMultisampled, drawReference } from "./oracle.js";

/** For each channel: one step for the rounding of the colour, and one for a fog or blend factor. */
const TOLERANCE = 2;

/** More than one tile each way, and mostly not a multiple of the four pixels that the kernels take at once. */
const SIZES = fc.record({ width: fc.integer({ min: 65, max: 90 }), height: fc.integer({ min: 65, max: 72 }) });

/** The colour of a pixel counts for as much as it shows: nearly transparent, it is a quotient of small numbers. */
function errorAt(data, start, expected) {
  const shown = Math.max(data[start + 3], expected[3]) / 255;
  let error = Math.abs(expected[3] - data[start + 3]);
  for (let channel = 0; channel < 3; channel++) {
    error = Math.max(error, Math.abs(expected[channel] - data[start + channel]) * shown);
  }
  return error;
}

/** Draws a scene both ways, and returns how many of the drawn pixels were compared and how many were in doubt. */
export async function expectAgreement(renderer, { scene, camera }, options) {
  const { width, height, isExact, antialias, tolerance = TOLERANCE } = options;
  const { data } = await renderer.capture(scene, camera, { width, height, antialias });
  const agree = (bytes, index) => errorAt(data, index * 4, bytes) <= tolerance;
  const draw = antialias === "msaa" ? drawMultisampled : drawReference;
  const pixels = draw(scene, camera, { width, height, isExact, agree });
  const faults = [];
  pixels.forEach(({ bytes, isUnsure }, index) => {
    if (isUnsure || agree(bytes, index)) return;
    const actual = data.subarray(index * 4, index * 4 + 4);
    faults.push(`(${index % width}, ${Math.floor(index / width)}) is ${actual}, not ${bytes}`);
  });
  expect(faults.length, `Pixels that differ from the oracle's: ${faults.slice(0, 6).join("; ")}`).toBe(0);
  const unsure = pixels.filter(({ isUnsure }) => isUnsure).length;
  return { compared: pixels.filter(({ isDrawn, isUnsure }) => isDrawn && !isUnsure).length, unsure };
}

/**
 * Holds the renderer to the oracle on the scenes that `build(values, random)` makes. So that it cannot pass by
 * drawing nothing or doubting everything, it also demands that many pixels were compared, and few left out.
 */
export async function holdToOracle(renderer, arbitraries, build, { runs = 12, maxUnsure = 0.15, ...options } = {}) {
  const total = { compared: 0, unsure: 0 };
  const check = async (values, random) => {
    const { compared, unsure } = await expectAgreement(renderer, build(values, random), { ...values.size, ...options });
    total.compared += compared;
    total.unsure += unsure;
  };
  await forAll({ size: fc.noShrink(SIZES), ...arbitraries }, check, runs);
  expect(total.compared / runs).toBeGreaterThan(100);
  expect(total.unsure / (total.compared + total.unsure)).toBeLessThanOrEqual(maxUnsure);
}
