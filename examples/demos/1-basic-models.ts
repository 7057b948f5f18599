import { FirstPersonControls, OrbitControls, PerspectiveCamera, Ray, screenToRay } from "rastile";
import { buildExhibition, FOCUS, FOV } from "../basic-models/exhibition.ts";
import { Picker } from "../basic-models/picker.ts";
import { Player } from "../basic-models/player.ts";
import type { Demo } from "../gallery/demo.ts";
import { element, formatNumber, onTap } from "../gallery/dom.ts";
import { fittedFov } from "../gallery/framing.ts";
import { addCaption, addCrosshair } from "../gallery/hud.ts";
import { onKeyPress } from "../gallery/keyboard.ts";
import { createStage } from "../gallery/stage.ts";
import { addSwitch, choices } from "../gallery/switches.ts";
import { LOOK_SENSITIVITY, TouchControls } from "../gallery/touch.ts";

const VIEWS = ["Orbit", "First person"];
/** Above the ball's centre and still inside it, so that the eye keeps out of the models. */
const EYE_OFFSET = [0, 0.3, 0];

export default {
  title: "Basic models",
  summary: "Lit, textured shapes around a knot of 40,000 triangles. Pick them, and roll a ball among them.",
  hint: "Drag to orbit · click to pick · WASD rolls the ball · Space jumps · V switches to first person",
  touchHint: "Drag to orbit · tap to pick · the stick rolls the ball",
  poster: buildExhibition,

  async start(context) {
    const { signal, own } = context;
    const { canvas, renderer, layout, pane, play } = await createStage(context);
    const { scene, camera, models, ball, ballShadow, animate } = await buildExhibition();
    const [player, picker] = [new Player(ball, models), new Picker(models)];
    const eye = new PerspectiveCamera({ fov: 65, near: 0.02 });
    own(scene).add(picker.marks);

    const orbit = own(
      new OrbitControls(camera, canvas, { target: FOCUS, minDistance: 2, maxDistance: 16, minPitch: 0 }),
    );
    // These only turn the keys into a direction relative to the orbiting camera, so they get a detached element.
    const steering = own(new FirstPersonControls(camera, element("div"), { lookOnly: true }));
    const walking = own(
      new FirstPersonControls(eye, canvas, { lookOnly: true, enabled: false, sensitivity: LOOK_SENSITIVITY }),
    );
    const [caption, showCrosshair] = [addCaption(layout), addCrosshair(layout)];
    new TouchControls(layout, signal, { Jump: "Space", View: "KeyV" });
    let isAnimated = true;

    function update(dt: number): void {
      if (isAnimated) animate(dt);
      camera.fov = fittedFov(FOV, renderer);
      for (const controls of [orbit, steering, walking]) controls.update(dt);
      player.update(walking.enabled ? walking : steering, dt);
      eye.position.copy(ball.position).add(EYE_OFFSET);
      ballShadow.position.set(ball.position.x, ballShadow.position.y, ball.position.z);
      showCrosshair(!walking.enabled ? "off" : walking.isCaptured ? "aiming" : "waiting");
      const place = `Ball at ${Array.from(ball.position, (value) => formatNumber(value, 1)).join(", ")}`;
      const bump = player.bumped ? ` · bumped the ${picker.nameOf(player.bumped)}` : "";
      caption.textContent = `${place}${bump}\n${picker.description}`;
    }

    let stop = play({ scene, camera }, update);
    function setView(view: string): void {
      const isOrbit = view === VIEWS[0];
      walking.enabled = !isOrbit;
      orbit.enabled = steering.enabled = ball.visible = isOrbit;
      eye.lookAt(eye.position.clone().add([camera.forward.x, 0, camera.forward.z]));
      viewSwitch.show(view);
      stop();
      stop = play({ scene, camera: isOrbit ? camera : eye }, update);
    }
    const viewSwitch = addSwitch(pane, "View", VIEWS[0], setView, choices(VIEWS));
    addSwitch(pane, "Animate", true, (isOn: boolean) => (isAnimated = isOn));
    onKeyPress(signal, (code) => code === "KeyV" && setView(VIEWS[+orbit.enabled]));

    onTap(canvas, ({ clientX, clientY, pointerType }) => {
      if (orbit.enabled) picker.pick(screenToRay(camera, clientX, clientY, canvas));
      else if (walking.isCaptured) picker.pick(new Ray(eye.position, eye.forward));
      else if (pointerType === "touch") picker.pick(screenToRay(eye, clientX, clientY, canvas));
    });
  },
} satisfies Demo;
