import {
  AxesHelper,
  Box3,
  BoxHelper,
  FlyControls,
  GridHelper,
  Material,
  PerspectiveCamera,
  Points,
  Quat,
  Scene,
  screenToRay,
  Vec3,
} from "rastile";
import type { Demo } from "../gallery/demo.ts";
import { formatNumber, onTap } from "../gallery/dom.ts";
import { fittedFov } from "../gallery/framing.ts";
import { addCaption } from "../gallery/hud.ts";
import { createStage } from "../gallery/stage.ts";
import { addSwitch, choices } from "../gallery/switches.ts";
import { LOOK_SENSITIVITY, TouchControls } from "../gallery/touch.ts";
import { Galaxy } from "../wireframe/galaxy.ts";

const SPACE = 0x080a12;
const FOV = 45;
const POINT_COUNTS = [30_000, 100_000, 300_000, 1_000_000];
/** Radians a second at which the green box circles the galaxy's core. */
const DRIFT = 0.25;

function cubeAround(center: Readonly<Vec3>, size: number): Box3 {
  const half = [size / 2, size / 2, size / 2];
  return new Box3(center.clone().subtract(half), center.clone().add(half));
}

/** Twelve lines, and a dot on each of the same eight vertices. */
function wireCube(): BoxHelper {
  const cube = new BoxHelper(cubeAround(new Vec3(-5.2, 1.6, 3.4), 2.2), { color: 0x59c8ff });
  cube.material.lineWidth = 2;
  cube.rotation.y = 1.15;
  return cube.add(new Points(cube.geometry, new Material({ color: 0xffb454, shading: "unlit", pointSize: 9 })));
}

/** The scene, with a galaxy in which the points inside a green box are green. */
class GalaxyView {
  readonly scene = new Scene();
  readonly camera = new PerspectiveCamera({ fov: FOV, near: 0.02 });
  readonly selection = { center: new Vec3(2.2, 0, 1.6), size: 1.8 };
  selectedCount = 0;
  readonly #bounds = new BoxHelper(new Box3(), { color: 0x59617d });
  readonly #selector = new BoxHelper(new Box3(), { color: 0x78ff96 });
  #galaxy: Galaxy | undefined;

  constructor() {
    const axes = new AxesHelper({ size: 3 });
    axes.material.lineWidth = 2;
    const grid = new GridHelper({ size: 80, divisions: 80, color: 0x171c2c, centerColor: 0x232a40 });
    grid.position.y = -1.5;
    this.scene.add(wireCube(), axes, grid, this.#bounds, this.#selector);
    this.scene.background = SPACE;
    this.scene.fog = { color: SPACE, near: 16, far: 42 };
    this.camera.position.set(1.5, 6, 12.5);
    this.camera.lookAt([-1, -0.2, 0]);
    this.setPointCount(POINT_COUNTS[1]);
  }

  setPointCount(count: number): void {
    this.#galaxy?.points.dispose();
    this.#galaxy = new Galaxy(count);
    this.scene.add(this.#galaxy.points);
    this.#bounds.set(this.#galaxy.points.getBounds());
    this.select({});
  }

  select(change: Partial<GalaxyView["selection"]>): void {
    const { center, size } = Object.assign(this.selection, change);
    const box = cubeAround(center, size);
    this.#selector.set(box);
    this.selectedCount = this.#galaxy?.highlight(box) ?? 0;
  }
}

export default {
  title: "Wireframe",
  summary: "Fly through a wire cube and a cloud of points, with axes, bounds and a box that selects.",
  hint: "WASD flies · Space and Shift rise and sink · right-drag looks · click to move the green box",
  touchHint: "The stick flies · drag to look · tap to move the box",
  poster: async () => new GalaxyView(),

  async start(context) {
    const { canvas, renderer, layout, pane, play } = await createStage(context);
    const view = new GalaxyView();
    const { scene, camera, selection } = view;
    context.own(scene);
    const controls = context.own(new FlyControls(camera, canvas, { sensitivity: LOOK_SENSITIVITY }));
    new TouchControls(layout, context.signal, { Rise: "Space", Sink: "ShiftLeft" });
    const caption = addCaption(layout);
    let isDrifting = true;
    addSwitch(pane, "Points", POINT_COUNTS[1], (count) => view.setPointCount(count), choices(POINT_COUNTS));
    addSwitch(pane, "Box size", selection.size, (size) => view.select({ size }), { min: 0.2, max: 6, step: 0.1 });
    addSwitch(pane, "Animate", true, (isOn: boolean) => (isDrifting = isOn));
    onTap(canvas, ({ clientX, clientY }) => {
      const hit = screenToRay(camera, clientX, clientY, canvas).intersectPlane(Vec3.ZERO, Vec3.Y);
      if (hit) view.select({ center: hit.point });
    });
    play(view, (dt) => {
      if (isDrifting) view.select({ center: selection.center.rotate(new Quat().setAxisAngle(Vec3.Y, DRIFT * dt)) });
      camera.fov = fittedFov(FOV, renderer);
      controls.update(dt);
      caption.textContent = `${formatNumber(view.selectedCount)} points in the box`;
    });
  },
} satisfies Demo;
