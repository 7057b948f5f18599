// The benchmark page's logic, without a page.
import { DirectionalLight, worldToScreen } from "rastile";
import { describe, expect, test } from "vitest";
import { FRAME_BUDGET_MS, findLoadLimit } from "../../examples/benchmark/auto-run.ts";
import { fileScene } from "../../examples/benchmark/file-scene.ts";
import { Rig } from "../../examples/benchmark/rig.ts";
import { toCsv } from "../../examples/benchmark/save.ts";
import spheres from "../../examples/benchmark/scenes/1-spheres.ts";
import { sweepThreads } from "../../examples/benchmark/sweep.ts";

describe("the search for the highest load", () => {
  const holdingUpTo = (limit) => async (load) => ({ medianMs: FRAME_BUDGET_MS * (load / (limit + 0.5)) });

  test.each([1, 2, 7, 100, 4321])("comes within a tenth of a limit of %i", async (limit) => {
    const { held, missed } = await findLoadLimit(10_000, holdingUpTo(limit));
    expect(held.load).toBeLessThanOrEqual(limit);
    expect(held.load).toBeGreaterThanOrEqual(limit / 1.1);
    expect(missed.load).toBeGreaterThan(limit);
  });

  test("ends when nothing holds, and when everything does", async () => {
    expect(await findLoadLimit(50, holdingUpTo(0))).toEqual({ missed: expect.objectContaining({ load: 1 }) });
    expect(await findLoadLimit(50, holdingUpTo(99))).toEqual({ held: expect.objectContaining({ load: 50 }) });
  });
});

test("a sweep relates each time to the caller's alone", async () => {
  const points = [];
  for await (const point of sweepThreads(4, async (workers) => ({ medianMs: 12 / (1 + workers / 2) })))
    points.push(point);
  expect(points).toHaveLength(12);
  expect(points).toContainEqual({ raster: "main", threads: 3, workers: 2, medianMs: 6, speedUp: 2, efficiency: 2 / 3 });
  expect(points).toContainEqual({
    raster: "workers",
    threads: 4,
    workers: 4,
    medianMs: 4,
    speedUp: 3,
    efficiency: 0.75,
  });
});

test("a file's name stays text in CSV", () => {
  const rows = [{ scene: '=1+1,"a"\n.obj', ms: -1.5, missed: null }];
  expect(toCsv(rows)).toBe(`scene,ms,missed\r\n"'=1+1,""a""\n.obj",-1.5,\r\n`);
});

test("the copies of a file bring none of its lights, and keep what hangs under one", async () => {
  const vertices = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
  const gltf = {
    asset: { version: "2.0" },
    extensionsUsed: ["KHR_lights_punctual"],
    extensions: { KHR_lights_punctual: { lights: [{ type: "directional" }] } },
    scenes: [{ nodes: [0] }],
    nodes: [{ extensions: { KHR_lights_punctual: { light: 0 } }, children: [1] }, { mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ byteLength: 36, uri: `data:application/octet-stream;base64,${vertices.toString("base64")}` }],
  };
  const workload = await fileScene(
    [new File([JSON.stringify(gltf)], "lit.gltf")],
    new AbortController().signal,
  ).build();
  workload.setLoad(3);
  const nodes = [];
  workload.root.children[1].traverse((node) => nodes.push(node));
  expect(nodes.filter((node) => node instanceof DirectionalLight)).toEqual([]);
  expect(nodes.filter((node) => node.geometry)).toHaveLength(3);
});

test.each([
  [1920, 700],
  [720, 500],
  [460, 600],
  [200, 800],
])("every copy is in view at %ix%i", async (width, height) => {
  const rig = new Rig();
  await rig.show(spheres);
  for (const load of [1, 2, 3, 7, 72, 300]) {
    rig.load = load;
    rig.fit({ width, height });
    const rims = rig.workload.root.children[1].children.flatMap(({ position, scale }) =>
      // biome-ignore format: left, right, bottom, top
      [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0]].map((side) => position.clone().addScaled(side, scale.x)),
    );
    const points = rims.map((point) => worldToScreen(rig.camera, point, { width, height }));
    expect(
      points.filter(({ x, y }) => x < 0 || x > width || y < 0 || y > height),
      `load ${load}`,
    ).toEqual([]);
  }
});
