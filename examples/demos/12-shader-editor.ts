import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Shader editor",
  summary: "Write a GLSL fragment shader, and see it compiled to WebAssembly SIMD as you type.",
  hint: "Edit the code · drag on the picture to set pointer",

  async poster(size) {
    const { drawStill } = await import("../shader-editor/poster.ts");
    return drawStill(size);
  },

  async start(context) {
    const { openEditor } = await import("../shader-editor/page.ts");
    if (!context.signal.aborted) openEditor(context);
  },
} satisfies Demo;
