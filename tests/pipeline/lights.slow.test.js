// Hemisphere and spot lights, shadows and tone curves, against closed forms.
import {
  AmbientLight,
  Box3,
  DirectionalLight,
  HemisphereLight,
  InstancedMesh,
  Mat4,
  PointLight,
  SpotLight,
} from "rastile";
import { describe, expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { between, forAll } from "../support/property.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { finery } from "../support/standard-scenes.js";
import { colorOf, drawPatch, expectLight, flatMap, leaning, patch } from "./swatch.js";

const renderer = await rendererForFile();

describe.each([
  ["lambert", {}],
  ["detailed", { occlusionMap: flatMap(1) }],
])("on a %s surface", (_, options) => {
  const under = (light) => colorOf(renderer, [patch(options), light]);

  test("a hemisphere light fades from sky to ground by the cosine", async () => {
    for (const angle of [0, 1, 2, Math.PI]) {
      const sky = (1 + Math.cos(angle)) / 2;
      const light = new HemisphereLight({ color: "red", groundColor: "blue", direction: leaning(angle) });
      expectLight(await under(light), [sky, 0, 1 - sky]);
    }
  });

  test("a lamp's light is divided by that power of the distance", async () => {
    for (const falloff of [0, 0.5, 1, 3]) {
      expectLight(await under(configured(new PointLight({ falloff }), { position: [0, 0, 2] })), 2 ** -falloff);
    }
  });

  test("a spot light fades smoothly over its penumbra", () =>
    forAll(
      { turn: between(0, 1) },
      async ({ turn }) => {
        const light = new SpotLight({ angle: 0.8, penumbra: 0.5 });
        const share = (Math.cos(turn) - Math.cos(0.8)) / (Math.cos(0.4) - Math.cos(0.8));
        const step = Math.min(Math.max(share, 0), 1);
        configured(light, { position: [0, 0, 2], rotation: [0, turn, 0] });
        expectLight(await under(light), step * step * (3 - 2 * step));
      },
      20,
    ));
});

describe("shadows", () => {
  const SIZE = 64;
  const SUNNY = 0.2 + 0.8 * Math.SQRT1_2;

  /** A square at height 1 whose shadow spans -0.75 to -0.25 across, and -0.25 to 0.25 up. */
  function yard({ ground = {}, roof = {}, light = {} } = {}) {
    const sun = new DirectionalLight({ direction: [1, 0, 1], intensity: 0.8, castsShadows: true, ...light });
    const caster = configured(patch(roof), { position: [0.5, 0, 1], scale: [0.25, 0.25, 1] });
    return { sun, caster, floor: patch(ground), sky: new AmbientLight({ intensity: 0.2 }) };
  }
  const draw = (parts, settings) => drawPatch(renderer, Object.values(parts), { size: SIZE, ...settings });
  const middleOfShadow = async (parts, settings) => pixelAt(await draw(parts, settings), 16, 32);

  test.each([{}, { occlusionMap: flatMap(1) }])("fall where geometry says, with no acne elsewhere", async (ground) => {
    const picture = await draw(yard({ ground }));
    for (let y = 0; y < SIZE; y++) {
      for (let x = 0; x < SIZE; x++) {
        const outside = Math.max(Math.abs(x - 15.5), Math.abs(y - 31.5)) - 8;
        if (Math.abs(outside) > 1) expectLight(pixelAt(picture, x, y), outside < 0 ? 0.2 : SUNNY);
      }
    }
  });

  test("have an edge that softness widens, and that only brightens outward", async () => {
    const widths = [];
    for (const shadowSoftness of [1, 4]) {
      const picture = await draw(yard({ light: { shadowSoftness, shadowMapSize: 64 } }));
      const edge = times(16, (step) => pixelAt(picture, 16 + step, 32)[0]);
      expect(edge).toEqual(edge.toSorted((a, b) => a - b));
      widths.push(new Set(edge).size);
    }
    expect(widths[1]).toBeGreaterThan(widths[0] + 2);
  });

  test("follow castsShadows, receivesShadows, the alpha test and the light's bounds", async () => {
    const parts = yard();
    for (const [node, name] of [
      [parts.sun, "castsShadows"],
      [parts.caster, "castsShadows"],
      [parts.floor, "receivesShadows"],
      [parts.caster, "visible"],
    ]) {
      node[name] = false;
      expectLight(await middleOfShadow(parts), SUNNY);
      node[name] = true;
      expectLight(await middleOfShadow(parts), 0.2);
    }
    expectLight(await middleOfShadow(yard({ roof: { alphaMap: flatMap(0), alphaTest: 0.5 } })), SUNNY);
    expectLight(await middleOfShadow(yard({ light: { shadowBounds: new Box3([-2, 0.5, -2], [2, 1, 2]) } })), SUNNY);
  });

  test("are cast by the faces that shadowSide names", async () => {
    expectLight(await middleOfShadow(yard({ roof: { shadowSide: "front", side: "back" } })), 0.2);
    expectLight(await middleOfShadow(yard({ roof: { shadowSide: "back" } })), SUNNY);
  });

  test("come from instances that the camera does not see", async () => {
    const parts = yard();
    const matrix = new Mat4().compose([29.5, 0, 30], [0, 0, 0, 1], [0.25, 0.25, 1]);
    parts.caster = new InstancedMesh(parts.caster.geometry, parts.caster.material, 1).setMatrixAt(0, matrix);
    expectLight(await middleOfShadow(parts), 0.2);
  });

  test("are all that shadow shading shows", async () => {
    const picture = await draw(yard({ ground: { shading: "shadow", color: 0, opacity: 0.6 } }), { background: null });
    expect([pixelAt(picture, 16, 32), pixelAt(picture, 16, 4)]).toEqual([
      [0, 0, 0, 153],
      [0, 0, 0, 0],
    ]);
  });

  test.each([1, 2, 3])("and all other finery are the same without culling, for seed %i", async (seed) => {
    const { scene, camera } = finery(new Random(seed));
    const culled = await renderer.capture(scene, camera);
    expectSameBytes(await configured(renderer, { culling: false }).capture(scene, camera), culled);
    renderer.culling = true;
  });
});

describe("tone mapping", () => {
  const mapped = (light, settings, options) =>
    colorOf(renderer, [patch({ shading: "unlit", color: [light, light, light], ...options })], settings);
  const aces = (x) => (x * (x + 0.0245786) - 0.000090537) / (x * (0.983729 * x + 0.432951) + 0.238081);
  const CURVES = {
    linear: (light) => light,
    reinhard: (light) => light / (1 + light),
    aces: (light) => aces(light / 0.6),
    neutral: (light) => (light < 0.8 ? light - 0.04 : 1 - 0.24 ** 2 / (light - 0.04 - 0.52)),
  };

  test.each(Object.keys(CURVES))("%s follows its curve, after the exposure", async (toneMapping) => {
    for (const light of [0.05, 0.2, 0.5, 1]) {
      expectLight(await mapped(light, { toneMapping, exposure: 2 }), CURVES[toneMapping](2 * light));
    }
  });

  test("agx keeps greys grey and in order, far beyond white", async () => {
    let darker = -1;
    for (const exposure of [0.01, 0.18, 1, 4, 16]) {
      const [red, green, blue] = await mapped(1, { toneMapping: "agx", exposure });
      expect(Math.max(red, green, blue) - Math.min(red, green, blue)).toBeLessThanOrEqual(1);
      expect(red).toBeGreaterThan(darker);
      darker = red;
    }
  });

  test("spares the background, and materials that opt out", async () => {
    expectLight(await mapped(0.5, { toneMapping: "reinhard" }, { toneMapped: false }), 0.5);
    expect(await colorOf(renderer, [], { toneMapping: "aces", background: 0x123456 })).toEqual([0x12, 0x34, 0x56, 255]);
  });
});

test.each([
  [DirectionalLight, { shadowMapSize: 10 }, "out-of-range"],
  [DirectionalLight, { shadowSoftness: 9 }, "out-of-range"],
  [DirectionalLight, { shadowBounds: [0, 1] }, "invalid-argument"],
  [SpotLight, { angle: 2 }, "out-of-range"],
  [PointLight, { shadowMapSize: 10 }, "out-of-range"],
  [SpotLight, { shadowBounds: null }, "unknown-option"],
])("%o refuses %j", (Light, options, code) => expectRefusal(() => new Light(options), code, Object.keys(options)[0]));
