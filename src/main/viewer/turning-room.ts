import type { Vec3 } from "../../core/math/vec3.ts";
import { OrthographicCamera } from "../../core/scene/cameras.ts";
import type { Studio } from "../studio/studio.ts";

/** The camera has made all the room when its direction has moved by this chord, which is that of 30 degrees. */
const FULL_TURN = 0.52;
/** Controls round the camera's direction. */
const LEAST_TURN = 1e-4;

/**
 * A viewer starts with the framing of a still picture, so that it takes a poster's place unseen. As the model is turned
 * away from there, this draws the camera back to where the model fits from every side.
 */
export class TurningRoom {
  /** How much of that has been done, from 0 to 1. */
  share = 0;
  readonly #studio: Studio;
  readonly #firstDirection: Vec3;
  readonly #shift: Vec3;
  readonly #growth: number;

  /** The studio has just been framed for that size. */
  constructor(studio: Studio, width: number, height: number) {
    const [still, turning] = [false, true].map((turns) => studio.measure(width, height, { turns }));
    this.#studio = studio;
    this.#firstDirection = studio.camera.forward;
    this.#shift = turning.target.subtract(still.target);
    this.#growth = turning.reach / still.reach - 1;
  }

  /** Call it when the camera has moved. */
  follow(): void {
    const turn = this.#studio.camera.forward.distance(this.#firstDirection);
    if (turn > LEAST_TURN) this.widenTo(Math.min(turn / FULL_TURN, 1));
  }

  widenTo(share: number): void {
    if (share <= this.share) return;
    const { camera, target } = this.#studio;
    const zoom = (1 + share * this.#growth) / (1 + this.share * this.#growth);
    for (const point of [camera.position, target]) point.addScaled(this.#shift, share - this.share);
    if (camera instanceof OrthographicCamera) camera.height *= zoom;
    else camera.position.subtract(target).scale(zoom).add(target);
    this.share = share;
  }
}
