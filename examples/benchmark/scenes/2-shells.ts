import { loadSurface, SHELL } from "../../content/models.ts";
import { crowd } from "../crowd.ts";
import type { BenchmarkScene } from "../scene.ts";

export default {
  name: "OBJ shell, 14k triangles",
  unit: "shells",
  initialLoad: 8,
  maxLoad: 5000,
  build: async () => crowd(await loadSurface(SHELL)),
} satisfies BenchmarkScene;
