import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Orrery",
  summary: "An unchanged three.js app with an environment, custom shaders and bloom, on rastile's WebGL.",
  hint: "Drag to orbit · scroll or pinch to zoom",

  async poster(size) {
    const { drawStill } = await import("../orrery/page.ts");
    return drawStill(size);
  },

  async start(context) {
    const { openOrrery } = await import("../orrery/page.ts");
    if (!context.signal.aborted) openOrrery(context);
  },
} satisfies Demo;
