import { Rig } from "../benchmark/rig.ts";
import spheres from "../benchmark/scenes/1-spheres.ts";
import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Benchmark",
  summary: "Raise the load, watch what each thread does, and find how much this machine holds at 60 fps.",
  hint: "Drop a model on the page to time it",

  async poster() {
    const rig = new Rig();
    await rig.show(spheres, 40);
    rig.camera.position.set(3.4, -1.4, 6.4);
    rig.camera.lookAt([0.9, -0.2, 0]);
    return rig;
  },

  async start(context) {
    const { openBenchmark } = await import("../benchmark/page.ts");
    await openBenchmark(context);
  },
} satisfies Demo;
