import {
  boxGeometry,
  CanvasTexture,
  coneGeometry,
  cylinderGeometry,
  Geometry,
  Lines,
  Material,
  Mesh,
  Points,
  planeGeometry,
  sphereGeometry,
  Vec3,
} from "rastile";
import * as three from "three";
import { describe, expect, test } from "vitest";
import { expectClose, expectRefusal } from "../support/expectations.js";
import { forAll } from "../support/property.js";
import { times } from "../support/random.js";

const TRIANGLE = [0, 0, 0, 1, 0, 0, 0, 1, 0];

const cornersOf = ({ min, max }) => [...min, ...max];
const vectorAt = (array, vertex) => new Vec3(...array.subarray(vertex * 3, vertex * 3 + 3));
const groupsOf = (size, list) =>
  times(list.length / size, (group) => [...list.slice(group * size, (group + 1) * size)]);

describe("Geometry", () => {
  test("copies its arrays", () => {
    const [positions, indices] = [new Float32Array(TRIANGLE), Uint32Array.of(0, 1, 2)];
    const geometry = new Geometry({ positions, indices });
    positions.fill(7);
    indices.fill(0);
    expect([[...geometry.positions], [...geometry.indices]]).toEqual([TRIANGLE, [0, 1, 2]]);
  });

  test("may be empty", () => {
    expect(new Mesh(new Geometry({ positions: [] })).getBounds().isEmpty).toBe(true);
  });

  test.each([
    [{ positions: [0, 0, 0, 1] }, "invalid-argument", ["positions", "3 numbers for each vertex"]],
    [{ positions: undefined }, "invalid-argument", ["positions", "array", "undefined"]],
    [{ positions: TRIANGLE.with(4, NaN) }, "invalid-argument", ["positions[4]", "finite", "NaN"]],
    [{ positions: TRIANGLE.with(2, 1e39) }, "invalid-argument", ["positions[2]", "1e+39"]],
    [{ normals: new Float32Array(6) }, "invalid-argument", ["normals", "9 numbers", "length 6"]],
    [{ uvs: new Float32Array(9) }, "invalid-argument", ["uvs", "6 numbers", "length 9"]],
    [{ colors: new Float32Array(6) }, "invalid-argument", ["colors", "9 or 12 numbers", "length 6"]],
    [{ indices: [0, 1, 3] }, "out-of-range", ["indices[2]", "from 0 to 2", "not 3"]],
    [{ indices: [0, -1, 2] }, "out-of-range", ["indices[1]", "not -1"]],
    [{ indices: [0, 1.5, 2] }, "invalid-argument", ["indices[1]", "an integer", "1.5"]],
    [{ uv: [] }, "unknown-option", ['"uv"', "uvs"]],
  ])("refuses bad arrays, case %#", (options, code, words) => {
    expectRefusal(() => new Geometry({ positions: TRIANGLE, ...options }), code, ...words);
  });

  test("must divide into the primitives of the node that draws it", () => {
    const geometry = new Geometry({ positions: TRIANGLE, indices: [0, 1, 2, 0, 1] });
    expectRefusal(() => new Mesh(geometry), "invalid-argument", "indices", "multiple of 3", "5");
    expectRefusal(() => new Lines(geometry), "invalid-argument", "multiple of 2", "5");
    expect(new Points(geometry).geometry).toBe(geometry);
    expect(new Lines(geometry, new Material(), { mode: "strip" }).clone().mode).toBe("strip");
  });

  test("update overwrites from a vertex on, and the bounds follow", () => {
    const geometry = new Geometry({ positions: TRIANGLE });
    expect([...geometry.update({ positions: [5, 0, -2] }, 1).positions]).toEqual([0, 0, 0, 5, 0, -2, 0, 1, 0]);
    expect(cornersOf(geometry.getBounds())).toEqual([0, 0, -2, 5, 1, 0]);
    expect(cornersOf(geometry.update({ positions: [0.5, 0, 0] }, 1).getBounds())).toEqual([0, 0, 0, 0.5, 1, 0]);
  });

  test("a refused update changes nothing", () => {
    const geometry = new Geometry({ positions: TRIANGLE, colors: TRIANGLE });
    const positions = [9, 9, 9];
    expectRefusal(() => geometry.update({ positions, colors: [1, 1] }), "invalid-argument", "colors", "3 numbers");
    expectRefusal(() => geometry.update({ positions, colors: TRIANGLE }, 1), "out-of-range", "at most 6 numbers");
    expectRefusal(() => geometry.update({ positions, uvs: [0, 0] }), "invalid-argument", "without uvs");
    expectRefusal(() => geometry.update({ positions }, 4), "out-of-range", "firstVertex", "0 to 3", "4");
    expectRefusal(() => geometry.update({ positions, indices: [0] }), "unknown-option", '"indices"');
    expect([...geometry.positions]).toEqual(TRIANGLE);
  });
});

describe("topology", () => {
  test.each([
    ["strip", 3, [0, 1, 1, 2]],
    ["loop", 3, [0, 1, 1, 2, 2, 0]],
    ["loop", 2, [0, 1]],
    ["loop", 1, []],
    ["strip", 0, []],
  ])("a %s of %i vertices", (reading, count, expected) => {
    expect([...new Geometry({ positions: new Float32Array(count * 3) }).topology(reading).indices.data]).toEqual(
      expected,
    );
  });

  test("edges come once each, in the order of first use", () =>
    forAll({}, (_, random) => {
      const indices = times(3 * random.integer(0, 60), () => random.integer(0, 11));
      const nameOf = (ends) => ends.toSorted((a, b) => a - b).join();
      const expected = new Set(
        groupsOf(3, indices).flatMap(([a, b, c]) =>
          [
            [a, b],
            [b, c],
            [c, a],
          ].map(nameOf),
        ),
      );
      const edges = new Geometry({ positions: new Float32Array(36), indices }).topology("edges").indices.data;
      expect(groupsOf(2, edges).map(nameOf)).toEqual([...expected]);
    }));
});

describe("shapes", () => {
  const SHAPES = {
    box: [
      boxGeometry({ width: 2, height: 3, depth: 4, widthSegments: 3, heightSegments: 2, depthSegments: 5 }),
      new three.BoxGeometry(2, 3, 4, 3, 2, 5),
    ],
    plane: [
      planeGeometry({ width: 2, depth: 3, widthSegments: 4, depthSegments: 5 }),
      new three.PlaneGeometry(2, 3, 4, 5).rotateX(-Math.PI / 2),
    ],
    sphere: [sphereGeometry({ radius: 2, widthSegments: 7, heightSegments: 5 }), new three.SphereGeometry(2, 7, 5)],
  };

  /** Each vertex as text, sorted. Those at a sphere's poles are left out, where three.js shifts u. */
  function verticesOf(positions, normals, uvs) {
    const rounded = (values) => values.map((value) => Math.round(value * 1e4) + 0).join();
    return groupsOf(2, uvs)
      .map((uv, vertex) => [...vectorAt(positions, vertex), ...vectorAt(normals, vertex), ...uv])
      .filter(([, y]) => Math.abs(y) !== 2)
      .map(rounded)
      .sort();
  }

  test.each(Object.keys(SHAPES))("a %s has the vertices, normals and uvs of three.js's", (name) => {
    const [ours, { attributes, index }] = SHAPES[name];
    const expected = verticesOf(attributes.position.array, attributes.normal.array, attributes.uv.array);
    expect(verticesOf(ours.positions, ours.normals, ours.uvs)).toEqual(expected);
    expect(ours.indices).toHaveLength(index.count);
  });

  test.each(Object.keys(SHAPES))("a %s's triangles run counter-clockwise around their normals", (name) => {
    const [{ positions, normals, indices }] = SHAPES[name];
    for (const triangle of groupsOf(3, indices)) {
      const [a, b, c] = triangle.map((vertex) => vectorAt(positions, vertex));
      expect(b.subtract(a).cross(c.subtract(a)).dot(vectorAt(normals, triangle[0]))).toBeGreaterThan(0);
    }
  });

  test.each(["box", "sphere"])("a %s is closed: each edge is met once from each end, bit for bit", (name) => {
    const [{ positions, indices }] = SHAPES[name];
    const triangles = groupsOf(3, indices).map((triangle) =>
      triangle.map((vertex) => [...vectorAt(positions, vertex)].join()),
    );
    const edges = triangles.flatMap(([a, b, c]) => [
      [a, b],
      [b, c],
      [c, a],
    ]);
    expect(edges.map(([from, to]) => `${from} ${to}`).sort()).toEqual(
      edges.map(([from, to]) => `${to} ${from}`).sort(),
    );
  });

  test("have unit sizes by default", () => {
    expectClose(boxGeometry().getBounds().size, [1, 1, 1]);
    expectClose(planeGeometry().getBounds().size, [1, 0, 1]);
    expectClose(sphereGeometry().getBounds().size, [2, 2, 2]);
  });

  test("name what they refuse", () => {
    expectRefusal(() => boxGeometry(1, 2, 3), "invalid-argument", "boxGeometry", "an object");
    expectRefusal(() => boxGeometry({ depth: 0 }), "out-of-range", "depth", "above 0");
    expectRefusal(() => planeGeometry({ height: 1 }), "unknown-option", '"height"', "depth");
    expectRefusal(() => sphereGeometry({ widthSegments: 2 }), "out-of-range", "widthSegments", "from 3", "not 2");
  });
});

describe("as in three.js", () => {
  const CONICAL = { height: 3, radialSegments: 7, heightSegments: 2 };
  const PARTIAL = { ...CONICAL, radiusTop: 0.5, radiusBottom: 2, thetaStart: 1, thetaLength: 4 };

  /** Each vertex that a triangle uses, once. The UVs of tips depend on how quads are cut in two. */
  function verticesOf(indices, ...arrays) {
    const textOf = (vertex) =>
      arrays
        .flatMap((array, at) => [...array.slice((at < 2 ? 3 : 2) * vertex, (at < 2 ? 3 : 2) * (vertex + 1))])
        .map((value) => Math.round(1e4 * value) + 0);
    const rows = [...indices].map(textOf).filter(([x, , z]) => x || z);
    return [...new Set(rows.map(String))].sort();
  }

  test.each([
    ["a cylinder", cylinderGeometry(), new three.CylinderGeometry()],
    ["a part of one", cylinderGeometry(PARTIAL), new three.CylinderGeometry(0.5, 2, 3, 7, 2, false, 1, 4)],
    ["a tube", cylinderGeometry({ openEnded: true }), new three.CylinderGeometry(1, 1, 1, 32, 1, true)],
    ["a cone", coneGeometry({ radius: 2, ...CONICAL }), new three.ConeGeometry(2, 3, 7, 2)],
  ])("%s", (_, { indices, positions, normals, uvs }, { index, attributes: { position, normal, uv } }) => {
    expect(indices.length).toBe(index.count);
    expect(verticesOf(indices, positions, normals, uvs)).toEqual(
      verticesOf(index.array, position.array, normal.array, uv.array),
    );
    for (const corners of groupsOf(3, indices)) {
      const [a, b, c] = corners.map((vertex) => vectorAt(positions, vertex));
      expect(b.subtract(a).cross(c.subtract(a)).dot(vectorAt(normals, corners[0]))).toBeGreaterThan(0);
    }
  });

  test("computeVertexNormals, with indices and without", () => {
    for (const theirs of [new three.TorusKnotGeometry(1, 0.3, 8, 4), new three.IcosahedronGeometry()]) {
      const ours = new Geometry({ positions: theirs.attributes.position.array, indices: theirs.index?.array });
      for (const stretch of [1, 3]) {
        theirs.scale(stretch, 1, 1).computeVertexNormals();
        ours.update({ positions: theirs.attributes.position.array }).computeVertexNormals();
        expectClose(ours.normals, theirs.attributes.normal.array, 1e-6);
      }
    }
  });

  test("bad shapes are refused", () => {
    expectRefusal(() => cylinderGeometry({ radiusTop: 0, radiusBottom: 0 }), "out-of-range", "radiusTop");
    expectRefusal(() => coneGeometry({ radiusTop: 1 }), "unknown-option", "coneGeometry");
    expectRefusal(
      () => new Geometry({ positions: [0, 0, 0] }).computeVertexNormals(),
      "invalid-argument",
      "multiple of 3",
    );
  });

  test("a canvas is upright in its texture, and only its changed rows count as edited", () => {
    const data = Uint8ClampedArray.from(times(24, Number));
    const canvas = { width: 2, height: 3, getContext: () => ({ getImageData: () => ({ data }) }) };
    const texture = new CanvasTexture(canvas);
    expect([...texture.data]).toEqual(groupsOf(8, data).reverse().flat());
    const rows = [];
    texture.texels.touchRange = (first, count) => rows.push([first, count]);
    data[5] = 99;
    texture.needsUpdate = true;
    expect([texture.data[21], rows]).toEqual([99, [[2, 1]]]);
    canvas.width = 4;
    expectRefusal(() => (texture.needsUpdate = true), "invalid-argument", "2x3", "4x3");
    expectRefusal(() => new CanvasTexture({}), "invalid-argument", "a canvas");
  });
});
