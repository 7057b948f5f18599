import { PerspectiveCamera } from "rastile";
import type { Demo } from "../gallery/demo.ts";

export default {
  title: "Mine",
  summary: "Fly a cell-grid mine in six degrees of freedom: doors, drones, a cave-in, an automap and post effects.",
  hint: "Click to steer with the mouse, Esc to let it go",
  touchHint: "The stick thrusts · drag to turn",

  async poster() {
    const [{ Game }, { digMine }, { mineMaterials }] = await Promise.all([
      import("../mine/game.ts"),
      import("../mine/level.ts"),
      import("../mine/materials.ts"),
    ]);
    const [materials, camera] = [mineMaterials(), new PerspectiveCamera({ fov: 60 })];
    const game = new Game(digMine(materials), camera, materials.rubble, { say() {}, shake() {}, hurt() {} });
    game.ambient.intensity = 0.1;
    camera.position = game.grid.centerOf([15, 8, 25]);
    return { scene: game.scene, camera: camera.lookAt(game.grid.centerOf([22, 5, 16])) };
  },

  async start(context) {
    const { openMine } = await import("../mine/page.ts");
    await openMine(context);
  },
} satisfies Demo;
