import { PerspectiveCamera } from "rastile";
import { growIsland, sunnyScene } from "../blocks/island.ts";
import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Blocks",
  summary: "Walk, swim, dig and build on a wooded island. It is still there when you come back.",
  hint: "WASD walks · Space jumps · Shift sneaks · click breaks · right-click places · 1–9 blocks",

  async poster() {
    const camera = new PerspectiveCamera({ fov: 55 });
    camera.position.set(26, 28, 36);
    return { scene: sunnyScene().add(growIsland()), camera: camera.lookAt([0, 15, 0]) };
  },

  async start(context) {
    const { openBlocks } = await import("../blocks/page.ts");
    await openBlocks(context);
  },
} satisfies Demo;
