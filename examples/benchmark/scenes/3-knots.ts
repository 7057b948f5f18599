import { KNOT, loadSurface } from "../../content/models.ts";
import { crowd } from "../crowd.ts";
import type { BenchmarkScene } from "../scene.ts";

export default {
  name: "OBJ knot, 40k triangles",
  unit: "knots",
  initialLoad: 2,
  maxLoad: 2000,
  build: async () => crowd(await loadSurface(KNOT)),
} satisfies BenchmarkScene;
