import { Geometry, Material, Points } from "rastile";
import { crowd } from "../crowd.ts";
import type { BenchmarkScene } from "../scene.ts";

const POINT_COUNT = 250_000;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** A planet as a scanner would give it: evenly spread points, coloured by their height. */
function planet(): Points {
  const [positions, colors] = [new Float32Array(3 * POINT_COUNT), new Float32Array(3 * POINT_COUNT)];
  for (let point = 0; point < POINT_COUNT; point++) {
    const y = 1 - (2 * point + 1) / POINT_COUNT;
    const ring = Math.sqrt(1 - y * y);
    const [x, z] = [ring * Math.cos(point * GOLDEN_ANGLE), ring * Math.sin(point * GOLDEN_ANGLE)];
    const height = 0.7 * Math.sin(5 * x + 2 * Math.sin(4 * y)) * Math.cos(4 * z + y) + 0.3 * Math.sin(13 * y + 9 * z);
    const radius = 0.92 + 0.08 * Math.max(height, 0);
    positions.set([radius * x, radius * y, radius * z], 3 * point);
    colors.set(
      height < 0 ? [0.02, 0.2 + 0.15 * height, 0.5] : [0.1 + 0.8 * height, 0.4 + 0.4 * height, height ** 3],
      3 * point,
    );
  }
  return new Points(new Geometry({ positions, colors }), new Material({ shading: "unlit", pointSize: 2 }));
}

export default {
  name: "Point cloud, 250k points",
  unit: "clouds",
  initialLoad: 2,
  maxLoad: 1000,
  build: async () => crowd(planet()),
} satisfies BenchmarkScene;
