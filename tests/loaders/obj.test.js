import fc from "fast-check";
import { Group, Lines, Mesh, PerspectiveCamera, Points, Vec3 } from "rastile";
import { describe, expect, test } from "vitest";
import { areasOf, cornersOf, drawablesOf, expectError, loadFiles, loadText, summaryOf, TRIANGLE } from "./helpers.js";

const meshOf = async (text) => drawablesOf(await loadText(text))[0];
const flat = (node, attribute) =>
  cornersOf(node, attribute).map((values) => values.map((value) => +value.toFixed(3)).join(" "));
/** Two triangles at a right angle, facing +Z and +Y, that share the edge from vertex 1 to 2. */
const FOLD = `${TRIANGLE}v 0 0 1\n`;

describe("indices", () => {
  test("negative ones count back from their own line", async () => {
    const block = (z) => `v 0 0 ${z}\nv 1 0 ${z}\nv 0 1 ${z}\nvt ${z} 0\nvn 0 0 ${z}\nf -3/-1/-1 -2/-1/-1 -1/-1/-1\n`;
    const mesh = await meshOf(block(1) + block(-2));
    expect(flat(mesh)).toEqual(["0 0 1", "1 0 1", "0 1 1", "0 0 -2", "1 0 -2", "0 1 -2"]);
    expect(flat(mesh, "uvs")).toEqual(["1 0", "1 0", "1 0", "-2 0", "-2 0", "-2 0"]);
    expect(flat(mesh, "normals").slice(2, 4)).toEqual(["0 0 1", "0 0 -1"]);
  });

  test("a face may come before its vertices", async () => {
    expect(flat(await meshOf(`f 3 1 2\n${TRIANGLE}`))).toEqual(["0 1 0", "0 0 0", "1 0 0"]);
  });

  test.each([
    ["f 0 1 2", /v index 0 .*count from 1/],
    ["f 1 2 4", /v index 4 is past the end, as the file has 3/],
    ["f 1 2 -4", /v index -4 .*only 3/],
    ["f 1 2 4294967297", /v index 4294967297 is past the end/],
    ["f 1/2 2/1 3/1", /vt index 2 is past the end/],
    ["l 1 9", /v index 9/],
    ["p 0", /v index 0/],
    ["f 1 2 3.5", /expected a corner.*"3.5"/],
    ["f 1 2 /3", /expected a corner/],
    ["f 1/1/1/1 2 3", /expected a corner/],
    ["V 1 2 3", /lower case/],
  ])("%s is an error with its line", async (statement, message) => {
    const text = `${TRIANGLE}vt 0 0\r\nvn 0 \\\n0 1\n\n${statement}\nf 1 2 3\n`;
    const error = await expectError(loadFiles({ "bad.obj": text }), "invalid-file", message);
    expect(error.message).toMatch(/bad\.obj, line 8: /);
  });

  test("corners that are alike share a vertex, and others do not", async () => {
    const { geometry } = await meshOf(`${FOLD}vt 0 0\nvt 1 1\nf 1/1 2/1 3/1\nf 1/1 4/1 2/2`);
    expect([...geometry.indices]).toEqual([0, 1, 2, 0, 3, 4]);
  });
});

describe("missing attributes", () => {
  test("faces without them get the face's normal and UV (0, 0)", async () => {
    const mesh = await meshOf(`${FOLD}vt 0.5 0.25\nvn 2 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1 4 2`);
    expect(flat(mesh, "normals")).toEqual(["1 0 0", "1 0 0", "1 0 0", "0 1 0", "0 1 0", "0 1 0"]);
    expect(flat(mesh, "uvs")).toEqual(["0.5 0.25", "0.5 0.25", "0.5 0.25", "0 0", "0 0", "0 0"]);
  });

  test.each(["f 1/1/1 2/2/2 3/3/3", "f 1/0/0 2/0/0 3/0/0", "f 1// 2/ 3//"])(
    "%s with no vt or vn is a plain face",
    async (face) => {
      expect(summaryOf(await loadText(TRIANGLE + face))).toEqual(summaryOf(await loadText(`${TRIANGLE}f 1 2 3`)));
    },
  );

  test("normals of zero or NaN give way to the face's, and such UVs to 0", async () => {
    const mesh = await meshOf(`${TRIANGLE}vt nan 1\nvn 0 0 0\nvn -1.#IND00 -nan(ind) 1\nvn 1 0 0\nf 1/1/1 2/1/2 3/1/3`);
    expect(flat(mesh, "normals")).toEqual(["0 0 1", "0 0 1", "1 0 0"]);
    expect(flat(mesh, "uvs")[0]).toBe("0 1");
  });

  test("an index of 0 for a UV or a normal means none", async () => {
    const mesh = await meshOf(`${TRIANGLE}vt 1 1\nvn 1 0 0\nf 1/0/0 2/1/1 3/1/1`);
    expect(flat(mesh, "normals")).toEqual(["0 0 1", "1 0 0", "1 0 0"]);
    expect(flat(mesh, "uvs")).toEqual(["0 0", "1 1", "1 1"]);
  });

  test("a smoothed face with no area has unit normals", async () => {
    const mesh = await meshOf(`${TRIANGLE}s 1\nf 1 1 2`);
    expect(cornersOf(mesh, "normals").map((normal) => Math.hypot(...normal))).toEqual([1, 1, 1]);
  });
});

describe("polygons", () => {
  test("triangles cover exactly a concave one, facing its way, in any plane and from any corner", () => {
    const radii = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 4, maxLength: 24 });
    const axis = fc.constantFrom([1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1], [1, 2, -3]);
    const property = fc.asyncProperty(radii, axis, fc.nat(30), async (lengths, direction, repeated) => {
      const normal = new Vec3(...direction).normalize();
      const right = new Vec3(0.3, 0.5, 0.9).cross(normal).normalize();
      const up = normal.clone().cross(right);
      const step = (2 * Math.PI) / lengths.length;
      const points = lengths.map((length, corner) =>
        right
          .clone()
          .scale(length * Math.cos(corner * step))
          .addScaled(up, length * Math.sin(corner * step)),
      );
      const face = points.flatMap((_, corner) => (corner === repeated ? [corner + 1, corner + 1] : corner + 1));
      const mesh = await meshOf(`${points.map(({ x, y, z }) => `v ${x} ${y} ${z}\n`).join("")}f ${face.join(" ")}`);
      const areas = areasOf(mesh).map((area) => area.dot(normal));
      const area = lengths.reduce(
        (sum, length, corner) => sum + (length * lengths.at(corner - 1) * Math.sin(step)) / 2,
        0,
      );
      expect(Math.min(...areas)).toBeGreaterThan(-1e-5);
      expect(areas.reduce((sum, each) => sum + each)).toBeCloseTo(area, 3);
    });
    return fc.assert(property, { seed: 2, numRuns: 300 });
  });

  test("a hole reached through a slit stays open", async () => {
    const points = ["0 0", "3 0", "3 3", "0 3", "1 1", "1 2", "2 2", "2 1"].map((point) => `v ${point} 0\n`).join("");
    const areas = areasOf(await meshOf(`${points}f 1 2 3 4 1 5 6 7 8 5`));
    expect(areas.reduce((sum, area) => sum + area.length(), 0)).toBe(8);
  });

  test("a face of two corners is left out, with one warning", async () => {
    const model = await loadText(`${TRIANGLE}f 1 2\nf 2 3\nf 1 2 3\n`);
    expect(flat(model.children[0])).toEqual(["0 0 0", "1 0 0", "0 1 0"]);
    expect(model.warnings).toEqual([expect.stringMatching(/line 4: faces with fewer than three corners/)]);
  });
});

describe("smoothing groups", () => {
  const normalsOf = async (first, second) =>
    drawablesOf(await loadText(`${FOLD}${first}\nf 1 2 3\n${second}\nf 1 4 2`)).flatMap((mesh) =>
      flat(mesh, "normals"),
    );
  const shared = "0 0.707 0.707";

  test.each(["", "s 1", "usemtl other", "g other"])("one group shares normals across %j", async (between) => {
    expect(await normalsOf("s 1", between)).toEqual([shared, shared, "0 0 1", shared, "0 1 0", shared]);
  });

  test.each(["s 2", "s off", "s 0"])("%s keeps the edge sharp", async (between) => {
    expect(await normalsOf("s 1", between)).toEqual(["0 0 1", "0 0 1", "0 0 1", "0 1 0", "0 1 0", "0 1 0"]);
  });

  test.each([
    ["all fronts first", [0, 1, 2, 3]],
    ["each beside its twin", [0, 2, 1, 3]],
    ["in no order", [2, 1, 3, 0]],
    ["only one with a twin", [0, 1, 2]],
  ])("faces stored in both windings keep a normal for each side: %s", async (_, order) => {
    const points = "v 0 0 0\nv 0 1 0\nv 1 0 -0.5\nv -1 0 -0.5\n";
    const faces = ["f 1 3 2", "f 1 2 4", "f 2 3 1", "f 4 2 1"];
    const mesh = await meshOf(`${points}s 1\n${order.map((face) => faces[face]).join("\n")}`);
    const normals = cornersOf(mesh, "normals");
    for (const [face, area] of areasOf(mesh).entries()) {
      for (const normal of normals.slice(3 * face, 3 * face + 3)) {
        expect(area.normalize().dot(normal)).toBeGreaterThan(0.59);
      }
    }
    if (order.length === 4) expect(Math.abs(normals[cornersOf(mesh).findIndex(([x]) => x === 0)][2])).toBe(1);
  });

  test("without one, the geometry has no normals, and so is shaded flat", async () => {
    expect((await meshOf(`${TRIANGLE}s off\nf 1 2 3`)).geometry.normals).toBeUndefined();
  });
});

describe("vertices", () => {
  test("colours become linear, and vertices without one are white", async () => {
    const mesh = await meshOf("v 0 0 0\nv 1 0 0 1 0.5 0\nv 0 1 0\nf 1 2 3");
    expect(flat(mesh, "colors")).toEqual(["1 1 1", "1 0.214 0", "1 1 1"]);
  });

  test("colours may be bytes", async () => {
    expect(flat(await meshOf("v 0 0 0 255 128 0\nv 0 0 1"), "colors")).toEqual(["1 0.216 0", "1 1 1"]);
  });

  test.each([
    ["a NaN among them", "v 0 0 0 1 0 0\nv 1 0 0 nan 0 -1.#IND\nv 0 1 0 0 0.502 1\n"],
    ["ZBrush's comments", `${TRIANGLE}# MRGB follows\n#MRGB 00ff0000ffffffff\r\n#MRGB ff0080FF\n`],
    ["vc statements", `${TRIANGLE}vc 1 0 0\nvc 1 1 1\nvc 0 0.502 1\n`],
    ["bytes with decimals", "v 0 0 0 254.9 0 0\nv 1 0 0\nv 0 1 0 0 128.2 255\n"],
  ])("colours with %s", async (_, vertices) => {
    const model = await loadText(`${vertices}f 1 2 3`);
    expect([flat(model.children[0], "colors"), model.warnings]).toEqual([["1 0 0", "1 1 1", "0 0.216 1"], []]);
  });

  test("ZBrush's colours belong to the mesh that they follow", async () => {
    const mesh = await meshOf(`${TRIANGLE}f 1 2 3\n${TRIANGLE}#MRGB ${"ffff0000".repeat(3)}\nf 4 5 6`);
    expect(flat(mesh, "colors")).toEqual([...Array(3).fill("1 1 1"), ...Array(3).fill("1 0 0")]);
  });

  test("what uses a position that is not finite is left out", async () => {
    const model = await loadText(`v nan 0 0\n${TRIANGLE}s 1\nf 1 2 3 4\nf 2 3 4\nl 1 2 3\no gone\nf 1 2 3`);
    expect(model.children.map((child) => flat(child))).toEqual([
      ["0 0 0", "1 0 0", "0 1 0"],
      ["0 0 0", "1 0 0"],
    ]);
    expect(model.warnings).toEqual([expect.stringMatching(/3 faces or lines are left out .*not a finite number/)]);
    expect((await loadText(`${TRIANGLE}v inf 0 0\nf 1 2 3`)).warnings).toEqual([]);
  });

  test("a weight is neither a colour nor a divisor", async () => {
    const mesh = await meshOf("v 0 0 0 1\nv 1 0 0 0.5\nv 0 1 0 0\nvt 0.5\nvt 1 1 7\nf 1/1 2/2 3/2");
    expect(flat(mesh)).toEqual(["0 0 0", "1 0 0", "0 1 0"]);
    expect(flat(mesh, "uvs")).toEqual(["0.5 0", "1 1", "1 1"]);
    expect(mesh.geometry.colors).toBeUndefined();
  });

  test("l and p become lines and points", async () => {
    const { children } = await loadText(`${TRIANGLE}l 1 2 -1\nl 2\nl 3 1\np 1 3\np 2`);
    expect(children.map((child) => child.constructor)).toEqual([Lines, Points]);
    expect(flat(children[0])).toEqual(["0 0 0", "1 0 0", "1 0 0", "0 1 0", "0 1 0", "0 0 0"]);
    expect(flat(children[1])).toEqual(["0 0 0", "0 1 0", "1 0 0"]);
  });

  test("vertices alone are a point cloud", async () => {
    const points = await meshOf("v 1 2 3\nvn 0 1 0\nv 4 5 6\nvn 1 0 0");
    expect(points).toBeInstanceOf(Points);
    expect([flat(points), flat(points, "normals")]).toEqual([
      ["1 2 3", "4 5 6"],
      ["0 1 0", "1 0 0"],
    ]);
  });

  test("a model far from the origin keeps its detail", async () => {
    const model = await loadText("v 4500000.001 0 -7e6\nv 4500000.003 0 -7e6\nv 4500000.001 0.002 -7e6\nf 1 2 3");
    const { min, max } = model.getBounds();
    expect(min.x).toBeCloseTo(4500000.001, 8);
    expect(max.x).toBeCloseTo(4500000.003, 8);
    expect(min.z).toBe(-7e6);
  });
});

describe("the model", () => {
  const outline = (node) => (node.geometry ? node.name : { [node.name]: node.children.map(outline) });

  test("has one node for each object and group, with a mesh for each material", async () => {
    const statements = [
      "",
      "o lid",
      "o pot",
      "g spout",
      "usemtl tin",
      "g handle",
      "g spout",
      "o empty\no foot\ng foot",
    ];
    const model = await loadText(TRIANGLE + statements.map((statement) => `${statement}\nf 1 2 3\n`).join(""));
    expect(outline(model)).toEqual({ "": ["", "lid", { pot: ["", { spout: ["", ""] }, "handle"] }, "foot"] });
    expect(model.find("spout").children.map((mesh) => mesh.geometry.indices.length)).toEqual([3, 6]);
    expect(model.find("handle").material).toBe(model.find("foot").material);
  });

  test("is a group with clips, cameras and warnings, and so is its clone", async () => {
    const model = await loadText(`${TRIANGLE}f 1 2 3\ncstype bezier\ncurv 0 1 1 2 3\nend`);
    expect(model).toBeInstanceOf(Group);
    expect(model.children[0]).toBeInstanceOf(Mesh);
    expect([model.clips, model.cameras]).toEqual([[], []]);
    expect(model.warnings).toEqual([expect.stringMatching(/line 6: "curv" statements are not supported/)]);
    const copy = model.add(new PerspectiveCamera()).clone();
    expect(copy.warnings).toEqual(model.warnings);
    expect(copy.cameras[0]).toBe(copy.children[1]);
  });
});

describe("files that are no models", () => {
  test.each([
    ["v 0 0 0\nv 1 0", /line 2: expected a number, but the file is cut short/],
    [`${TRIANGLE}f 1 2`, /line 4: expected three corners, but the file is cut short/],
    ["v 0 0\nv 1 0 0", /line 1: expected a number, but the line ends/],
    ["", /no OBJ vertices: it is empty/],
    ["version https://git-lfs.github.com/spec/v1\nsize 12", /starts with "version https:..git-lfs/],
    ["<!doctype html>\n<p>Not found", /starts with "<!doctype html>"/],
    [`${TRIANGLE}f${" 1".repeat(40_000)}`, /line 4: a face has more than 32768 corners/],
    [`${TRIANGLE}g ${"a".repeat(9000)}`, /line 4: a name is longer than 8192 bytes/],
  ])("case %#", (text, message) => expectError(loadFiles({ "model.obj": text }), "invalid-file", message));

  test("another format is refused, with those that are known", () =>
    expectError(loadFiles({ "model.fbx": "Kaydara\0" }), "unsupported", /model\.fbx is in no format .*OBJ/));
});
