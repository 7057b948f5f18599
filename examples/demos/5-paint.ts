import { raycast, screenToRay } from "rastile";
import { toLinear } from "../content/colors.ts";
import type { Demo } from "../gallery/demo.ts";
import { Painter } from "../paint/painter.ts";
import { emptyView, PALETTE, stillLife } from "../paint/scene.ts";

export default {
  title: "Paint",
  summary: "Colour any mesh with a brush or triangle by triangle, and save it as a PLY file.",
  hint: "Drag on a model to paint · drag beside it to orbit · 1–9 colours · Ctrl+Z undoes",
  touchHint: "Drag on a model to paint · drag beside it to orbit",

  async poster() {
    const { scene, camera } = emptyView();
    const painter = new Painter(await stillLife());
    [PALETTE.Yellow, PALETTE.Red, PALETTE.Cyan].forEach((color, wave) => {
      for (let x = 0; x < 160; x++) {
        const y = 40 + 11 * wave + 3 * Math.sin(x / 5 + wave);
        const { origin, direction } = screenToRay(camera, x, y, { width: 160, height: 100 });
        const hit = raycast(painter.models, origin, direction);
        if (hit) painter.dab(hit, origin, 0.08, toLinear(color));
      }
    });
    return { scene: scene.add(painter.models), camera };
  },

  async start(context) {
    const { openPaint } = await import("../paint/page.ts");
    await openPaint(context);
  },
} satisfies Demo;
