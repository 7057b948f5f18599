import { element } from "../../gallery/dom.ts";
import { type Game, type GameEvent, LAST_WAVE } from "../rules/game.ts";

/** Setting the same text again would lay the page out for every frame. */
function write(target: HTMLElement, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

function flash(target: HTMLElement, text: string, milliseconds: number): void {
  target.textContent = text;
  target.animate({ opacity: [1, 1, 1, 0] }, milliseconds);
}

const GAUGES = ["Score", "Wave", "Enemies", "Speed", "Altitude"] as const;

/** The gauges and messages over the picture. */
export class Hud {
  readonly #gauges = GAUGES.map((label) => element("output", { ariaLabel: label, ariaLive: "off" }));
  readonly #armor = element("meter", { low: 0.3, high: 0.6, optimum: 1 });
  readonly #message = element("p", { className: "message", role: "status" });
  readonly #points = element("p", { className: "points" });
  readonly #warning = element("p", { className: "warning" });
  readonly #damage = element("div", { className: "damage" });
  readonly element = element(
    "div",
    { className: "gauges" },
    this.#damage,
    element(
      "section",
      {},
      ...GAUGES.map((label, index) => element("p", {}, label, this.#gauges[index])),
      element("label", {}, "Armour", this.#armor),
    ),
    this.#message,
    this.#points,
    this.#warning,
  );

  show(game: Game, events: GameEvent[]): void {
    const { score, wave, enemies, player } = game;
    const values = [score, wave, enemies.length, 3.6 * player.speed, Math.max(player.position.y, 0)];
    for (const [index, value] of values.entries()) write(this.#gauges[index], value.toFixed(0));
    if (this.#armor.value !== player.health) this.#armor.value = player.health;
    const warning = game.isGroundAhead ? "Pull up" : game.isOutOfBounds ? "Turning back" : "";
    write(this.#warning, game.isOver ? "" : warning);

    for (const event of events) {
      if (event.type === "wave") flash(this.#message, `Wave ${wave} of ${LAST_WAVE}`, 2500);
      if (event.type === "cleared") flash(this.#message, game.isWon ? "All clear" : "Wave cleared", 2500);
      if (event.type === "scored") flash(this.#points, `+${event.points}`, 1200);
      if (event.type === "hit" && event.aircraft === player) this.#damage.animate({ opacity: [1, 0] }, 350);
    }
  }
}
