// Ties the game to the page: keys, modes, switches and files.
import { CellGrid, FlightControls, type Mesh, OrbitControls, PerspectiveCamera, Pose, type SceneFog } from "rastile";
import type { DemoContext } from "../gallery/demo.ts";
import { element } from "../gallery/dom.ts";
import { download } from "../gallery/files.ts";
import { createStage, type Stage } from "../gallery/stage.ts";
import { addSwitch, choices, type Switch } from "../gallery/switches.ts";
import { Editor } from "./editor.ts";
import { Effects } from "./effects.ts";
import { Game, HAZE, SHIP_RADIUS } from "./game.ts";
import { Hud, type Mode } from "./hud.ts";
import { digMine } from "./level.ts";
import { mineMaterials } from "./materials.ts";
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

class MinePage {
  readonly #context: DemoContext;
  readonly #stage: Stage;
  readonly #materials = mineMaterials();
  /** The controls fly the one. The picture is taken with the other, which also shakes. */
  readonly #ship = new PerspectiveCamera({ fov: FIELD_OF_VIEW });
  readonly #camera = new PerspectiveCamera({ fov: FIELD_OF_VIEW, near: 0.2, far: 160 });
  readonly #hud = new Hud();
  readonly #controls: FlightControls;
  readonly #effects: Effects;
  readonly #settings = { headlight: true, ambient: 0.06, fog: "linear", brush: "brick" as (typeof BRUSHES)[number] };
  #switches!: { editing: Switch<boolean>; brush: Switch<(typeof BRUSHES)[number]> };
  #level!: { game: Game; editor: Editor; marker: Mesh };
  /** The map as it was opened or last edited, to start from again when the ship is lost. */
  #checkpoint!: CellGrid;
  #mode: Mode = "fly";
  #leaveMode = (): void => {};
  /** A press counts for one frame at least, however soon it ends. */
  #trigger = { isHeld: false, wasPulled: false };
  #shake = 0;

  constructor(context: DemoContext, stage: Stage) {
    this.#context = context;
    this.#stage = stage;
    this.#controls = context.own(new FlightControls(this.#ship, stage.canvas, { speed: 20, radius: SHIP_RADIUS }));
    stage.canvas.after(this.#hud.element);
    this.#effects = new Effects(stage);
    this.#addSwitches();
    this.#listen();
    this.#load(digMine(this.#materials));
  }

  dispose(): void {
    this.#leaveMode();
    this.#level.game.dispose();
    this.#checkpoint.dispose();
  }

  #load(grid: CellGrid): void {
    const former = this.#level;
    this.#keep(grid);
    const game = new Game(grid, this.#ship, this.#materials.rubble, {
      say: (message) => this.#hud.say(message),
      shake: (strength) => (this.#shake = Math.max(this.#shake, strength)),
      hurt: () => {
        this.#hud.hurt();
        this.#shake = Math.max(this.#shake, 0.5);
      },
    });
    const editor = new Editor(grid, this.#ship);
    game.scene.add(editor.cursor);
    this.#level = { game, editor, marker: game.automap.addMarker(this.#ship.position, 0x7dffb0) };
    this.#controls.grid = grid;
    this.#controls.velocity.scale(0);
    this.#enter(this.#mode === "edit" ? "edit" : "fly");
    former?.game.dispose();
  }

  #keep(grid: CellGrid): void {
    const former = this.#checkpoint;
    this.#checkpoint = grid.clone();
    former?.dispose();
  }

  #enter(mode: Mode): void {
    const { game, editor, marker } = this.#level;
    if (this.#mode === "edit") this.#keep(game.grid);
    this.#leaveMode();
    this.#mode = mode;
    this.#hud.showMode(mode);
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
    if (game.shield > 0) return;
    this.#hud.say("Ship lost. Try again");
    this.#load(this.#checkpoint.clone());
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
    const onKey = (event: KeyboardEvent): void => {
      const isForThePage =
        event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).matches("select, [type=text]");
      if (!isForThePage && !event.repeat) this.#press(event.code);
    };
    const onButton = ({ button }: MouseEvent): void => {
      if (button === 0 && this.#controls.isCaptured) this.#press(this.#mode === "edit" ? "KeyC" : "KeyF");
    };
    addEventListener("keydown", onKey, { signal });
    addEventListener("keyup", ({ code }) => code === "KeyF" && letGo(), { signal });
    this.#stage.canvas.addEventListener("pointerdown", onButton, { signal });
    for (const type of ["pointerup", "blur"]) addEventListener(type, letGo, { signal });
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
    maps
      .addButton({ title: "Save map" })
      .on("click", () => download("mine.cells", new Blob([this.#level.game.grid.toBytes()])));
    maps.addButton({ title: "Open map" }).on("click", () => this.#chooseFile());
    maps.addButton({ title: "New game" }).on("click", () => this.#load(digMine(this.#materials)));
  }

  /** A file that cannot be read leaves the present map as it is. */
  #chooseFile(): void {
    const { signal, report } = this.#context;
    const input = element("input", { type: "file", accept: ".cells" });
    const open = async (file: File): Promise<void> => {
      const bytes = await file.arrayBuffer();
      if (signal.aborted) return;
      this.#load(CellGrid.fromBytes(bytes, { materials: Object.values(this.#materials) }));
      this.#hud.say(`Opened ${file.name}`);
    };
    input.addEventListener("change", () => input.files?.[0] && open(input.files[0]).catch(report));
    input.click();
  }
}

export async function openMine(context: DemoContext): Promise<void> {
  context.own(new MinePage(context, await createStage(context)));
}
