import type { PerspectiveCamera, Vec3 } from "rastile";
import type { Size } from "../../gallery/demo.ts";
import { element } from "../../gallery/dom.ts";
import type { Game } from "../rules/game.ts";

/** How far from the picture's edge the arrows stay, in CSS pixels. */
const MARGIN = 28;

/** The gunsight, and for each enemy a bracket around it or an arrow toward it. */
export class Sights {
  readonly #reticle = element("div", { className: "gunsight" });
  readonly #markers: HTMLElement[] = [];
  readonly element = element("div", { className: "sights" }, this.#reticle);

  show({ player, enemies, target }: Game, camera: PerspectiveCamera, { width, height }: Size): void {
    const viewFromWorld = camera.worldMatrix.invert();
    const focalLength = height / 2 / Math.tan((camera.fov * Math.PI) / 360);

    /** Moves a mark over a point, or to the edge on its side. Tells whether the point is in view. */
    const place = ({ style }: HTMLElement, point: Vec3): boolean => {
      const { x, y, z } = point.clone().transform(viewFromWorld);
      const toEdge = Math.min((width / 2 - MARGIN) / Math.abs(x), (height / 2 - MARGIN) / Math.abs(y));
      const isInView = z < 0 && focalLength / -z < toEdge;
      const scale = isInView ? focalLength / -z : toEdge;
      style.translate = `${x * scale}px ${-y * scale}px`;
      style.rotate = isInView ? "" : `${Math.atan2(x, y)}rad`;
      return isInView;
    };

    place(this.#reticle, player.toWorld([0, 0, -400]));
    this.#reticle.classList.toggle("locked", target !== undefined);
    while (this.#markers.length < enemies.length) this.#markers.push(this.element.appendChild(element("div")));
    while (this.#markers.length > enemies.length) this.#markers.pop()?.remove();
    for (const [index, enemy] of enemies.entries()) {
      const marker = this.#markers[index];
      const className = place(marker, enemy.position) ? `bracket ${enemy === target ? "locked" : ""}` : "arrow";
      if (marker.className !== className) marker.className = className;
    }
  }
}
