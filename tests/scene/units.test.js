// A scene looks the same whatever its unit of length.
import {
  AmbientLight,
  DirectionalLight,
  Geometry,
  Material,
  Mesh,
  PerspectiveCamera,
  PointLight,
  Scene,
  sphereGeometry,
} from "rastile";
import { describe, expect, test } from "vitest";
import { expectDetail } from "../support/pictures.js";
import { Random } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured, noiseTexture } from "../support/scenes.js";

const renderer = await rendererForFile({ width: 96, height: 96, workers: 0 });
const ball = sphereGeometry({ widthSegments: 8, heightSegments: 6 });
const map = noiseTexture(new Random(1), { width: 256, height: 256, contrast: 200, filter: "trilinear" });

const MATERIALS = {
  flat: { shading: "flat" },
  textured: { map },
  "flat, with a normal map": { shading: "pbr", roughness: 0.5, flatShading: true, normalMap: map },
  bumpy: { shading: "phong", bumpMap: map },
};

/** The unit is either in the vertices or in the node's scale. */
function draw(options, unit, isBaked, hasLocalLight) {
  const { normals, uvs, indices } = ball;
  const geometry = new Geometry({
    positions: ball.positions.map((x) => x * (isBaked ? unit : 1)),
    normals,
    uvs,
    indices,
  });
  const mesh = new Mesh(geometry, new Material({ color: "silver", ...options }));
  if (!isBaked) mesh.scale.set(unit, unit, unit);
  const sun = new DirectionalLight({ direction: [1, 2, 2], castsShadows: hasLocalLight, shadowMapSize: 128 });
  const scene = new Scene().add(mesh, sun, new AmbientLight({ intensity: 0.1 }));
  if (hasLocalLight) scene.add(configured(new PointLight({ range: 5 * unit }), { position: [-2 * unit, 0, 2 * unit] }));
  const camera = configured(new PerspectiveCamera({ near: 0.1 * unit, far: 9 * unit }), {
    position: [0, 0, 2.6 * unit],
  });
  return renderer.capture(scene, camera);
}

describe.each(Object.keys(MATERIALS))("%s", (name) => {
  test.each([1e-14, 1e-11, 1e11, 1e14])("at a unit of %s", async (unit) => {
    for (const hasLocalLight of [false, true]) {
      const expected = await draw(MATERIALS[name], 1, true, hasLocalLight);
      expectDetail(expected, 10);
      for (const isBaked of [true, false]) {
        const { data } = await draw(MATERIALS[name], unit, isBaked, hasLocalLight);
        const strays = data.filter((byte, at) => Math.abs(byte - expected.data[at]) > 3).length;
        expect(strays, JSON.stringify({ isBaked, hasLocalLight })).toBeLessThan(0.002 * data.length);
      }
    }
  });
});
