import {
  AmbientLight,
  CellGrid,
  Glow,
  Group,
  Headlight,
  Material,
  MeshBuilder,
  PerspectiveCamera,
  Pose,
  Scene,
  Texture,
  Vec3,
} from "rastile";
import { expect, test } from "vitest";
import { expectRefusal } from "../support/expectations.js";
import { countColors, expectSameBytes, pixelAt } from "../support/pictures.js";
import { forAll } from "../support/property.js";
import { times } from "../support/random.js";
import { rendererForFile } from "../support/renderers.js";
import { twoRooms } from "./mines.js";

const renderer = await rendererForFile({ width: 33, height: 33, workers: 0 });

const middleOf = (picture) => pixelAt(picture, 16, 16).slice(0, 3);

function look(scene, position, forward, camera = new PerspectiveCamera({ fov: 90 })) {
  new Pose({ position, forward }).applyTo(camera);
  return renderer.capture(scene, camera);
}

function oneCell(style) {
  const grid = new CellGrid({ size: [3, 3, 3], cellSize: 2 }).carve([1, 1, 1], [2, 2, 2], style);
  return new Scene().add(grid, new AmbientLight());
}

const SIDEWAYS = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
];

test("floors are brighter than walls and ceilings darker, all in the cell's tint", async () => {
  const scene = oneCell({ tint: 0xff8000 });
  const colorAlong = async (forward) => middleOf(await look(scene, [3, 3, 3], forward));
  const [floor, ceiling] = [await colorAlong([0, -1, 0]), await colorAlong([0, 1, 0])];
  expect(floor).toEqual([255, 128, 0]);
  for (const forward of SIDEWAYS) {
    const [red] = await colorAlong(forward);
    expect(red).toBeLessThan(floor[0] - 10);
    expect(red).toBeGreaterThan(ceiling[0] + 10);
  }
});

test("each wall shows its whole texture upright and unmirrored, unless the rock has its own material", async () => {
  const data = [255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255];
  const scene = oneCell({
    material: new Material({ map: new Texture({ width: 2, height: 2, data, filter: "nearest" }) }),
  });
  const hueAt = (picture, x, y) => pixelAt(picture, x, y).slice(0, 3).map(Math.sign).join("");
  for (const forward of SIDEWAYS) {
    const picture = await look(scene, [3, 3, 3], forward);
    expect([hueAt(picture, 4, 28), hueAt(picture, 28, 28), hueAt(picture, 4, 4)]).toEqual(["100", "010", "001"]);
  }
  scene.children[0].solidify([2, 1, 1], { material: new Material({ color: "cyan" }) });
  expect(hueAt(await look(scene, [3, 3, 3], [1, 0, 0]), 4, 28)).toBe("011");
});

test("a headlight follows a camera that is not in the scene, and fades linearly to its range", async () => {
  const camera = new PerspectiveCamera();
  const grid = new CellGrid({ size: [1, 20, 1] }).carve([0, 0, 0], [1, 20, 1]);
  const scene = Object.assign(new Scene().add(grid, new Headlight(camera, { range: 10 })), { colorSpace: "linear" });
  for (const height of [1, 4, 8, 12]) {
    const [red] = middleOf(await look(scene, [0.5, height, 0.5], [0, -1, 0], camera));
    expect(Math.abs(red - 255 * Math.max(1 - height / 10, 0))).toBeLessThanOrEqual(1);
  }
  const copy = new Group().add(camera, scene.children[1]).clone();
  expect(copy.children[1].carrier).toBe(copy.children[0]);
});

test("a glow faces the camera, adds its colour, and hides behind a door", async () => {
  const grid = twoRooms();
  const scene = new Scene().add(grid, new AmbientLight({ intensity: 0.1 }));
  const views = [
    [
      [2.5, 2.5, 2.5],
      [1, 0, 0],
    ],
    [
      [11.5, 2.5, 4.5],
      [0, 0, -1],
    ],
  ];
  const plain = [await look(scene, ...views[0]), await look(scene, ...views[1])];
  scene.add(Object.assign(new Glow({ color: "lime", size: 1.9 }), { position: [11.5, 2.5, 2.5] }));
  expectSameBytes(await look(scene, ...views[0]), plain[0]);
  const [[red, , blue], glowing] = [middleOf(plain[1]), await look(scene, ...views[1])];
  expect(middleOf(glowing)).toEqual([red, 255, blue]);
  expect(pixelAt(glowing, 9, 9)).toEqual(pixelAt(plain[1], 9, 9));
  grid.unseal("gate");
  expect(middleOf(await look(scene, ...views[0]))[1]).toBeGreaterThan(150);
});

/** The volume that a mesh's triangles enclose. It comes out too small if any of them faces inward. */
function volumeOf({ geometry: { positions, indices } }, apex = [7, -9, 11]) {
  const cornerAt = (place) =>
    new Vec3().copy(positions.subarray(3 * indices[place], 3 * indices[place] + 3)).subtract(apex);
  const volumes = times(indices.length / 3, (at) =>
    cornerAt(3 * at).dot(cornerAt(3 * at + 1).cross(cornerAt(3 * at + 2))),
  );
  return volumes.reduce((sum, volume) => sum + volume) / 6;
}

test("boxes and bipyramids face outward, wherever they are", () => {
  expect(volumeOf(new MeshBuilder().box([5, 0, 0], [1, 2, 3]).box([-5, 0, 0], [1, 1, 1]).build())).toBeCloseTo(7, 5);
  expect(volumeOf(new MeshBuilder().bipyramid([0, 4, 0], [2, 6, 2]).build())).toBeCloseTo(4, 5);
  const hexagonal = new MeshBuilder().bipyramid([0, 0, 0], [2, 2, 2], { sides: 6 }).build();
  expect(volumeOf(hexagonal)).toBeCloseTo(Math.sqrt(3), 5);
});

test("loose faces are wound outward in whatever order they come, even round a hollow", () =>
  forAll(
    {},
    (_, random) => {
      // A U of seven unit squares, one unit thick. The insides of its arms face its own middle.
      const outline = [
        [0, 0],
        [3, 0],
        [3, 3],
        [2, 3],
        [2, 1],
        [1, 1],
        [1, 3],
        [0, 3],
      ];
      const builder = new MeshBuilder();
      const [back, front] = [0, 1].map((z) => outline.map(([x, y]) => builder.vertex([x, y, z])));
      const caps = [
        [0, 1, 4, 5],
        [1, 2, 3, 4],
        [0, 5, 6, 7],
      ];
      const faces = [
        ...times(8, (at) => [back[at], back[(at + 1) % 8], front[(at + 1) % 8], front[at]]),
        ...[back, front].flatMap((ring) => caps.map((cap) => cap.map((at) => ring[at]))),
      ];
      for (const face of random.shuffled(faces)) builder.quad(...(random.chance() ? face : face.reverse()));
      expect(volumeOf(builder.build())).toBeCloseTo(7, 5);
    },
    20,
  ));

test("faces have their own colours; emissive ones need no light, and double-sided ones show from behind", async () => {
  const mesh = new MeshBuilder()
    .box([0, 0, -4], [0.1, 0.1, 0.1], { color: "black" })
    .quad([-2, 0, 0], [-2, 1, 0], [-1, 1, 0], [-1, 0, 0], { color: 0x804020 })
    .triangle([1, 0, 0], [2, 0, 0], [1, 2, 0], { color: 0x20c0ff, emissive: true, doubleSided: true })
    .build();
  const light = new AmbientLight();
  const scene = new Scene().add(mesh, light);
  const colorsFrom = async (z) => Object.keys(countColors(await look(scene, [0, 0, z], [0, 0, -z]))).sort();
  const [black, brown, blue] = ["0,0,0,255", "128,64,32,255", "32,192,255,255"];
  expect(await colorsFrom(3)).toEqual([black, brown, blue]);
  expect(await colorsFrom(-3)).toEqual([black, blue]);
  mesh.tint = "red";
  expect(await colorsFrom(3)).toContain("128,0,0,255");
  light.intensity = 0;
  expect(await colorsFrom(3)).toEqual([black, blue]);
  mesh.flash = "red";
  expect(await colorsFrom(3)).toEqual([black, "255,0,0,255", "255,192,255,255"]);
});

test("the builder refuses bad corners, sizes and options", () => {
  const builder = new MeshBuilder();
  expectRefusal(() => builder.triangle(0, 1, 2), "out-of-range", "0 vertices");
  expectRefusal(() => builder.vertex([0, Number.NaN, 0]), "invalid-argument", "finite");
  expectRefusal(() => builder.box([0, 0, 0], [1, -1, 1]), "out-of-range", "size");
  expectRefusal(() => builder.bipyramid([0, 0, 0], [1, 1, 1], { sides: 2 }), "out-of-range", "sides");
  expectRefusal(() => builder.box([0, 0, 0], [1, 1, 1], { sides: 4 }), "unknown-option", "sides");
  expect(builder.build().geometry.vertexCount).toBe(0);
});
