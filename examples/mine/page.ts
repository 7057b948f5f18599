// Ties the game to the page: keys, modes, switches and files.
import { CellGrid, FlightControls, type Mesh, OrbitControls, PerspectiveCamera, Pose, type SceneFog } from "rastile";
import type { DemoContext } from "../gallery/demo.ts";
import { acceptFiles, download } from "../gallery/files.ts";
import { onKeyPress } from "../gallery/keyboard.ts";
import { createStage, type Stage } from "../gallery/stage.ts";
import { addSwitch, choices, type Switch } from "../gallery/switches.ts";
import { LOOK_SENSITIVITY, TouchControls } from "../gallery/touch.ts";
import { Editor } from "./editor.ts";
import { Effects } from "./effects.ts";
import { Game, HAZE } from "./game.ts";
import { Hud, type Mode, TOUCH_BUTTONS } from "./hud.ts";
import { digMine, SHIP_RADIUS } from "./level.ts";
import { type MineMaterials, mineMaterials } from "./materials.ts";
import { randomVector } from "./sparks.ts";
import "./style.css";

const FOGS: Record<string, SceneFog | null> = {
  linear: { color: HAZE, near: 30, far: 150 },
  exponential: { color: HAZE, density: 0.018 },
  none: null,
};
const BRUSHES = ["rock", "rubble", "brick", "plating", "lava"] as const;
const FIELD_OF_VIEW = 70;
const SHAKE_SECONDS = 0.6;
const SHAKE_RADIANS = 0.03;

function readMap(name: string, bytes: ArrayBuffer, materials: MineMaterials): CellGrid {
  try {
    const map = CellGrid.fromBytes(bytes, { materials: Object.values(materials) });
    if (map.getBounds().isEmpty) throw new Error("It is solid rock, with no room for the ship");
    return map;
  } catch (cause) {
    throw new Error(`${name} cannot be opened as a map. ${(cause as Error).message}`);
  }
}

class MinePage {
  readonly #context: DemoContext;
  readonly #stage: Stage;
  readonly #materials = mineMaterials();
  /** The controls move the ship. The camera copies it and adds the shake, which must not steer. */
  readonly #ship = new PerspectiveCamera({ fov: FIELD_OF_VIEW });
  readonly #camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW, near: 0.2, far: 160 });
  readonly #hud = new Hud();
  readonly #controls: FlightControls;
  readonly #effects: Effects;
  readonly #touch: TouchControls;
  readonly #settings = { headlight: true, ambient: 0.06, fog: "linear", brush: "brick" as (typeof BRUSHES)[number] };
  #switches!: { editing: Switch<boolean>; brush: Switch<(typeof BRUSHES)[number]> };
  #level!: { game: Game; editor: Editor; marker: Mesh };
  /** What is edited and saved. Each game is played on a copy, whose doors open and whose roof falls. */
  #map!: CellGrid;
  #savedVersion = 0;
  #mode: Mode = "fly";
  #leaveMode = (): void => {};
  /** A press counts for one frame at least, however soon it ends. */
  #trigger = { isHeld: false, wasPulled: false };
  #shake = 0;

  constructor(context: DemoContext, stage: Stage) {
    this.#context = context;
    this.#stage = stage;
    const handling = { speed: 20, radius: SHIP_RADIUS, sensitivity: LOOK_SENSITIVITY };
    this.#controls = context.own(new FlightControls(this.#ship, stage.canvas, handling));
    stage.layout.view.append(this.#hud.element);
    stage.layout.tools.append(this.#hud.keys);
    this.#touch = new TouchControls(stage.layout, context.signal, {});
    this.#effects = new Effects(stage);
    this.#addSwitches();
    this.#listen();
    this.#load(digMine(this.#materials));
    context.guard(() => this.#unsavedWork());
    context.onEscape(() => {
      if (this.#mode === "fly") return false;
      this.#enter("fly");
      return true;
    });
  }

  dispose(): void {
    this.#leaveMode();
    this.#level.game.dispose();
    this.#map.dispose();
  }

  #unsavedWork(): string | undefined {
    if (this.#map.version !== this.#savedVersion) return "the changes to the map that you have not saved";
    return this.#level.game.isUnderWay ? "the game that is under way" : undefined;
  }

  #load(map: CellGrid): void {
    const former = this.#map;
    this.#map = map;
    this.#savedVersion = map.version;
    this.#startGame();
    former?.dispose();
  }

  #startGame(): void {
    const [former, grid, { rubble }] = [this.#level, this.#map.clone(), this.#materials];
    const say = (message: string): void => this.#hud.say(message);
    const game = new Game(grid, this.#ship, rubble, {
      say,
      shake: (strength) => (this.#shake = Math.max(this.#shake, strength)),
      hurt: () => {
        this.#hud.hurt();
        this.#shake = Math.max(this.#shake, 0.5);
      },
    });
    const editor = new Editor({ map: this.#map, grid, camera: this.#ship, rubble, say });
    game.scene.add(editor.cursor);
    this.#level = { game, editor, marker: game.automap.addMarker(this.#ship.position, 0x7dffb0) };
    this.#controls.grid = grid;
    this.#controls.velocity.scale(0);
    this.#enter(this.#mode === "edit" ? "edit" : "fly");
    former?.game.dispose();
  }

  #enter(mode: Mode): void {
    const { game, editor, marker } = this.#level;
    this.#leaveMode();
    this.#mode = mode;
    this.#hud.showMode(mode);
    this.#touch.buttons = TOUCH_BUTTONS[mode];
    this.#switches.editing.show(mode === "edit");
    this.#controls.enabled = mode !== "map";
    editor.cursor.visible = false;
    if (mode !== "map") {
      this.#leaveMode = this.#stage.play({ scene: game.scene, camera: this.#camera }, (dt) => this.#fly(dt));
      return;
    }
    const { automap } = game;
    new Pose().copy(this.#ship).applyTo(marker);
    automap.lines.material.lineWidth = 1.5 * devicePixelRatio;
    automap.focus(this.#ship, 22 * game.grid.cellSize);
    const orbit = new OrbitControls(automap.camera, this.#stage.canvas, { target: automap.target, maxDistance: 500 });
    this.#showState(`Map: ${automap.seenCount} cells seen`);
    const stop = this.#stage.play(automap, (dt) => {
      orbit.update(dt);
      automap.update(orbit.target);
      this.#effects.update(dt);
    });
    this.#leaveMode = () => {
      stop();
      orbit.dispose();
    };
  }

  #fly(dt: number): void {
    const [{ game, editor }, { headlight, ambient, fog, brush }] = [this.#level, this.#settings];
    const isEditing = this.#mode === "edit";
    this.#controls.update(dt);
    if (!isEditing) game.update(dt, this.#trigger.isHeld || this.#trigger.wasPulled);
    this.#trigger.wasPulled = false;
    this.#effects.update(dt);

    this.#shake = Math.max(this.#shake - dt / SHAKE_SECONDS, 0);
    const jolt = randomVector().scale(this.#shake * SHAKE_RADIANS);
    new Pose().copy(this.#ship).pitch(jolt.x).yaw(jolt.y).roll(jolt.z).applyTo(this.#camera);
    game.automap.explore(this.#camera);
    game.headlight.visible = headlight;
    game.ambient.intensity = isEditing ? Math.max(ambient, 0.3) : ambient;
    game.scene.fog = FOGS[fog];
    this.#showState(isEditing ? `${editor.update()}. Brush: ${brush}` : game.objective);
    if (game.shield > 0 || game.phase === "won") return;
    this.#hud.say("Ship lost. Try again");
    this.#startGame();
  }

  #showState(objective: string): void {
    const { shield, enemies, grid } = this.#level.game;
    this.#hud.show({ objective, shield, enemies: enemies.size, sector: `${grid.cellAt(this.#ship.position)}` });
  }

  #listen(): void {
    const { signal } = this.#context;
    const letGo = (): void => {
      this.#trigger.isHeld = false;
    };
    const onButton = ({ button }: MouseEvent): void => {
      if (button === 0 && this.#controls.isCaptured) this.#press(this.#mode === "edit" ? "KeyC" : "KeyF");
    };
    onKeyPress(signal, (code) => this.#press(code));
    addEventListener("keyup", ({ code }) => code === "KeyF" && letGo(), { signal });
    this.#stage.canvas.addEventListener("pointerdown", onButton, { signal });
    addEventListener("pointerup", ({ pointerType }) => pointerType === "mouse" && letGo(), { signal });
    addEventListener("blur", letGo, { signal });
  }

  #press(code: string): void {
    const [{ editor }, settings] = [this.#level, this.#settings];
    const toggle = (mode: Mode) => () => this.#enter(this.#mode === mode ? "fly" : mode);
    const brush = this.#materials[settings.brush];
    const actions: Record<Mode, Record<string, () => unknown>> = {
      fly: {
        KeyF: () => (this.#trigger = { isHeld: true, wasPulled: true }),
        KeyR: () => this.#effects.ping(this.#ship.position),
      },
      edit: {
        KeyC: () => editor.carve(brush),
        KeyV: () => editor.fill(brush),
        KeyT: () => editor.retexture(brush),
        KeyN: () => {
          settings.brush = BRUSHES[(BRUSHES.indexOf(settings.brush) + 1) % BRUSHES.length];
          this.#switches.brush.show(settings.brush);
        },
      },
      map: {},
    };
    Object.assign(actions[this.#mode], { KeyM: toggle("map"), KeyB: toggle("edit") })[code]?.();
  }

  #addSwitches(): void {
    const [{ pane, renderer }, settings] = [this.#stage, this.#settings];
    const view = pane.addFolder({ title: "Light and view", expanded: false });
    addSwitch(view, "Headlight", settings.headlight, (isOn) => (settings.headlight = isOn));
    addSwitch(view, "Ambient boost", settings.ambient, (level) => (settings.ambient = level), { min: 0, max: 1 });
    addSwitch(view, "Fog", settings.fog, (fog) => (settings.fog = fog), choices(Object.keys(FOGS)));
    addSwitch(view, "View distance", this.#camera.far, (far) => (this.#camera.far = far), {
      min: 20,
      max: 300,
      step: 1,
    });
    addSwitch(view, "Culling", renderer.culling, (isOn) => (renderer.culling = isOn));
    addSwitch(view, "Dynamic resolution", false, (isOn) => (renderer.targetFps = isOn ? 60 : null));

    const maps = pane.addFolder({ title: "Maps", expanded: false });
    this.#switches = {
      editing: addSwitch(maps, "Edit mode", false, (isOn) => this.#enter(isOn ? "edit" : "fly")),
      brush: addSwitch(maps, "Brush", settings.brush, (brush) => (settings.brush = brush), choices(BRUSHES)),
    };
    const chooseFile = acceptFiles(this.#context, { accept: ".cells" }, (files, signal) => this.#open(files, signal));
    maps.addButton({ title: "Save map" }).on("click", () => this.#save());
    maps.addButton({ title: "Open map" }).on("click", chooseFile);
    pane.addButton({ title: "New game" }).on("click", () => {
      if (this.#context.mayDiscard()) void this.#context.attempt(() => this.#load(digMine(this.#materials)));
    });
  }

  #save(): void {
    download("mine.cells", new Blob([this.#map.toBytes()]));
    this.#savedVersion = this.#map.version;
  }

  /** A file that cannot be read leaves the present map as it is. */
  async #open(files: File[], signal: AbortSignal): Promise<void> {
    const file = files.find(({ name }) => /^[^.].*\.cells$/i.test(name)) ?? files[0];
    const bytes = await file.arrayBuffer();
    signal.throwIfAborted();
    const map = readMap(file.name, bytes, this.#materials);
    if (!this.#context.mayDiscard()) return;
    this.#load(map);
    this.#hud.say(`Opened ${file.name}`);
  }
}

export async function openMine(context: DemoContext): Promise<void> {
  context.own(new MinePage(context, await createStage(context)));
}
