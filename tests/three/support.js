import { createThreeRenderer } from "rastile/three";
import { createCanvas } from "rastile/webgl";
import * as THREE from "three";
import { expect, onTestFinished } from "vitest";
import { comparePictures } from "../bench/pictures.js";

const SIZE = { width: 80, height: 60 };

/** A renderer for one test. `draw` expects the engine to draw. */
export async function adapterForTest(options) {
  const renderer = await createThreeRenderer({ ...SIZE, workers: 0, ...options });
  onTestFinished(() => renderer.dispose());
  const draw = async ({ scene, camera }) => {
    const stats = await renderer.render(scene, camera);
    expect(renderer.info.reason).toBeNull();
    return { ...renderer.readPixels(), stats };
  };
  return { renderer, draw };
}

/** three's own renderer on rastile's WebGL, with a `readPixels` as the adapter has. */
export function referenceForTest(options) {
  const canvas = createCanvas(SIZE.width, SIZE.height, { workers: 0 });
  onTestFinished(() => canvas.dispose());
  return Object.assign(new THREE.WebGLRenderer({ canvas, ...options }), { readPixels: () => canvas.readPixels() });
}

export function expectAgreement(actual, expected, label = "") {
  const { agrees, ...errors } = comparePictures(expected, actual);
  expect([actual.width, actual.height]).toEqual([expected.width, expected.height]);
  expect(agrees, `${label} ${JSON.stringify(errors)}`).toBe(true);
}
