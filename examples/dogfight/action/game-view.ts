import type { PerspectiveCamera, Scene } from "rastile";
import type { Aircraft } from "../rules/aircraft.ts";
import type { Game, GameEvent } from "../rules/game.ts";
import type { Land } from "../rules/land.ts";
import type { Scenery } from "../scenery/scenery.ts";
import { Actor } from "./actor.ts";
import { ChaseCamera } from "./chase-camera.ts";
import { createFighter } from "./fighter.ts";
import { Pyrotechnics } from "./pyrotechnics.ts";
import { Tracers } from "./tracers.ts";

/** Enemies are larger than life, to be seen from afar. */
const ENEMY_SCALE = 1.5;
const SHAKES: Partial<Record<GameEvent["type"], number>> = { fired: 0.08, hit: 0.6, downed: 1, crashed: 1 };

/** Shows a game in the scenery. */
export class GameView {
  readonly scene: Scene;
  readonly camera: PerspectiveCamera;
  readonly #scenery: Scenery;
  readonly #chase: ChaseCamera;
  readonly #pyrotechnics = new Pyrotechnics();
  readonly #tracers = new Tracers();
  readonly #actors = new Map<Aircraft, Actor>();
  readonly #playerModel = createFighter({ paint: 0xb0b8c0, trim: 0xf59a14, badge: 0x17408c });
  readonly #enemyModel = createFighter({ paint: 0xe02a1c, trim: 0x1c1c22, badge: 0x1c1c22 });
  #game: Game | undefined;

  constructor(land: Land, scenery: Scenery) {
    this.#scenery = scenery;
    this.#chase = new ChaseCamera(land);
    this.#enemyModel.scale.scale(ENEMY_SCALE);
    this.scene = scenery.scene.add(this.#pyrotechnics.node, this.#tracers.mesh);
    this.camera = this.#chase.camera;
  }

  /** Catches up with a game that has played on for `dt` seconds. */
  update(game: Game, events: GameEvent[], dt: number): void {
    if (game !== this.#game) {
      this.#game = game;
      this.#pyrotechnics.clear();
      this.#chase.cutTo(game.player);
    }
    this.#cast(game);
    for (const event of events) {
      this.#pyrotechnics.show(event);
      if (event.type === "hit") this.#actors.get(event.aircraft)?.showHit();
      if ("aircraft" in event && event.aircraft === game.player) this.#chase.shake(SHAKES[event.type] ?? 0);
    }
    for (const [aircraft, actor] of this.#actors) {
      actor.update(dt);
      this.#pyrotechnics.trail(aircraft, dt);
    }
    this.#chase.follow(game.player, dt);
    this.#pyrotechnics.update(dt, this.camera.position);
    this.#tracers.show(game.bullets, this.camera.position);
    this.#scenery.clouds.follow(this.camera);
    this.#scenery.forest.follow(this.camera);
  }

  dispose(): void {
    for (const node of [this.scene, this.#playerModel, this.#enemyModel]) node.dispose();
  }

  /** Gives each aircraft in the air an actor, and no other. */
  #cast({ aircraft: flying, player }: Game): void {
    for (const [aircraft, actor] of this.#actors) {
      if (flying.includes(aircraft)) continue;
      actor.node.dispose();
      this.#actors.delete(aircraft);
    }
    for (const aircraft of flying.filter((aircraft) => !this.#actors.has(aircraft))) {
      const actor = new Actor(aircraft, (aircraft === player ? this.#playerModel : this.#enemyModel).clone());
      this.#actors.set(aircraft, actor);
      this.scene.add(actor.node);
    }
  }
}
