// What the Paint demo makes of a model, and what it saves.
import {
  boxGeometry,
  Geometry,
  Group,
  InstancedMesh,
  Lines,
  Material,
  Mesh,
  planeGeometry,
  raycast,
  Skin,
  Texture,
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
  expect(paintingWarnings(model)).toEqual([expect.stringMatching(/ skeleton and lines and points\.$/)]);
});

test("each instance keeps its colour, times its material's", async () => {
  const model = new InstancedMesh(boxGeometry(), new Material({ color: 0xffff00 }), 3).setColorAt(1, 0xff00ff);
  expect(await saved(open(model))).toMatchObject({ triangles: 36, redTriangles: 12 });
  expect(paintingWarnings(model)).toEqual([]);
});

test("morph targets at rest, glass, other maps, clips and variants are all named before the work starts", () => {
  const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
  const normalMap = new Texture({ width: 1, height: 1, data: [128, 128, 255, 255] });
  const material = new Material({ shading: "pbr", transmission: 1, roughness: 0, emissive: 0x202020, normalMap });
  const mesh = new Mesh(new Geometry({ positions, morphTargets: [{ positions }] }), material);
  expect(paintingWarnings(Object.assign(mesh, { clips: [{}], variants: ["Blue"] }))).toEqual([
    expect.stringMatching(/ relief maps, glow, gloss, transparency, morph targets, animation and other variants\.$/),
  ]);
});

test.each([
  ["repeat", {}, [0, 0.25]],
  ["repeat", { offset: [1.5, 0] }, [0.5, 0.75]],
  ["mirror", { offset: [1, 0] }, [0.75, 1]],
  ["clamp", { offset: [-0.25, 0] }, [0, 0.5]],
  ["clamp", { matrix: [0.5, 0, 0, 1, 0, 0] }, [0, 0.5]],
])("a texture's colours are saved where they were, with wrap %s and %j", async (wrap, transform, redSpan) => {
  const data = Array.from({ length: 16 * 4 }, (_, at) => (at < 16 ? [255, 0, 0, 255] : [0, 0, 255, 255])[at % 4]);
  const map = new Texture({ width: 16, height: 1, data, wrap });
  const model = new Mesh(planeGeometry(), new Material({ map, uvTransforms: { map: transform }, vertexColors: false }));
  const { positions, colors } = (await loadModel(writePly(open(model).children))).children[0].geometry;
  const redXs = positions.filter((_, at) => at % 3 === 0 && colors[at] === 1).map((x) => x + 0.5);
  expect([Math.min(...redXs), Math.max(...redXs)]).toEqual(redSpan.map((x) => expect.closeTo(x, 0.8)));
  expect(paintingWarnings(model)).toEqual([expect.stringContaining("textures")]);
});
