// One flat patch that faces an orthographic camera, so that its colour has a closed form.
import { Geometry, Material, Mesh, OrthographicCamera, Scene, Texture } from "rastile";
import { byteFromLinear } from "../oracle/color.js";
import { expectClose } from "../support/expectations.js";
import { pixelAt } from "../support/pictures.js";
import { configured } from "../support/scenes.js";

const CORNERS = [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0];
const UVS = [0, 0, 1, 0, 1, 1, 0, 1];

/** It fills the picture, at z = 0. */
export function patch(materialOptions, arrays) {
  const geometry = new Geometry({ positions: CORNERS, uvs: UVS, indices: [0, 1, 2, 0, 2, 3], ...arrays });
  return new Mesh(geometry, new Material(materialOptions));
}

/** The picture is `size` pixels a side, and spans -1 to 1. */
export function drawPatch(renderer, nodes, { size = 5, ...sceneSettings } = {}) {
  const camera = configured(new OrthographicCamera({ height: 2 }), { position: [0, 0, 10] });
  return renderer.capture(configured(new Scene(), sceneSettings).add(...nodes), camera, { width: size, height: size });
}

/** The bytes at the origin. */
export async function colorOf(renderer, nodes, sceneSettings) {
  return pixelAt(await drawPatch(renderer, nodes, sceneSettings), 2, 2);
}

/** Within a step of the encoded value. One number stands for a grey. */
export function expectLight(bytes, linear, tolerance = 1) {
  const channels = typeof linear === "number" ? [linear, linear, linear] : linear;
  expectClose(bytes.slice(0, 3), channels.map(byteFromLinear), tolerance);
}

/** A data map of one texel, from values between 0 and 1. */
export function flatMap(red, green = red, blue = red) {
  const data = [red, green, blue, 1].map((value) => Math.round(value * 255));
  return new Texture({ width: 1, height: 1, data, colorSpace: "linear" });
}

/** A unit vector that leans from +Z toward +X. */
export const leaning = (angle) => [Math.sin(angle), 0, Math.cos(angle)];
