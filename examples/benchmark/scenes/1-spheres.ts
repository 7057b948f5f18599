import { Material, Mesh, sphereGeometry } from "rastile";
import { stripeTexture } from "../../content/textures.ts";
import { crowd } from "../crowd.ts";
import type { BenchmarkScene } from "../scene.ts";

export default {
  name: "Spinning spheres",
  unit: "spheres",
  initialLoad: 72,
  maxLoad: 50_000,
  build: async () => crowd(new Mesh(sphereGeometry(), new Material({ map: stripeTexture() })), { isTinted: true }),
} satisfies BenchmarkScene;
