// The layers of physical materials, against closed forms.
import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  EnvironmentLight,
  Material,
  Mesh,
  OrthographicCamera,
  Scene,
  sphereGeometry,
  Texture,
  VoxelWorld,
} from "rastile";
import { loadTexture } from "rastile/loaders";
import { renderFile } from "rastile/node";
import { describe, expect, test } from "vitest";
import { loadMaterial, saveMaterial } from "../../src/core/cells/saved-materials.ts";
import { gltfOf } from "../loaders/gltf-files.js";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { expectSameBytes, pixelAt } from "../support/pictures.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import { configured } from "../support/scenes.js";
import { colorOf, drawPatch, expectLight, flatMap, leaning, patch } from "./swatch.js";

const renderer = await rendererForFile({ workers: 0 });

const LINEAR = { colorSpace: "linear" };
const pbr = (options, arrays) => patch({ shading: "pbr", ...options }, arrays);
const glass = (options) => pbr({ transmission: 1, roughness: 0, ...options });
const behind = (options, z = -3) => configured(patch({ shading: "unlit", ...options }), { position: [0, 0, z] });
const ambient = (intensity = 1) => new AmbientLight({ intensity });
const sun = (direction, options) => new DirectionalLight({ direction, ...options });
const texels = (width, data) => new Texture({ width, height: 1, data, colorSpace: "linear", filter: "nearest" });
const ofAlpha = (alpha) => texels(1, [0, 0, 0, 255 * alpha]);
/** Black on the left, and white on the right. */
const halves = () => behind({ map: texels(2, [0, 0, 0, 255, 255, 255, 255, 255]) });
const rowOf = (picture, channel = 1) =>
  Array.from({ length: picture.width }, (_, x) => pixelAt(picture, x, picture.height >> 1)[channel]);

describe("in an even white environment", () => {
  const LIGHT = 0.75;
  const sky = new Texture({ width: 1, height: 1, type: "float", data: [LIGHT, LIGHT, LIGHT, 1] });

  /** Of a white ball at several roughnesses, the light in each channel of each pixel, over the sky's. */
  async function sharesOf(options) {
    const shares = [];
    for (const roughness of [0, 0.1, 0.3, 0.5, 0.75, 1]) {
      const ball = new Mesh(sphereGeometry({ radius: 1 }), new Material({ shading: "pbr", roughness, ...options }));
      const settings = { ...LINEAR, size: 24, background: sky };
      const { data } = await drawPatch(renderer, [ball, new EnvironmentLight({ map: sky })], settings);
      for (let at = 0; at < data.length; at += 4) {
        shares.push(Array.from(data.subarray(at, at + 3), (byte) => byte / (255 * LIGHT)));
      }
    }
    return shares;
  }
  const worstOf = (shares) => Math.max(...shares.map((share) => Math.abs(share - 1)));

  test.each([
    ["a dielectric", {}],
    ["half a metal", { metalness: 0.5 }],
    ["a metal", { metalness: 1 }],
    ["diamond", { ior: 2.4 }],
    ["a dim reflection", { specularIntensity: 0.3 }],
    ["a coat", { clearcoat: 1, clearcoatRoughness: 0.4, metalness: 0.5 }],
    ["sheen", { sheen: 1, sheenColor: "white", sheenRoughness: 0.5 }],
    ["brushed metal", { anisotropy: 1, metalness: 1 }],
    ["glass", { transmission: 1, thickness: 1, dispersion: 1 }],
    ["a bubble", { transmission: 1, side: "double" }],
    ["a film on metal", { iridescence: 1, metalness: 1 }],
  ])("%s that is white gains or loses under 3 percent at any roughness", async (_, options) => {
    expect(worstOf((await sharesOf(options)).flat())).toBeLessThan(0.03);
  });

  // glTF dims the base by the film's strongest channel. What the others lose is the film's colour.
  test("so does the strongest channel of a film on a dielectric", async () => {
    const shares = await sharesOf({ iridescence: 1 });
    expect(worstOf(shares.map((pixel) => Math.max(...pixel)))).toBeLessThan(0.03);
  });
});

describe("reflection", () => {
  const mirrored = (options) => colorOf(renderer, [pbr({ color: 0, roughness: 0, ...options }), ambient()]);

  test("the index of refraction and the specular options set F0", async () => {
    expectLight(await mirrored({ ior: 3 }), 0.25);
    expectLight(await mirrored({ ior: 3, specularColor: [8, 1, 0], specularIntensity: 0.5 }), [0.5, 0.125, 0], 2);
    const maps = { specularColorMap: flatMap(1, 0.4, 0.2), specularIntensityMap: ofAlpha(0.4) };
    expectLight(await mirrored({ ior: 3, ...maps }), [0.1, 0.04, 0.02]);
    expectLight(await mirrored({ color: [0.5, 0.5, 0.5], metalness: 1, specularIntensity: 0 }), 0.5);
  });

  test("a coat reflects as glass does, and dims the base and its emission", async () => {
    const bare = { specularIntensity: 0, clearcoat: 1 };
    expectLight(await mirrored(bare), 0.04);
    expectLight(await mirrored({ ...bare, clearcoatMap: flatMap(0.4, 1, 1) }), 0.016);
    expectLight(await colorOf(renderer, [pbr({ ...bare, emissive: "white" })]), 0.96);
  });

  test("a coat has its own roughness and its own normal", async () => {
    const coat = {
      color: 0,
      specularIntensity: 0,
      clearcoat: 1,
      clearcoatRoughness: 1,
      clearcoatRoughnessMap: flatMap(1, 0.4, 1),
    };
    const peak = 0.04 / (4 * 0.4 ** 4);
    const lit = (options, angle) => colorOf(renderer, [pbr({ ...coat, ...options }), sun(leaning(angle))]);
    const tilted = flatMap(0.8, 0.5, 0.9);
    expectLight(await lit({}, 0), peak);
    expectLight(await lit({ normalMap: tilted }, 0), peak);
    const tilt = Math.atan2(0.6, 0.8);
    expectLight(await lit({ clearcoatNormalMap: tilted }, 2 * tilt), peak / Math.cos(tilt), 3);
  });

  test("sheen from all around is the integral of sheen from each direction", async () => {
    const cloth = () => {
      const maps = { sheenColorMap: flatMap(1, 0, 0), sheenRoughnessMap: ofAlpha(0.6) };
      return pbr(
        { color: 0, specularIntensity: 0, sheen: 1, sheenColor: "white", ...maps },
        { normals: Array(4).fill(leaning(1)).flat() },
      );
    };
    const COUNT = 400;
    const everywhere = Array.from({ length: COUNT }, (_, index) => {
      const z = (2 * index + 1) / COUNT - 1;
      const radius = Math.sqrt(1 - z * z);
      return sun([radius * Math.cos(2.39996 * index), radius * Math.sin(2.39996 * index), z], { intensity: 4 / COUNT });
    });
    const summed = await colorOf(renderer, [cloth(), ...everywhere], LINEAR);
    expectClose(summed, [0.215 * 255, 0, 0, 255], 3);
    expectClose(await colorOf(renderer, [cloth(), ambient()], LINEAR), summed, 4);
  });

  test("a film a quarter of a wave thick cancels green, and half a wave thick reflects it as if it were not there", async () => {
    const iridescenceIOR = Math.sqrt(2);
    const quarter = 550 / 4 / iridescenceIOR;
    const film = { ior: 2, iridescence: 1, iridescenceIOR, iridescenceThicknessRange: [quarter, 2 * quarter] };
    const greenOf = async (options) =>
      (await colorOf(renderer, [pbr({ color: 0, roughness: 0, ...film, ...options }), ambient()], LINEAR))[1] / 255;
    expect(await greenOf({ iridescenceThicknessMap: flatMap(1, 0, 1) })).toBeLessThan(0.01);
    expect(await greenOf({})).toBeCloseTo(1 / 9, 1.7);
    expect(await greenOf({ iridescenceThicknessMap: flatMap(0), iridescenceMap: flatMap(0, 1, 1) })).toBeCloseTo(
      1 / 9,
      2,
    );
  });

  test("anisotropy widens the highlight along its direction alone", async () => {
    const lit = async (options, [x, y], arrays) =>
      (
        await colorOf(renderer, [
          pbr({ metalness: 1, roughness: 0.3, anisotropy: 0.7, ...options }, arrays),
          sun([x, y, 1], { intensity: 0.2 }),
        ])
      )[0];
    const [along, across] = [await lit({}, [0.7, 0]), await lit({}, [0, 0.7])];
    expect(along).toBeGreaterThan(5 * across);
    const diagonal = [0.7 * Math.SQRT1_2, 0.7 * Math.SQRT1_2];
    const stored = { normals: Array(4).fill([0, 0, 1]).flat(), tangents: Array(4).fill([0, 1, 0, 1]).flat() };
    const turned = [
      await lit({ anisotropyRotation: Math.PI / 4 }, diagonal),
      await lit({ anisotropyRotation: -Math.PI / 4, normalScale: [1, -1] }, diagonal),
      await lit({ anisotropyMap: flatMap(1, 1, 1) }, diagonal),
      await lit({}, [0, 0.7], stored),
    ];
    expectClose(turned, Array(4).fill(along), 1);
    expectClose([await lit({}, [0.7, 0], { uvs: undefined })], [await lit({ anisotropy: 0 }, [0.7, 0])], 1);
  });
});

describe("transmission", () => {
  const through = (options, settings) =>
    colorOf(renderer, [glass(options), behind({ color: [0.5, 0.5, 0.5] })], settings);

  test("glass passes what it does not reflect, in its colour, unless it is metal", async () => {
    expectLight(await through({ color: [1, 0.5, 0.1] }), [0.48, 0.24, 0.048]);
    expectLight(await through({ transmissionMap: flatMap(0.4, 1, 1), metalness: 0.5 }), 0.096);
  });

  describe("with two sides", () => {
    const TINT = { shading: "pbr", transmission: 1, roughness: 0, ior: 1, color: [1, 0.5, 0.2], side: "double" };
    const box = (options) => new Mesh(boxGeometry(), new Material({ ...TINT, ...options }));
    const onWhite = (...nodes) => colorOf(renderer, nodes, { background: "white" });

    test("a thin wall shows the far one, which a volume's thickness stands for", async () => {
      expectLight(await onWhite(box()), [1, 0.25, 0.04]);
      expectLight(await onWhite(configured(box(), { scale: [-1, 1, 1] })), [1, 0.25, 0.04]);
      expectLight(await onWhite(box({ side: "front" })), TINT.color);
      expectLight(await onWhite(box({ thickness: 1 })), TINT.color);
      expectLight(await onWhite(box(), behind({ color: "white" }, 0)), TINT.color);
    });

    test("a pane tints once, from either side", async () => {
      for (const turn of [0, Math.PI]) {
        expectLight(await onWhite(configured(patch(TINT), { rotation: [0, turn, 0] })), TINT.color);
      }
    });

    test.each([{}, { ior: 1.5, color: "white" }])("the far wall is see-through too: %j", async (options) => {
      const look = (background) => colorOf(renderer, [box(options), ambient(0.5)], { background });
      const [red, green, blue, alpha] = await look(null);
      const onPage = [red, green, blue].map((byte) => (byte * alpha) / 255 + 255 - alpha);
      expectClose(onPage, (await look("white")).slice(0, 3), 2);
      expect(alpha).toBeLessThan(options.ior ? 100 : 240);
    });
  });

  test("a frame shows the glass as it was at its call", async () => {
    const draw = async (change) => {
      const pane = glass();
      const drawing = [1, 2].map(() => drawPatch(renderer, [pane, halves()], { size: 64 }));
      change(pane.material);
      return (await Promise.all(drawing))[1];
    };
    expectSameBytes(await draw((material) => (material.roughness = 1)), await draw(() => {}));
  });

  test("light behind glass is tone mapped once, and may be brighter than white", async () => {
    const lamp = () => behind({ color: [6, 2, 0.5] });
    const settings = { toneMapping: "reinhard", exposure: 0.5 };
    const seen = await colorOf(renderer, [glass({ ior: 1, color: [0.1, 0.1, 0.1] }), lamp()], settings);
    expectLight(seen, [0.3 / 1.3, 0.1 / 1.1, 0.025 / 1.025], 2);
  });

  test("blended surfaces look the same through clear glass", async () => {
    const nodes = () => [behind({ color: "wheat" }), behind({ color: "navy", opacity: 0.5 }, -2)];
    expectClose(await colorOf(renderer, [glass({ ior: 1 }), ...nodes()]), await colorOf(renderer, nodes()), 2);
  });

  test("a picture as the background shows through", async () => {
    const background = new Texture({ width: 1, height: 1, data: [200, 100, 50, 255] });
    expectClose(await colorOf(renderer, [glass({ ior: 1 })], { background }), [200, 100, 50, 255], 1);
  });

  test("a volume absorbs by Beer's law, over a thickness that scales with its node", async () => {
    const volume = { ior: 1, thickness: 2, attenuationColor: [1, 0.5, 0], attenuationDistance: 2 };
    expectLight(await through(volume), [0.5, 0.25, 0]);
    expectLight(await through({ ...volume, thicknessMap: flatMap(1, 0, 1) }), 0.5);
    const deeper = configured(glass(volume), { scale: [7, 5, 2] });
    expectLight(await colorOf(renderer, [deeper, behind({ color: [0.5, 0.5, 0.5] })]), [0.5, 0.125, 0]);
  });

  test("a volume bends light by Snell's law, blue the most", async () => {
    const size = 200;
    const prism = pbr(
      { transmission: 1, roughness: 0, thickness: 2, dispersion: 8 },
      { normals: Array(4).fill(leaning(0.6)).flat() },
    );
    const picture = await drawPatch(renderer, [prism, halves()], { size, ...LINEAR });
    const edges = [0, 1, 2].map((channel) => rowOf(picture, channel).findIndex((byte) => byte > 122));
    const shifts = [1.4, 1.5, 1.6].map((ior) => 2 * Math.sin(0.6 - Math.asin(Math.sin(0.6) / ior)));
    expectClose(
      edges,
      shifts.map((shift) => ((1 + shift) * size) / 2),
      1,
    );
  });

  test("roughness blurs what is behind, evenly, and not at an index of 1", async () => {
    const blurOf = async (options) => {
      const row = rowOf(
        await drawPatch(renderer, [glass({ specularIntensity: 0, ...options }), halves()], { size: 128, ...LINEAR }),
      );
      expect(row).toEqual(row.toSorted((a, b) => a - b));
      expectClose([row[63] + row[64]], [255], 4);
      return row.filter((byte) => byte > 25 && byte < 230).length;
    };
    expect(await blurOf({})).toBeLessThanOrEqual(2);
    expect(await blurOf({ roughness: 1, ior: 1 })).toBeLessThanOrEqual(2);
    expect(await blurOf({ roughness: 4 / 7 })).toBeGreaterThan(16);
    expect(await blurOf({ roughness: 4 / 7 })).toBeLessThan(32);
  });

  test("on a transparent background, it is see-through, and looks over a white page as it does before white", async () => {
    const look = (background, color, more = []) =>
      colorOf(renderer, [glass({ color }), ambient(0.5), ...more], { background, toneMapping: "neutral" });
    for (const color of ["white", "royalblue"]) {
      const [red, green, blue, alpha] = await look(null, color);
      const onPage = [red, green, blue].map((byte) => (byte * alpha) / 255 + 255 - alpha);
      expectClose(onPage, (await look("white", color)).slice(0, 3), 2);
      expect(alpha).toBeLessThan(color === "white" ? 40 : 240);
    }
    expect((await look(null, "white", [behind({ color: "red" })]))[3]).toBe(255);
  });

  test("its shadow is light, and does not lighten that of something solid behind it", async () => {
    const caster = (options, height) =>
      configured(new Mesh(boxGeometry(), new Material({ shading: "pbr", ...options })), {
        position: [height, 0, height],
        scale: [0.5, 0.5, 0.5],
      });
    const shaded = (...casters) =>
      colorOf(renderer, [
        patch({}),
        sun([1, 0, 1], { intensity: Math.SQRT2, castsShadows: true, shadowMapSize: 64 }),
        ...casters,
      ]);
    expectLight(await shaded(caster({ transmission: 1 }, 3)), 0.7, 2);
    expectLight(await shaded(caster({ transmission: 0.5 }, 3)), 0.35, 2);
    expectLight(await shaded(caster({ transmission: 1 }, 3), caster({}, 2)), 0);
  });

  test.each([
    [
      "transmissionMap",
      {
        transmissionMap: texels(
          4,
          [0, 128, 255, 255].flatMap((red) => [red, 0, 0, 255]),
        ),
      },
    ],
    [
      "metalnessMap",
      {
        metalness: 1,
        metalnessMap: texels(
          4,
          [255, 127, 0, 0].flatMap((blue) => [0, 0, blue, 255]),
        ),
      },
    ],
  ])("its shadow follows its %s", async (_, options) => {
    const draw = (by, ...more) => {
      const pane = configured(glass({ side: "double", ...options }), { position: [9, 0, 9] });
      const light = sun([1, 0, 1], { intensity: Math.SQRT2, castsShadows: true, shadowMapSize: 512 });
      return drawPatch(by, [patch({}), light, pane, ...more], { size: 32, ...LINEAR });
    };
    const lightOf = (picture) => [4, 12, 20, 27].map((x) => pixelAt(picture, x, 16)[0]);
    const picture = await draw(renderer);
    expectClose(lightOf(picture), [0, 0.35 * 255, 0.7 * 255, 0.7 * 255], 5);
    expectSameBytes(await draw(await rendererForTest({ workers: 1, culling: false })), picture);
    // Its solid part blocks the light behind a clear pane too.
    const nearer = configured(glass({ side: "double" }), { position: [10, 0, 10] });
    expect(lightOf(await draw(renderer, nearer))[0]).toBe(0);
  });

  test("it hides other glass, as in the Khronos sample viewer", async () => {
    const far = configured(glass({ color: "red" }), { position: [0, 0, -0.1] });
    const seen = (...more) => colorOf(renderer, [glass(), behind({ color: [0.5, 0.5, 0.5] }), ...more]);
    expect(await seen(far)).toEqual(await seen());
  });

  test("the tiles that it does not need change no pixel, and nor do threads, culling or earlier frames", async () => {
    const wall = () =>
      configured(behind({ map: texels(3, [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255]) }), {
        rotation: [0, 0, 0.5],
      });
    const ball = (position, radius, roughness) =>
      configured(
        new Mesh(
          sphereGeometry({ radius }),
          new Material({ shading: "pbr", transmission: 1, thickness: 0.3, roughness }),
        ),
        { position },
      );
    const draw = (by, ...more) => drawPatch(by, [wall(), ball([0.3, 0.2, 0], 0.1, 0.3), ...more], { size: 330 });
    // It lies behind the wall, and its blur reaches every tile.
    const expected = await draw(renderer, ball([0, 0, -5], 0.1, 1));
    await drawPatch(renderer, [behind({ color: "white" }), glass({ roughness: 0.3 })], { size: 330 });
    expectSameBytes(await draw(renderer), expected);
    expectSameBytes(await draw(await rendererForTest({ workers: 2, raster: "main", culling: false })), expected);
  });

  test("out of view, it changes nothing", async () => {
    const aside = configured(glass(), { position: [9, 0, 0] });
    expectSameBytes(await drawPatch(renderer, [aside, halves()]), await drawPatch(renderer, [halves()]));
  });

  test.each(["fxaa", "msaa", "ssaa"])("with %s it shows the same, and is what is picked", async (antialias) => {
    const own = await rendererForTest({ workers: 0, width: 8, height: 8, antialias });
    const pane = glass({ color: [1, 0.5, 0.1] });
    const scene = new Scene().add(pane, behind({ color: [0.5, 0.5, 0.5] }));
    await own.render(scene, configured(new OrthographicCamera({ height: 2 }), { position: [0, 0, 10] }));
    expectLight(pixelAt(own.readPixels(), 3, 4), [0.48, 0.24, 0.048]);
    expect(own.pick(3, 4).object).toBe(pane);
  });

  test("it shows when the picture is drawn in parts, and when the depth range is fitted first", async () => {
    const scene = new Scene().add(glass({ color: [1, 0.5, 0.1] }), behind({ color: [0.5, 0.5, 0.5] }));
    const camera = configured(new OrthographicCamera({ height: 1e-3, far: 1e6 }), { position: [0, 0, 10] });
    const picture = await renderer.capture(scene, camera, { width: 4200, height: 4, antialias: "ssaa" });
    for (const x of [10, 2100, 4190]) expectLight(pixelAt(picture, x, 2), [0.48, 0.24, 0.048]);
  });

  test("a cell grid keeps it in a save", () => {
    const options = { shading: "pbr", transmission: 1, attenuationDistance: 2, iridescenceThicknessRange: [1, 2] };
    const material = new Material({ ...options, thicknessMap: flatMap(0.4) });
    const loaded = loadMaterial(
      JSON.parse(JSON.stringify(saveMaterial(material, material.textures))),
      () => material.thicknessMap,
    );
    expect(loaded.options).toEqual(material.options);
  });

  test("a thumbnail absorbs as much whatever the model's units, and has a lighter shadow than if it were solid", async () => {
    const thumbnail = async (scale, transmissionFactor) => {
      const file = gltfOf((gltf) => {
        const material = gltf.add("materials", {
          pbrMetallicRoughness: { metallicFactor: 0, roughnessFactor: 0 },
          extensions: {
            KHR_materials_transmission: { transmissionFactor },
            KHR_materials_volume: { thicknessFactor: 1, attenuationDistance: scale, attenuationColor: [0.2, 1, 1] },
          },
        });
        const { positions, indices } = boxGeometry();
        const corners = [...indices].flatMap((vertex) => [...positions.subarray(3 * vertex, 3 * vertex + 3)]);
        gltf.shape(
          { material, attributes: { POSITION: gltf.accessor("VEC3", corners) } },
          { scale: [scale, scale, scale] },
        );
      });
      return loadTexture(await renderFile(file.glb(), { size: 32, background: null }));
    };
    const [small, large, solid] = [await thumbnail(0.01, 1), await thumbnail(100, 1), await thumbnail(1, 0)];
    const [red, green] = pixelAt(small, 14, 18);
    expect(red).toBeLessThan(0.7 * green);
    expectClose(pixelAt(large, 14, 18), pixelAt(small, 14, 18), 1);
    const shadowOf = ({ data }) => data.reduce((sum, byte, at) => sum + (at % 4 === 3 && !data[at - 1] ? byte : 0), 0);
    expect(shadowOf(small) / shadowOf(solid)).toBeCloseTo(0.33, 1);
  });

  test("a material may become glass between frames", async () => {
    const nodes = [pbr({ roughness: 0, ior: 1 }), behind({ color: [0.5, 0.5, 0.5] })];
    expectLight(await colorOf(renderer, nodes), 0);
    nodes[0].material.transmission = 1;
    expectLight(await colorOf(renderer, nodes), 0.5);
  });
});

test("blocks reflect and glow as meshes do, and are saved so", async () => {
  const kinds = [
    { metalness: 1, roughness: 0.4 },
    { emissive: [0.2, 0, 0.4] },
    { roughness: 0.5, emissive: "navy" },
    {},
  ];
  const lights = () => [sun(leaning(0.5), { intensity: 0.4 }), ambient(0.2)];
  const world = new VoxelWorld({ ambientOcclusion: false });
  for (const [x, kind] of kinds.entries()) world.setBlock(x, 0, 0, world.defineBlock({ color: "gold", ...kind }));
  const loaded = configured(VoxelWorld.load(world.save()), { position: [-1, -0.25, 0], scale: [0.5, 0.5, 0.5] });
  const picture = await drawPatch(renderer, [loaded, ...lights()], { size: 16 });
  for (const [x, kind] of kinds.entries()) {
    const mesh = patch({ color: "gold", shading: kind.roughness ? "pbr" : "lambert", ...kind });
    expectClose(pixelAt(picture, 4 * x + 2, 8), await colorOf(renderer, [mesh, ...lights()]), 1);
  }
});

test.each([
  ["ior", 0.5, "out-of-range"],
  ["transmission", 2, "out-of-range"],
  ["attenuationDistance", 0, "out-of-range"],
  ["iridescenceThicknessRange", 300, "invalid-argument"],
  ["clearcoatMap", "coat.png", "invalid-argument"],
])("%s refuses %j", (name, value, code) => {
  expectRefusal(() => new Material({ [name]: value }), code, name);
});
