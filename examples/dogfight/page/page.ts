// Ties the game to the page: its modes, the card that each shows, and the switches.
import type { DemoContext } from "../../gallery/demo.ts";
import { element, formatNumber } from "../../gallery/dom.ts";
import { fittedFov } from "../../gallery/framing.ts";
import { addCaption } from "../../gallery/hud.ts";
import { onKeyPress } from "../../gallery/keyboard.ts";
import { createStage, type Stage } from "../../gallery/stage.ts";
import { addSwitch, choices } from "../../gallery/switches.ts";
import { GameView } from "../action/game-view.ts";
import { Random } from "../numbers.ts";
import { Game, LAST_WAVE } from "../rules/game.ts";
import { Land } from "../rules/land.ts";
import { Pilot } from "../rules/pilot.ts";
import { createScenery, type Scenery } from "../scenery/scenery.ts";
import { Card } from "./card.ts";
import { Hud } from "./hud.ts";
import { Input } from "./input.ts";
import { Sights } from "./sights.ts";
import "./style.css";

/** Behind the title, and after a victory, the computer flies. */
type Mode = "title" | "playing" | "paused" | "over";

const FOV = { wide: 56, tallest: 84 };
const TARGET_FPS = 30;
/** How long a game's end is watched before a card covers it. */
const LAST_SECONDS = 2.5;

class DogfightPage {
  readonly #context: DemoContext;
  readonly #stage: Stage;
  readonly #land: Land;
  readonly #view: GameView;
  readonly #input: Input;
  readonly #hud = new Hud();
  readonly #sights = new Sights();
  readonly #card = new Card();
  readonly #overlay = element("div", { className: "dogfight" });
  #mode: Mode = "title";
  #game!: Game;
  #autopilot!: Pilot;
  #secondsOver = 0;
  #gamesStarted = 0;
  #bestScore = 0;
  #stopDrawing: (() => void) | undefined;

  constructor(context: DemoContext, stage: Stage, land: Land, scenery: Scenery) {
    this.#context = context;
    this.#stage = stage;
    this.#land = land;
    this.#view = context.own(new GameView(land, scenery));
    this.#input = new Input(stage.layout, context.signal);
    const pause = element("button", { className: "pause", ariaLabel: "Pause", onclick: () => this.#pause() });
    this.#overlay.append(this.#sights.element, this.#hud.element, this.#input.touch.element, pause, this.#card.element);
    stage.layout.view.append(this.#overlay);
    this.#addSwitches(scenery);
    this.#listen();
    this.#start("title");
  }

  #start(mode: "title" | "playing"): void {
    const seed = ++this.#gamesStarted;
    this.#game = new Game(this.#land, seed);
    this.#autopilot = new Pilot(this.#game.player, this.#land, new Random(-seed));
    this.#secondsOver = 0;
    this.#enter(mode);
  }

  #startAnew(): void {
    if (this.#context.mayDiscard()) this.#start("playing");
  }

  #enter(mode: Mode): void {
    this.#mode = this.#overlay.dataset.mode = mode;
    this.#showCard();
    this.#stopDrawing?.();
    if (mode !== "paused") this.#stopDrawing = this.#stage.play(this.#view, (dt) => this.#update(dt));
  }

  #showCard(): void {
    const [card, { fate, isWon, score, wave }] = [this.#card, this.#game];
    const start = (): void => this.#startAnew();
    const ending = isWon ? "Victory" : fate === "crashed" ? "Crashed" : "Shot down";
    const result = `${formatNumber(score)} points${isWon ? "" : `, in wave ${wave} of ${LAST_WAVE}`}. Your best is ${formatNumber(this.#bestScore)}.`;
    const show: Record<Mode, () => void> = {
      title: () =>
        card.show(
          "Dogfight",
          `Shoot down ${LAST_WAVE} waves. Follow the red arrows, and fire when your sight turns amber.`,
          { Fly: start },
        ),
      playing: () => card.hide(),
      paused: () => card.show("Paused", "", { Resume: () => this.#enter("playing"), Restart: start }),
      over: () => card.show(ending, result, { "Fly again": start }),
    };
    show[this.#mode]();
  }

  /** Tells whether there was a game to pause. */
  #pause(): boolean {
    if (this.#mode !== "playing") return false;
    this.#enter("paused");
    return true;
  }

  #update(dt: number): void {
    const [game, view, { renderer, canvas }] = [this.#game, this.#view, this.#stage];
    const size = { width: canvas.clientWidth, height: canvas.clientHeight };
    const controls = this.#input.read(dt);
    const isAutomatic = this.#mode === "title" || game.isWon;
    const events = game.update(dt, isAutomatic ? this.#autopilot.decide(dt, game.enemies[0]) : controls);
    view.camera.fov = Math.min(fittedFov(FOV.wide, renderer), FOV.tallest);
    view.update(game, events, dt);
    if (this.#mode === "playing") {
      this.#hud.show(game, events);
      this.#sights.show(game, view.camera, size);
      this.#bestScore = Math.max(this.#bestScore, game.score);
    }
    this.#sights.element.hidden = game.isOver;

    if (game.isOver) this.#secondsOver += dt;
    if (this.#secondsOver < LAST_SECONDS) return;
    if (this.#mode === "title") this.#start("title");
    else if (this.#mode === "playing") this.#enter("over");
  }

  #listen(): void {
    const { signal, guard, onEscape } = this.#context;
    onKeyPress(signal, (code) => {
      if (code === "KeyP" && this.#mode === "paused") this.#enter("playing");
      else if (code === "KeyP") this.#pause();
      else if (code === "KeyR") this.#startAnew();
      else if (code === "Enter" && document.activeElement === document.body) this.#card.choose();
    });
    addEventListener("blur", () => this.#pause(), { signal });
    onEscape(() => this.#pause());
    guard(() =>
      this.#mode !== "title" && !this.#game.isOver && this.#game.score > 0 ? "the game that is under way" : undefined,
    );
  }

  #addSwitches({ sun }: Scenery): void {
    const { pane, renderer } = this.#stage;
    Object.assign(renderer, { antialias: "msaa", targetFps: TARGET_FPS, lodError: 1.5 });
    const rates = { options: { "30 fps": 30, "60 fps": 60, "Full size": 0 } };
    addSwitch(pane, "Hold", TARGET_FPS, (fps) => (renderer.targetFps = fps || null), rates);
    addSwitch(
      pane,
      "Antialias",
      renderer.antialias,
      (kind) => (renderer.antialias = kind),
      choices(["none", "fxaa", "msaa"]),
    );
    addSwitch(pane, "Shadows", sun.castsShadows, (isOn) => (sun.castsShadows = isOn));
    addSwitch(pane, "Up dives", false, (isOn) => (this.#input.isInverted = isOn));
  }
}

export async function openDogfight(context: DemoContext): Promise<void> {
  const stage = await createStage(context);
  const caption = addCaption(stage.layout);
  caption.textContent = "Making the islands…";
  await new Promise(requestAnimationFrame);
  const land = new Land();
  new DogfightPage(context, stage, land, await createScenery(land));
  caption.remove();
}
