import { PerspectiveCamera } from "rastile";
import { growIsland, SKY_DISTANCE, sunnyDay } from "../blocks/island.ts";
import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Blocks",
  summary: "Walk, swim, dig and build on a wooded island. It is still there when you come back.",
  hint: "WASD walks · Space jumps · Shift sneaks · click breaks · right-click places · 1–9 blocks",
  touchHint: "The stick walks · drag to look",

  async poster() {
    const camera = new PerspectiveCamera({ fov: 55, far: SKY_DISTANCE });
    camera.position.set(30, 27, 42);
    const { scene, sun, sky } = sunnyDay();
    sun.castsShadows = true;
    sky.follow(camera);
    return { scene: scene.add(growIsland()), camera: camera.lookAt([0, 21, 0]) };
  },

  async start(context) {
    const { openBlocks } = await import("../blocks/page.ts");
    await openBlocks(context);
  },
} satisfies Demo;
