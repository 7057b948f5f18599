// Shadings and maps beyond Lambert's, against their published formulas.
import {
  AmbientLight,
  DirectionalLight,
  EnvironmentLight,
  Material,
  Mesh,
  PointLight,
  sphereGeometry,
  Texture,
} from "rastile";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { between, forAll } from "../support/property.js";
import { rendererForFile } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { colorOf, drawPatch, expectLight, flatMap, leaning, patch } from "./swatch.js";

const renderer = await rendererForFile();

const grey = (value) => [value, value, value];
const sun = (angle, intensity = 1) => new DirectionalLight({ direction: leaning(angle), intensity });
const lit = (options, light, arrays) => colorOf(renderer, [patch(options, arrays), light]);
const schlick = (mirror, cosine) => mirror + (1 - mirror) * (1 - cosine) ** 5;

describe("highlights", () => {
  test("phong is normalized Blinn-Phong over Lambert", () =>
    forAll(
      { angle: between(0, 1.4), shininess: between(2, 200), specular: between(0, 0.2) },
      async ({ angle, shininess, specular }) => {
        const half = Math.cos(angle / 2);
        const highlight = (schlick(specular, half) * (shininess / 2 + 1) * half ** shininess) / 4;
        const options = { shading: "phong", color: grey(0.3), specular: grey(specular), shininess };
        expectLight(await lit(options, sun(angle, 0.5)), 0.5 * Math.cos(angle) * (0.3 + highlight));
      },
      30,
    ));

  test("a white metal is GGX with Smith's visibility, and at most the energy that one bounce loses on top", () =>
    forAll(
      { angle: between(0, 1.3), roughness: between(0.3, 0.6) },
      async ({ angle, roughness }) => {
        const [toLight, toHalf, square] = [Math.cos(angle), Math.cos(angle / 2), roughness ** 4];
        const distribution = square / (toHalf ** 2 * (square - 1) + 1) ** 2;
        const visibility = 0.5 / (toLight + Math.sqrt(toLight ** 2 * (1 - square) + square));
        const once = toLight * distribution * visibility;
        const options = { shading: "pbr", metalness: 1, roughness };
        const [byte] = await colorOf(renderer, [patch(options), sun(angle, 0.5 / once)], { colorSpace: "linear" });
        expect(byte / 255).toBeGreaterThan(0.49);
        expect(byte / 255).toBeLessThan(0.5 * (1 + 1.6 * square) + 0.01);
      },
      30,
    ));

  test("metal in the studio is not black, keeps its hue, and turns with the light", async () => {
    const gold = () =>
      new Mesh(sphereGeometry(), new Material({ shading: "pbr", color: "gold", metalness: 1, roughness: 0.2 }));
    const picture = await drawPatch(renderer, [gold(), new EnvironmentLight()], { size: 32 });
    for (let x = 8; x < 24; x++) {
      const [red, green, blue] = pixelAt(picture, x, 14);
      expect([red > 40, red >= green, green > blue]).toEqual([true, true, true]);
    }
    const turned = configured(new EnvironmentLight(), { rotation: [0, 2, 0] });
    expect((await drawPatch(renderer, [gold(), turned], { size: 32 })).data).not.toEqual(picture.data);
  });

  test("normal shading shows view-space normals, unencoded", async () => {
    const normals = [0, 1, 2, 3].flatMap(() => [0.6, 0, 0.8]);
    expectClose(await colorOf(renderer, [patch({ shading: "normal" }, { normals })]), [204, 128, 230, 255], 1);
    const flat = patch({ shading: "normal", flatShading: true }, { normals });
    expectClose(await colorOf(renderer, [flat]), [128, 128, 255, 255], 1);
  });
});

describe("maps", () => {
  const PBR = { shading: "pbr", color: grey(0.6) };
  test.each([
    ["roughnessMap's green", { ...PBR, roughnessMap: flatMap(0, 0.4, 0) }, { ...PBR, roughness: 0.4 }],
    ["metalnessMap's blue", { ...PBR, metalness: 1, metalnessMap: flatMap(0, 0, 0.6) }, { ...PBR, metalness: 0.6 }],
    ["alphaMap's green", { opacity: 0.5, alphaMap: flatMap(0, 0.8, 0) }, { opacity: 0.4 }],
    [
      "emissiveMap",
      { color: 0, emissive: "white", emissiveIntensity: 0.5, emissiveMap: flatMap(0.2, 0.4, 0.8) },
      { color: 0, emissive: [0.1, 0.2, 0.4] },
    ],
    ["specularMap's red", { shading: "phong", color: grey(0.2), specularMap: flatMap(0, 1, 1) }, { color: grey(0.2) }],
  ])("%s multiplies its factor", async (_, mapped, plain) => {
    expectClose(await lit(mapped, sun(0.5)), await lit(plain, sun(0.5)), 1);
  });

  test("occlusion dims ambient light and spares direct light", async () => {
    const options = { occlusionMap: flatMap(0.2, 1, 1), occlusionStrength: 0.5 };
    expectLight(await lit(options, new AmbientLight()), 0.6);
    expectLight(await lit(options, sun(1)), Math.cos(1));
  });

  test("a light map adds to ambient light, and multiplies an unlit colour", async () => {
    const options = { color: grey(0.5), lightMap: flatMap(0.2), lightMapIntensity: 2 };
    expectLight(await lit(options, new AmbientLight({ intensity: 0.3 })), 0.35);
    expectLight(await lit({ ...options, shading: "unlit" }, new AmbientLight()), 0.2);
  });

  test("a normal map tilts along u and v, mirrored with the UVs and the mesh", async () => {
    const normalMap = flatMap(0.8, 0.6, 0.8);
    const seen = (options, { scale = [1, 1, 1], ...arrays } = {}) =>
      colorOf(renderer, [configured(patch({ shading: "normal", normalMap, ...options }, arrays), { scale })]);
    const bytes = (...normal) => [...normal.map((value) => 127.5 * (1 + value / Math.hypot(...normal))), 255];
    expectClose(await seen({}), bytes(0.6, 0.2, 0.6), 1);
    expectClose(await seen({ normalScale: [0.5, -1] }), bytes(0.3, -0.2, 0.6), 1);
    expectClose(await seen({}, { uvs: [1, 0, 0, 0, 0, 1, 1, 1] }), bytes(-0.6, 0.2, 0.6), 1);
    expectClose(await seen({}, { scale: [-1, 1, 1] }), bytes(-0.6, 0.2, 0.6), 1);
  });

  test("a bump map tilts normals away from higher ground", async () => {
    const data = [0, 0, 0, 255, 255, 255, 255, 255];
    const bumpMap = new Texture({ width: 2, height: 1, data, colorSpace: "linear", wrap: "clamp" });
    const [x, y] = await colorOf(renderer, [patch({ shading: "normal", bumpMap })]);
    expect(x).toBeLessThan(100);
    expectClose([y], [128], 1);
  });

  test("each map reads its own UV set, moved by its own transform", async () => {
    const data = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 255, 255, 0, 255];
    const texture = new Texture({ width: 2, height: 2, data, filter: "nearest" });
    const [offset, scale, rotation] = [[0.25, 0.5], [2, 1], Math.PI / 2];
    const moved = [0, 0, 1, 0, 1, 1, 0, 1].map((_, at, uvs) =>
      at % 2 === 0 ? offset[0] + scale[1] * uvs[at + 1] : offset[1] - scale[0] * uvs[at - 1],
    );
    for (const name of ["map", "emissiveMap"]) {
      const base = { shading: "unlit", [name]: texture, ...(name === "map" ? {} : { color: 0, emissive: "white" }) };
      const draw = (transform, arrays) =>
        drawPatch(renderer, [patch({ ...base, uvTransforms: { [name]: transform } }, arrays)], { size: 16 });
      const expected = await draw({}, { uvs: moved });
      expectSameBytes(await draw({ offset, scale, rotation }), expected);
      expectSameBytes(await draw({ uvSet: 1 }, { uvs2: moved }), expected);
    }
  });
});

test("a flash adds to one node's emission", async () => {
  const mesh = configured(patch({ color: 0, emissive: [0.1, 0, 0] }), { flash: [0.2, 0.4, 0] });
  expectLight(await colorOf(renderer, [mesh]), [0.3, 0.4, 0]);
});

test.each([
  [{ roughness: 2 }, "out-of-range", "roughness"],
  [{ normalMap: "bumps.png" }, "invalid-argument", "normalMap"],
  [{ normalScale: [1] }, "invalid-argument", "normalScale"],
  [{ uvTransforms: { colorMap: {} } }, "unknown-option", "colorMap"],
  [{ uvTransforms: { map: { uvSet: 2 } } }, "invalid-argument", "uvSet"],
  [{ uvTransforms: { map: { matrix: [1, 0, 0, 1, 0, 0], rotation: 1 } } }, "invalid-argument", "matrix"],
])("refuses %j", (options, code, word) => expectRefusal(() => new Material(options), code, word));

describe("the lighting modules", () => {
  const ball = (options) =>
    new Mesh(sphereGeometry({ radius: 1 }), new Material({ color: [0.7, 0.4, 0.2], ...options }));
  const lamp = (intensity, options) => configured(new PointLight({ intensity, ...options }), { position: [1, 1, 2] });

  test.each([{ shading: "phong" }, { shading: "pbr" }, { shading: "pbr", clearcoat: 1 }])(
    "%j sums more lights than one call takes",
    async (options) => {
      const others = () => [ball(options), sun(-0.5, 0.3), new AmbientLight({ intensity: 0.1 })];
      const many = Array.from({ length: 19 }, () => lamp(1 / 19));
      const [actual, expected] = [many, [lamp(1)]].map((lamps) =>
        drawPatch(renderer, [...others(), ...lamps], { size: 33 }),
      );
      expectClose([...(await actual).data], [...(await expected).data], 1);
    },
  );

  test("a lamp with no range shines as one with a very long one does", async () => {
    const [bare, ranged] = [{}, { range: 1e6 }].map((range) =>
      drawPatch(renderer, [ball({ shading: "pbr" }), lamp(2, { falloff: "inverse-square", ...range })], { size: 33 }),
    );
    expectClose([...(await bare).data], [...(await ranged).data], 1);
  });

  test("no metal by the factor gives the bytes that none by the map does", async () => {
    const [byFactor, byMap] = [{ metalness: 0 }, { metalness: 1, metalnessMap: flatMap(0) }].map((options) =>
      drawPatch(renderer, [ball({ shading: "pbr", roughness: 0.3, ...options }), sun(0.5), new EnvironmentLight()], {
        size: 33,
      }),
    );
    expectSameBytes(await byFactor, await byMap);
  });
});
