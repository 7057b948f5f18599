// Texture filters, wrap modes, mipmaps and the alpha test, against the oracle.
import fc from "fast-check";
import { Geometry, Mesh, PerspectiveCamera, planeGeometry, Scene, Texture } from "rastile";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { Random, times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  inPixels,
  noiseTexture,
  pixelCamera,
  randomLights,
  rectangleCorners,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile();

const FILTERS = ["nearest", "bilinear", "trilinear"];
const WRAPS = ["repeat", "clamp", "mirror"];
const SMALL_SIDES = fc.constantFrom(1, 2, 3, 4, 5, 7, 8, 13);
const LARGE_SIDES = fc.constantFrom(1, 37, 64, 100, 128, 255);

function texturedSoup(random, materialOptions, soupOptions) {
  return new Mesh(soup(random, { count: 4, size: 2, attributes: ["uvs"], ...soupOptions }), unlit(materialOptions));
}

/** Blotches of every size, so that each mip level differs from its neighbours. */
function blotchyTexture(random, { width, height, ...sampling }) {
  const octaves = times(7, () => random.numbers(3 * 61, -18, 18));
  const texel = (x, y) =>
    times(3, (channel) =>
      octaves.reduce(
        (sum, noise, octave) => sum + noise[(((x >> octave) + 23 * (y >> octave)) % 61) * 3 + channel],
        128,
      ),
    );
  const data = times(width * height, (index) => [...texel(index % width, Math.floor(index / width)), 255]).flat();
  return new Texture({ width, height, data, ...sampling });
}

describe.each(FILTERS)("the %s filter", (filter) => {
  test.each(WRAPS)("magnified, with wrap %s", (wrap) =>
    holdToOracle(
      renderer,
      { width: SMALL_SIDES, height: SMALL_SIDES },
      ({ width, height }, random) =>
        staged(random, [texturedSoup(random, { map: noiseTexture(random, { width, height, filter, wrap }) })]),
      { runs: 8 },
    ),
  );

  test("minified, at any size and with a wrap for each axis", () =>
    holdToOracle(
      renderer,
      { width: LARGE_SIDES, height: LARGE_SIDES, uvReach: fc.constantFrom(0.5, 2, 6) },
      ({ width, height, uvReach }, random) => {
        const map = blotchyTexture(random, { width, height, filter, wrap: times(2, () => random.pick(WRAPS)) });
        return staged(random, [texturedSoup(random, { map }, { uvReach })]);
      },
      { maxUnsure: 0.25 },
    ));

  test("on a floor that runs from behind the camera into the distance, through every mip level", () =>
    holdToOracle(
      renderer,
      { mipmaps: fc.constantFrom(true, true, false) },
      ({ mipmaps }, random) => {
        const map = blotchyTexture(random, { width: 32, height: 32, filter, mipmaps });
        const geometry = planeGeometry({ width: 60, depth: 60, widthSegments: 3, depthSegments: 3 });
        geometry.update({ uvs: geometry.uvs.map((value) => value * 12) });
        const camera = configured(new PerspectiveCamera({ fov: 70 }), { position: [0, 1.5, 0] });
        camera.rotation.set(-0.5, random.between(-3, 3), random.between(-0.5, 0.5), "YXZ");
        return { scene: new Scene().add(new Mesh(geometry, unlit({ map }))), camera };
      },
      { runs: 6, maxUnsure: 0.25 },
    ));

  test("drawn one texel to a pixel, gives the texels back, with row 0 at v = 0", async () => {
    const size = { width: 128, height: 64 };
    const map = noiseTexture(new Random(1), { ...size, contrast: 230, filter });
    const corners = rectangleCorners(0, 0, size.width, size.height);
    const uvs = corners.flatMap(([x, y]) => [x / size.width, y / size.height]);
    const scene = new Scene().add(new Mesh(new Geometry({ positions: inPixels(corners), uvs }), unlit({ map })));
    const { data } = await renderer.capture(scene, pixelCamera(size), size);
    expect(data.findIndex((byte, index) => byte !== map.data[index])).toBe(-1);
  });
});

describe("a map", () => {
  const SAMPLING = { filter: fc.constantFrom(...FILTERS), wrap: fc.constantFrom(...WRAPS) };

  test("of linear data is not decoded", () =>
    holdToOracle(renderer, SAMPLING, ({ filter, wrap }, random) =>
      staged(random, [texturedSoup(random, { map: noiseTexture(random, { filter, wrap, colorSpace: "linear" }) })]),
    ));

  test("is multiplied by colours, lit and fogged, beside other maps", () =>
    holdToOracle(renderer, SAMPLING, ({ filter, wrap }, random) => {
      const mesh = (shading) => {
        const options = { shading, map: noiseTexture(random, { filter, wrap }), color: random.color() | 0x808080 };
        return texturedSoup(random, options, { count: 2, attributes: ["uvs", "normals", "rgb"] });
      };
      const meshes = ["unlit", "flat", "lambert"].map(mesh);
      return staged(random, [...meshes, ...randomLights(random)], { fog: { color: random.color(), density: 0.15 } });
    }));

  test("is sampled at (0, 0) on geometry without uvs", () =>
    holdToOracle(renderer, SAMPLING, ({ filter, wrap }, random) =>
      staged(random, [texturedSoup(random, { map: noiseTexture(random, { filter, wrap }) }, { attributes: [] })]),
    ));

  test("wraps a hundred repeats away from the origin", () =>
    holdToOracle(renderer, { ...SAMPLING, shift: fc.constantFrom(-101, 100) }, ({ filter, wrap, shift }, random) => {
      const mesh = texturedSoup(random, { map: noiseTexture(random, { width: 5, height: 4, filter, wrap }) });
      mesh.geometry.update({ uvs: mesh.geometry.uvs.map((value) => value + shift) });
      return staged(random, [mesh]);
    }));
});

describe("the alpha test", () => {
  const cutout = (random, options) => {
    const map = noiseTexture(random, { width: 4, height: 5, contrast: 200, hasAlpha: true, filter: options.filter });
    return texturedSoup(random, { map, alphaTest: 0.4, blending: options.blending }, { uvReach: 0.7 });
  };

  test.each(["opaque", "alpha"])("cuts holes, in depth too, by the map's alpha with %s blending", (blending) =>
    holdToOracle(renderer, { filter: fc.constantFrom(...FILTERS) }, ({ filter }, random) => {
      const solid = new Mesh(soup(random, { count: 3 }), unlit({ color: random.color() }));
      return staged(random, random.shuffled([solid, ...times(2, () => cutout(random, { filter, blending }))]));
    }),
  );

  test("takes in the alpha of vertices and the opacity", () =>
    holdToOracle(renderer, { opacity: fc.constantFrom(1, 0.7) }, ({ opacity }, random) => {
      const geometry = soup(random, { count: 10, attributes: ["rgba"] });
      return staged(random, [new Mesh(geometry, unlit({ alphaTest: 0.4, opacity }))]);
    }));

  test("keeps an alpha that equals the threshold", async () => {
    const size = { width: 4, height: 4 };
    const map = new Texture({ width: 1, height: 1, data: [255, 255, 255, 255] });
    const corners = rectangleCorners(0, 0, 4, 4);
    const geometry = new Geometry({ positions: inPixels(corners), uvs: corners.flatMap(([x, y]) => [x / 7, y / 3]) });
    const scene = new Scene().add(new Mesh(geometry, unlit({ map, alphaTest: 1 })));
    const { data } = await renderer.capture(scene, pixelCamera(size), size);
    expect(Math.min(...data)).toBe(255);
  });
});
