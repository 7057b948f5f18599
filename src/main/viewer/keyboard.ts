import { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera } from "../../core/scene/cameras.ts";
import type { Studio } from "../studio/studio.ts";
import type { LiveView } from "./live-view.ts";

const TURN = Math.PI / 18;
const ZOOM = 1.15;
/** Short of straight above, where the camera would flip over. */
const STEEPEST = Math.PI / 2 - 0.01;

export const KEY_GUIDE =
  "Arrow keys turn the model, plus and minus zoom, Home resets the view, and Space plays or pauses.";

function swing({ camera, target }: Studio, axis: Vec3, radians: number): void {
  const distance = camera.position.distance(target);
  camera.rotate(axis, radians);
  camera.position = camera.forward.scale(-distance).add(target);
}

function turn(studio: Studio, radians: number): void {
  swing(studio, Vec3.Y.clone().rotate(studio.camera.quaternion.clone().invert()), radians);
}

function raise(studio: Studio, radians: number): void {
  const pitch = Math.asin(-studio.camera.forward.y);
  swing(studio, Vec3.X, pitch - Math.min(Math.max(pitch + radians, -STEEPEST), STEEPEST));
}

function zoom({ camera, target }: Studio, factor: number): void {
  if (camera instanceof OrthographicCamera) camera.height /= factor;
  else
    camera.position
      .subtract(target)
      .scale(1 / factor)
      .add(target);
}

/** By `KeyboardEvent.key`. An arrow turns the model as a drag in its direction would. */
const CAMERA_KEYS = new Map<string, (studio: Studio) => void>([
  ["ArrowLeft", (studio) => turn(studio, TURN)],
  ["ArrowRight", (studio) => turn(studio, -TURN)],
  ["ArrowUp", (studio) => raise(studio, -TURN)],
  ["ArrowDown", (studio) => raise(studio, TURN)],
  ["+", (studio) => zoom(studio, ZOOM)],
  ["=", (studio) => zoom(studio, ZOOM)],
  ["-", (studio) => zoom(studio, 1 / ZOOM)],
]);

export function handleKey(event: KeyboardEvent, view: LiveView, player: { play(): void; pause(): void }): void {
  const { key, altKey, ctrlKey, metaKey } = event;
  if (altKey || ctrlKey || metaKey) return;
  const move = CAMERA_KEYS.get(key);
  if (move) view.steer(move);
  else if (key === "Home") view.reframe();
  else if (key === " " && view.studio.model.clips.length > 0) player[view.isPlaying ? "pause" : "play"]();
  else return;
  event.preventDefault();
}
