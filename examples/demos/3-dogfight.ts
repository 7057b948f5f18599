import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Dogfight",
  summary: "Fight five waves of aircraft over islands: shaded water, clouds, smoke and shadows, by keys or touch.",
  hint: "Arrows, WASD or a drag steer · Space fires · Shift boosts · P pauses · R restarts",
  touchHint: "Drag anywhere to steer",

  async poster() {
    const { stagePoster } = await import("../dogfight/poster.ts");
    return stagePoster();
  },

  async start(context) {
    const { openDogfight } = await import("../dogfight/page/page.ts");
    await openDogfight(context);
  },
} satisfies Demo;
