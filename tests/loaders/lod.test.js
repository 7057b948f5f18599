import { Geometry, sphereGeometry, Vec3 } from "rastile";
import { generateLevels } from "rastile/lod";
import { expect, test } from "vitest";

const sphere = sphereGeometry();
const cornersOf = (values, width) =>
  [...sphere.indices].flatMap((at) => [...values.subarray(width * at, width * at + width)]);
const positions = cornersOf(sphere.positions, 3);

function faceNormal(_, triangle) {
  const [a, b, c] = [0, 3, 6].map((at) => new Vec3().copy(positions.slice(9 * triangle + at, 9 * triangle + at + 3)));
  return Array(3).fill([...b.subtract(a).cross(c.subtract(a)).normalize()]);
}

test.each([
  ["positions alone", {}],
  ["smooth normals and UVs", { normals: cornersOf(sphere.normals, 3), uvs: cornersOf(sphere.uvs, 2) }],
  ["a normal for each face", { normals: Array.from({ length: positions.length / 9 }, faceNormal).flat(2) }],
])("triangles that share no vertices get levels: %s", async (_, attributes) => {
  const geometry = new Geometry({ positions, ...attributes });
  await generateLevels(geometry);
  expect(geometry.levels.length).toBeGreaterThan(2);
  const [first] = geometry.levels;
  expect(first.primitiveCount).toBeLessThanOrEqual(positions.length / 9 / 2);
  expect(first.error).toBeLessThan(0.1 * sphere.getBounds().size.x);
});

test("welding keeps the edge between two colours", async () => {
  const isUpper = (triangle) => [1, 4, 7].reduce((sum, at) => sum + positions[9 * triangle + at], 0) > 0;
  const colors = positions.map((_, at) => Number(isUpper(Math.floor(at / 9))));
  const geometry = new Geometry({ positions, colors });
  await generateLevels(geometry);
  const corners = [...geometry.levels[0].indices.data].map((vertex) => colors[3 * vertex]);
  expect(corners.filter((color, at) => color !== corners[at - (at % 3)])).toEqual([]);
});
