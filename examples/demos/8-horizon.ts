import { AmbientLight, DirectionalLight, FlyControls, PerspectiveCamera, Scene, VoxelWorld } from "rastile";
import { HORIZON_COLOR, Sky } from "../content/sky.ts";
import type { Demo, View } from "../gallery/demo.ts";
import { element, formatNumber } from "../gallery/dom.ts";
import { addCaption } from "../gallery/hud.ts";
import { createStage } from "../gallery/stage.ts";
import { addSwitch } from "../gallery/switches.ts";
import { LOOK_SENSITIVITY, TouchControls } from "../gallery/touch.ts";
import { Terrain, WORLD_HEIGHT, WORLD_SIZE } from "../horizon/terrain.ts";

const TO_SUN = [-3, 3.2, 1.2];
const EYE = [170, 135, 170];
const TARGET = [420, 65, 420];
/** Building spreads from here: the nearest ground in view. */
const FIRST_BUILT = [250, 250] as const;
const VIEW_DISTANCE = 1300;
/** The sky is this much farther than the fog's end, so that in the corners of the picture it hides no ground. */
const SKY_MARGIN = 1.5;
const POSTER_PLOTS = 60;
/** The time spent on building in each frame. */
const SLICE_MS = 60;

function emptyView(): View & { world: VoxelWorld; sky: Sky; setDistance(distance: number): void } {
  const world = new VoxelWorld();
  const sun = new DirectionalLight({ direction: TO_SUN, color: 0xfff0d8, intensity: 0.95 });
  const sky = new Sky(TO_SUN);
  const scene = new Scene().add(world, sky, sun, new AmbientLight({ color: 0xc8dcff, intensity: 0.42 }));
  scene.background = HORIZON_COLOR;
  const camera = new PerspectiveCamera({ fov: 60, near: 0.2 });
  camera.position = EYE;
  camera.lookAt(TARGET);
  function setDistance(far: number): void {
    scene.fog = { color: HORIZON_COLOR, near: 0, far };
    camera.far = SKY_MARGIN * far;
    sky.follow(camera);
  }
  setDistance(VIEW_DISTANCE);
  return { scene, camera, world, sky, setDistance };
}

export default {
  title: "Horizon",
  summary: "Fly over 1024×1024×128 voxels in 4,096 colours, with caves, lakes and domes of glass.",
  hint: "WASD flies · Space and Shift rise and sink · right-drag looks",
  touchHint: "The stick flies · drag to look",

  async poster() {
    const view = emptyView();
    const terrain = new Terrain(view.world);
    for (const plot of Terrain.plotsAround(300, 300).slice(0, POSTER_PLOTS)) terrain.buildPlot(...plot);
    view.camera.position.set(215, 118, 215);
    view.camera.lookAt([300, 80, 300]);
    view.setDistance(330);
    return view;
  },

  async start(context) {
    const { canvas, layout, pane, play } = await createStage(context);
    const view = emptyView();
    const { scene, camera, world, sky } = view;
    context.own(scene);
    const controls = context.own(new FlyControls(camera, canvas, { speed: 60, sensitivity: LOOK_SENSITIVITY }));
    new TouchControls(layout, context.signal, { Rise: "Space", Sink: "ShiftLeft" });
    addSwitch(pane, "Speed", controls.speed, (speed) => (controls.speed = speed), { min: 5, max: 300, step: 5 });
    addSwitch(pane, "View distance", VIEW_DISTANCE, view.setDistance, { min: 200, max: 3000, step: 50 });
    addSwitch(pane, "Ambient occlusion", world.ambientOcclusion, (isOn) => (world.ambientOcclusion = isOn));

    const [terrain, plots] = [new Terrain(world), Terrain.plotsAround(...FIRST_BUILT)];
    const progress = element("progress", { max: plots.length, value: 0, ariaLabel: "Building" });
    const caption = addCaption(layout);
    function buildSlice(): void {
      const end = performance.now() + SLICE_MS;
      do terrain.buildPlot(...plots[progress.value++]);
      while (progress.value < plots.length && performance.now() < end);
      const solidShare = world.blockCount / (WORLD_SIZE * WORLD_SIZE * WORLD_HEIGHT);
      const count = `${formatNumber(world.blockCount)} voxels`;
      if (progress.value < plots.length) caption.replaceChildren(`Building: ${count}`, progress);
      else caption.replaceChildren(`${count}, which fill ${formatNumber(100 * solidShare)}% of the world`);
    }
    play(view, (dt) => {
      if (progress.value < plots.length) buildSlice();
      controls.update(dt);
      sky.follow(camera, dt);
    });
  },
} satisfies Demo;
