// What the Paint demo makes of a model, and what it saves.
import {
  boxGeometry,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  raycast,
  Skin,
  Vec3,
  VoxelWorld,
} from "rastile";
import { loadModel } from "rastile/loaders";
import { expect, test } from "vitest";
import { paintingWarnings, toPaintable } from "../../examples/paint/paintable.ts";
import { Painter } from "../../examples/paint/painter.ts";
import { writePly } from "../../examples/paint/ply.ts";
import { standOnFloor } from "../../examples/paint/scene.ts";

const RED = [1, 0, 0];
const open = (model) => standOnFloor(toPaintable(model, { keepsColors: true }));
const corners = ({ min, max }) => [...min, ...max];
const cube = (side, options) => new Mesh(boxGeometry({ width: side, height: side, depth: side, ...options }));

async function saved(meshes) {
  const model = await loadModel(writePly(meshes.children));
  const { colors, vertexCount } = model.children[0].geometry;
  const colorAt = (vertex) => `${colors.subarray(3 * vertex, 3 * vertex + 3)}`;
  const reds = Array.from({ length: vertexCount }, (_, vertex) => colorAt(vertex)).filter(
    (color) => color === `${RED}`,
  );
  return { corners: corners(model.getBounds()), triangles: vertexCount / 3, redTriangles: reds.length / 3 };
}

test.each([
  [20, [10, 10, 10]],
  [0.25, [4_000_000.125, 0, -7_000_000.25]],
])(
  "a cube of %d at %j is shown at the still life's size, and saved in its own place and units",
  async (side, position) => {
    const model = Object.assign(cube(side), { position });
    const meshes = open(model);
    expect(meshes.getBounds().size.y).toBeCloseTo(2.4, 5);
    expect((await saved(meshes)).corners).toEqual(corners(model.getBounds()));
  },
);

test("the brush covers the same triangles whatever the model's units, and saving clears the strokes to save", async () => {
  const counts = [];
  for (const side of [2.4, 2000]) {
    const painter = new Painter(open(cube(side, { widthSegments: 8, heightSegments: 8 })));
    const eye = new Vec3(0.03, 1.21, 6);
    painter.dab(raycast(painter.models, eye, [0, 0, -1]), eye, 0.5, RED);
    counts.push((await saved(painter.models)).redTriangles);
    const states = [() => {}, () => painter.markSaved(), () => painter.undo(), () => painter.redo()].map((step) => {
      step();
      return painter.hasUnsavedStrokes;
    });
    expect(states).toEqual([true, false, true, false]);
  }
  expect(counts[0]).toBeGreaterThan(20);
  expect(counts[1]).toBe(counts[0]);
});

test("voxels become the sides that meet air, in their colours and facing out, however far apart", async () => {
  const world = new VoxelWorld();
  world.fill([-20, 0, 0], [20, 2, 1], world.defineBlock({ color: 0x0000ff }));
  world.setBlock(5000, 5000, 5000, world.defineBlock({ color: 0xff0000 }));
  const meshes = toPaintable(world, { keepsColors: true });
  expect(await saved(meshes)).toEqual({
    corners: [-20, 0, 0, 5001, 5001, 5001],
    triangles: 2 * 2 * (40 * 2 + 40 + 2) + 12,
    redTriangles: 12,
  });
  meshes.children[0].material.side = "front";
  for (const direction of [Vec3.X, Vec3.Y, Vec3.Z].flatMap((axis) => [axis, axis.clone().scale(-1)])) {
    const hit = raycast(meshes, new Vec3(5000.4, 5000.5, 5000.7).addScaled(direction, -3), direction);
    expect(hit.distance).toBeLessThan(3);
  }
});

test("materials' colours and skins' poses are kept, hidden meshes are not, and lines cost a warning", async () => {
  const joint = Object.assign(new Group(), { position: [0, 7, 0] });
  const [joints, weights] = [Array(12).fill(0), [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0]];
  const geometry = new Geometry({ positions: [0, 0, 0, 1, 0, 0, 0, 1, 0], joints, weights });
  const mesh = Object.assign(new Mesh(geometry, new Material({ color: 0xff0000 })), {
    skin: new Skin({ joints: [joint] }),
  });
  const hidden = Object.assign(new Group(), { visible: false }).add(cube(1));
  const model = new Group().add(joint, mesh, hidden, new Lines(new Geometry({ positions: [0, 0, 0, 1, 1, 1] })));
  expect(await saved(open(model))).toEqual({ corners: [0, 7, 0, 1, 8, 0], triangles: 1, redTriangles: 1 });
  expect(paintingWarnings(model)).toEqual(["Lines and points are left out."]);
});

test("each instance keeps its colour, times its material's", async () => {
  const model = new InstancedMesh(boxGeometry(), new Material({ color: 0xffff00 }), 3).setColorAt(1, 0xff00ff);
  expect(await saved(open(model))).toMatchObject({ triangles: 36, redTriangles: 12 });
  expect(paintingWarnings(model)).toEqual([]);
});

test("transparency, and morph targets that have a weight, cost a warning", () => {
  const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const mesh = new Mesh(new Geometry({ positions, morphTargets: [{ positions }] }), new Material());
  expect(paintingWarnings(mesh)).toEqual([]);
  mesh.material.blending = "alpha";
  mesh.morphWeights = [0.5];
  expect(paintingWarnings(mesh)).toEqual([expect.stringMatching(/^Transparency/), expect.stringMatching(/^Morph/)]);
});
