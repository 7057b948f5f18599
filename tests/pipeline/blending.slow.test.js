// Blending and its order, against the oracle.

import fc from "fast-check";
import { Material, Mesh, sphereGeometry } from "rastile";
import { describe, expect, test } from "vitest";
import { holdToOracle } from "../oracle/agreement.js";
import { ColoredInstances } from "../oracle/read-scene.js";
import { expectDetail, expectSameBytes } from "../support/pictures.js";
import { Random, times } from "../support/random.js";
import { rendererForFile, rendererForTest } from "../support/renderers.js";
import {
  configured,
  noiseTexture,
  randomLights,
  randomTransform,
  scatter,
  soup,
  staged,
  unlit,
} from "../support/scenes.js";

const renderer = await rendererForFile();

const VIEWS = { projection: fc.constantFrom("perspective", "orthographic") };

function pane(random, materialOptions, attributes = []) {
  const material = unlit({ color: random.color(), opacity: random.between(0.1, 0.9), ...materialOptions });
  return configured(new Mesh(soup(random, { count: 2, reach: 0.6, attributes }), material), randomTransform(random));
}

const solid = (random) => pane(random, { opacity: 1 });

describe.each([
  ["an opaque", 0x306090],
  ["a transparent", null],
  ["a translucent", "rgba(200, 100, 50, 0.4)"],
])("over %s background", (_, background) => {
  test.each([["alpha"], ["additive"], ["alpha", "additive"]].map((modes) => ({ modes })))(
    "$modes blending",
    ({ modes }) => {
      const build = ({ projection }, random) => {
        const panes = times(6, () => pane(random, { blending: random.pick(modes) }));
        return staged(random, random.shuffled([...panes, solid(random)]), { projection, background });
      };
      return holdToOracle(renderer, VIEWS, build, { runs: 8 });
    },
  );

  test("opaque blending ignores the alpha of maps and vertices", () => {
    const build = (_, random) => {
      const map = noiseTexture(random, { hasAlpha: true });
      return staged(
        random,
        times(2, () => pane(random, { opacity: 1, map }, ["uvs", "rgba"])),
        { background },
      );
    };
    return holdToOracle(renderer, {}, build, { runs: 4 });
  });
});

describe("alpha", () => {
  test("is the product of opacity, map and vertices", () =>
    holdToOracle(renderer, { opacity: fc.constantFrom(1, 0.8) }, ({ opacity }, random) => {
      const map = noiseTexture(random, { width: 4, height: 4, hasAlpha: true });
      return staged(
        random,
        times(4, () => pane(random, { blending: "alpha", opacity, map }, ["uvs", "rgba"])),
      );
    }));

  test("of 0 changes nothing, and of 1 hides all", () =>
    holdToOracle(
      renderer,
      { background: fc.constantFrom(0xffffff, null) },
      ({ background }, random) => {
        const panes = [0, 1, 0, 1].map((opacity) => pane(random, { blending: "alpha", opacity }));
        return staged(random, panes, { background });
      },
      { tolerance: 0 },
    ));
});

test.each(["none", "msaa"])(
  "layers of one colour blend and pick as any others do, with antialias %s",
  async (antialias) => {
    const own = await rendererForTest({ width: 150, height: 100, antialias });
    for (const seed of [1, 2, 3]) {
      const random = new Random(seed);
      const looks = times(12, () => ({
        blending: random.pick(["alpha", "additive"]),
        depthTest: random.pick([true, true, false]),
      }));
      const panes = [solid(random), ...looks.map((look) => pane(random, look)), pane(random, { opacity: 0.03 })];
      const { scene, camera } = staged(random, panes, { background: 0x306090 });
      const draw = async () => {
        await own.render(scene, camera);
        return [own.readPixels(), times(600, (index) => own.pick(5 * (index % 30), 5 * Math.floor(index / 30)))];
      };
      const [packed, picked] = await draw();
      // Fog that starts beyond everything changes no pixel, but needs the general stages.
      scene.fog = { color: 0xff0000, near: 1e5, far: 2e5 };
      const [general, generalPicked] = await draw();
      expectDetail(packed);
      expectSameBytes(packed, general);
      const brief = (hit) => hit && [panes.indexOf(hit.object), hit.triangle, ...hit.point.toArray()];
      expect(picked.map(brief)).toEqual(generalPicked.map(brief));
    }
  },
);

describe("order", () => {
  test("the triangles of lit, double-sided spheres and of instances are sorted among each other", () =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const glass = new Material({ opacity: 0.5, side: "double" });
      const geometry = sphereGeometry({ widthSegments: 8, heightSegments: 6 });
      const instances = scatter(new ColoredInstances(geometry, glass, 3), random, { size: 0.8 });
      return staged(random, [instances, pane(random), ...randomLights(random)], { projection });
    }));

  test('with sort "submitted", objects go by their origins and triangles as they come', () =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const panes = times(7, (index) => pane(random, { sort: index < 5 ? "submitted" : "triangle" }, ["rgb"]));
      return staged(random, panes, { projection });
    }));

  test("renderOrder comes before depth, but after being opaque", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const nodes = [...times(6, () => pane(random)), solid(random), solid(random)];
      return staged(
        random,
        nodes.map((node) => configured(node, { renderOrder: random.pick([-1e6, -1, 0, 2, 1e6]) })),
      );
    }));

  test("blended draws may write depth, or skip its test", () =>
    holdToOracle(renderer, {}, (_, random) => {
      const panes = times(6, () => pane(random, { depthTest: random.chance(), depthWrite: random.chance() }));
      return staged(random, [...panes, solid(random)]);
    }));

  test("a triangle cut by the near plane is sorted by the centroid of the whole", () =>
    holdToOracle(renderer, VIEWS, ({ projection }, random) => {
      const { scene, camera } = staged(
        random,
        times(10, () => pane(random)),
        { projection },
      );
      return { scene, camera: configured(camera, { near: 3.7 }) };
    }));
});
