// Colours, lights and fog, against the oracle.
import fc from "fast-check";
import { DirectionalLight, Group, Material, Mesh, PointLight, Scene, sphereGeometry } from "rastile";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { ColoredInstances } from "../oracle/read-scene.js";
import { pixelAt } from "../support/pictures.js";
import { times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import {
  configured,
  pixelCamera,
  randomLights,
  randomTransform,
  rectangle,
  scatter,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile();

const VIEWS = { projection: fc.constantFrom("perspective", "orthographic") };

function ball(random, materialOptions, segments = 12) {
  const geometry = sphereGeometry({ widthSegments: segments, heightSegments: segments });
  return configured(new Mesh(geometry, new Material(materialOptions)), randomTransform(random));
}

describe("colour", () => {
  test("every byte of an unlit colour, or of a white light on it, comes out as it went in", async () => {
    const size = { width: 256, height: 2 };
    const swatch = (byte, row, shading) => rectangle([byte, row, 1, 1], { color: byte * 0x010101, shading });
    const scene = new Scene().add(new DirectionalLight({ direction: [0, 0, 1] }));
    scene.add(...times(256, (byte) => [swatch(byte, 0, "unlit"), swatch(byte, 1, "lambert")]).flat());
    const picture = await renderer.capture(scene, pixelCamera(size), size);
    for (const row of [0, 1]) {
      expect(times(256, (byte) => pixelAt(picture, byte, row))).toEqual(times(256, (byte) => [byte, byte, byte, 255]));
    }
  });

  test.each(["rgb", "rgba"])("%s vertex colours are interpolated in perspective", (colors) =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) =>
      staged(random, [new Mesh(soup(random, { count: 10, size: 2, attributes: [colors] }), unlit())], { projection }),
    ),
  );

  test("material, vertex, instance and tint colours multiply, and emissive is added", () =>
    holdToOracle(renderer, { shading: fc.constantFrom("unlit", "lambert") }, ({ shading }, random) => {
      const [color, tint, emissive] = [random.color() | 0x808080, random.color() | 0x808080, random.color() & 0x3f3f3f];
      const geometry = soup(random, { count: 3, attributes: ["rgb"] });
      const instances = new ColoredInstances(geometry, unlit({ color, emissive, shading }), 5);
      return staged(random, [configured(scatter(instances, random), { tint }), ...randomLights(random)]);
    }));

  test("nodes that share a material keep their own tints", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const [geometry, material] = [soup(random, { count: 2 }), unlit()];
      const copy = () => configured(new Mesh(geometry, material), randomTransform(random), { tint: random.color() });
      return staged(random, times(8, copy));
    }));
});

describe("light", () => {
  test.each(["unlit", "flat", "lambert"])("%s shading of unevenly scaled spheres", (shading) =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const balls = times(2, () => ball(random, { shading, color: random.color() }));
      return staged(random, [...balls, ...randomLights(random)], { projection });
    }),
  );

  test.each(["flat", "lambert"])("%s shading of triangles of a pixel or less", (shading) => {
    const build = (_, random) => staged(random, [ball(random, { shading }, 48), ...randomLights(random)]);
    return holdToOracle(renderer, {}, build, { runs: 4, maxUnsure: 0.25 });
  });

  test.each([{ attributes: [] }, { attributes: ["normals"] }])(
    "both sides of triangles with $attributes",
    ({ attributes }) =>
      holdToOracle(renderer, VIEWS, ({ projection }, random) => {
        const mesh = new Mesh(soup(random, { count: 10, attributes }), new Material({ side: "double" }));
        configured(mesh, randomTransform(random, { mayMirror: true }));
        return staged(random, [mesh, ...randomLights(random)], { projection });
      }),
  );

  test.each(["linear", "inverse-square"])("point lights with %s falloff", (falloff) =>
    holdToOracle(renderer, { ...VIEWS, point: fc.integer({ min: 1, max: 6 }) }, ({ projection, point }, random) => {
      const walls = new Mesh(soup(random, { count: 4, size: 3 }), new Material({ side: "double" }));
      const lights = randomLights(random, { directional: 0, point, falloff });
      return staged(random, [walls, ball(random, {}), ...lights], { projection });
    }),
  );

  test("dozens of lights, each of short range", () => {
    const build = (_, random) => {
      const lamp = () =>
        configured(new PointLight({ color: random.color(), range: 1.2 }), { position: random.vector(1.5) });
      const walls = new Mesh(soup(random, { count: 4, size: 3 }), new Material({ side: "double" }));
      return staged(random, [walls, ...times(40, lamp)]);
    };
    return holdToOracle(renderer, {}, build, { runs: 3 });
  });

  test("lights move and turn with their parents, and ambient lights add up", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const rig = () =>
        configured(new Group(), randomTransform(random)).add(...randomLights(random, { directional: 1 }));
      return staged(random, [ball(random, { color: 0xb0b0b0 }), rig(), rig()]);
    }));

  test("without lights only emissive shows, and too much light saturates", () =>
    holdToOracle(renderer, { count: fc.constantFrom(0, 1, 12) }, ({ count }, random) => {
      const suns = times(count, () => new DirectionalLight({ direction: random.vector(), intensity: 5 }));
      return staged(random, [ball(random, { color: random.color(), emissive: random.color() }), ...suns]);
    }));
});

describe("fog", () => {
  const FOGS = {
    linear: (random) => ({ color: random.color(), near: random.between(0, 3.5), far: random.between(4, 7) }),
    exponential: (random) => ({ color: random.color(), density: random.between(0.05, 0.6) }),
  };

  test.each(Object.keys(FOGS))("%s fog covers opaque and blended surfaces, but for those that opt out", (kind) =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const meshes = [{}, { shading: "lambert" }, { opacity: 0.6 }, { fog: false }].map(
        (options) => new Mesh(soup(random, { count: 3, size: 2 }), unlit({ color: random.color(), ...options })),
      );
      return staged(random, [...meshes, ...randomLights(random)], { projection, fog: FOGS[kind](random) });
    }),
  );
});
