import { OrbitControls } from "rastile";
import { loadTexture } from "rastile/loaders";
import { FOCUS, FOV, SKIES, type SkyName, StillLife } from "../environments/still-life.ts";
import type { Demo } from "../gallery/demo.ts";
import { acceptFiles } from "../gallery/files.ts";
import { fittedFov } from "../gallery/framing.ts";
import { addCaption } from "../gallery/hud.ts";
import { createStage } from "../gallery/stage.ts";
import { addSwitch, choices } from "../gallery/switches.ts";

const FIRST_SKY: SkyName = "Warehouse";
const CREDIT = "Skies from Poly Haven, CC0";

export default {
  title: "Environments",
  summary: "Chrome, gold and paint under photographed skies, or under an .hdr or .exr that you drop.",
  hint: "Drag to orbit · drop an .hdr, an .exr or a panorama",
  poster: async () => (await StillLife.create()).lightBy(await SKIES[FIRST_SKY]()),

  async start(context) {
    const { canvas, renderer, layout, pane, play } = await createStage(context);
    const view = await StillLife.create();
    const { scene, camera, light } = view;
    context.own(scene);
    context.own({ dispose: () => light.map?.dispose() });
    const controls = context.own(new OrbitControls(camera, canvas, { target: FOCUS, minDistance: 2, maxDistance: 14 }));
    const caption = addCaption(layout);

    let latest = 0;
    async function show(load: (typeof SKIES)[SkyName], credit: string): Promise<void> {
      const request = ++latest;
      const picture = await load();
      if (request !== latest) return;
      view.lightBy(picture);
      caption.textContent = picture ? credit : "The built-in studio";
    }
    const pick = acceptFiles(context, { accept: ".hdr,.exr,image/*" }, ([file], signal) =>
      show(() => loadTexture(file, { signal }), file.name),
    );
    const names = Object.keys(SKIES) as SkyName[];
    addSwitch(pane, "Sky", FIRST_SKY, (name) => context.attempt(() => show(SKIES[name], CREDIT)), choices(names));
    addSwitch(pane, "Turn", 0, (degrees) => view.turnSky((degrees * Math.PI) / 180), { min: -180, max: 180, step: 1 });
    const share = { min: 0, max: 1, step: 0.05 };
    addSwitch(pane, "Blur", scene.backgroundBlurriness, (blur) => (scene.backgroundBlurriness = blur), share);
    addSwitch(pane, "Exposure", 1, (exposure) => (scene.exposure = exposure), { min: 0.1, max: 4, step: 0.1 });
    pane.addButton({ title: "Open a sky" }).on("click", pick);

    await show(SKIES[FIRST_SKY], CREDIT);
    play(view, (dt) => {
      view.model.rotation.y += 0.3 * dt;
      camera.fov = fittedFov(FOV, renderer);
      controls.update(dt);
    });
  },
} satisfies Demo;
