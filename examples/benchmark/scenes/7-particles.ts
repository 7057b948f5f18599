import { InstancedSprite, Material, Texture } from "rastile";
import type { BenchmarkScene, Workload } from "../scene.ts";

const MAX_THOUSANDS = 1000;
const LIFE_SECONDS = 3;
const SPARK_SIDE = 16;

/** A soft streak, so that a spark's rotation shows. */
function spark(): Texture {
  const data = new Uint8Array(4 * SPARK_SIDE * SPARK_SIDE).fill(255);
  for (let texel = 0; texel < SPARK_SIDE * SPARK_SIDE; texel++) {
    const [x, y] = [texel % SPARK_SIDE, Math.floor(texel / SPARK_SIDE)].map((at) => (2 * at + 1) / SPARK_SIDE - 1);
    data[4 * texel + 3] = 255 * Math.max(1 - Math.hypot(x, 1.6 * y), 0);
  }
  return new Texture({ width: SPARK_SIDE, height: SPARK_SIDE, data, wrap: "clamp" });
}

/** More sparks are smaller, so the load adds sprites while the pixels stay much the same. */
function fountain(): Workload {
  const capacity = 1000 * MAX_THOUSANDS;
  const sparks = new InstancedSprite(new Material({ map: spark(), shading: "unlit", blending: "alpha" }), capacity);
  const [positions, colors] = [3, 3].map((stride) => new Float32Array(stride * capacity));
  const [sizes, rotations, opacities] = [1, 1, 1].map((stride) => new Float32Array(stride * capacity));
  return {
    root: sparks,
    eye: [0, 0, 10],
    target: [0, 0, 0],
    setLoad(thousands) {
      sparks.count = 1000 * thousands;
    },
    animate(seconds) {
      const { count } = sparks;
      const size = 14 / Math.sqrt(count);
      for (let index = 0; index < count; index++) {
        // Multiples of irrational numbers spread evenly, and need no storing.
        const age = (seconds / LIFE_SECONDS + index * Math.SQRT2) % 1;
        const [across, deep] = [((index * Math.E) % 1) - 0.5, ((index * Math.PI) % 1) - 0.5];
        const lift = 26 - 30 * (across * across + deep * deep);
        positions[3 * index] = 12 * across * age;
        positions[3 * index + 1] = (lift - 26 * age) * age - 3.2;
        positions[3 * index + 2] = 5 * deep * age;
        colors[3 * index] = 1;
        colors[3 * index + 1] = 0.9 * (1 - age) ** 2 + 0.05;
        colors[3 * index + 2] = 0.5 * Math.abs(1 - 2 * age) ** 3;
        sizes[index] = size * (0.5 + age);
        rotations[index] = index + 6 * age;
        opacities[index] = 1 - age * age;
      }
      sparks.setPositions(positions.subarray(0, 3 * count)).setColors(colors.subarray(0, 3 * count));
      sparks.setSizes(sizes.subarray(0, count)).setRotations(rotations.subarray(0, count));
      sparks.setOpacities(opacities.subarray(0, count));
    },
  };
}

export default {
  name: "Particles",
  unit: "thousands",
  initialLoad: 10,
  maxLoad: MAX_THOUSANDS,
  build: async () => fountain(),
} satisfies BenchmarkScene;
