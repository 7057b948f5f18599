import {
  Box3,
  BoxHelper,
  FirstPersonControls,
  overlapBoxes,
  PerspectiveCamera,
  Quat,
  Vec3,
  type VoxelHit,
  type VoxelWorld,
} from "rastile";
import type { DemoContext } from "../gallery/demo.ts";
import { formatNumber } from "../gallery/dom.ts";
import { addCaption, addCrosshair, Hotbar } from "../gallery/hud.ts";
import { createStage, type Stage } from "../gallery/stage.ts";
import { addSwitch, type Switch } from "../gallery/switches.ts";
import { LOOK_SENSITIVITY, TouchControls } from "../gallery/touch.ts";
import { growIsland, HAZE, SKY_DISTANCE, START, sunnyDay } from "./island.ts";
import { eraseGame, type Game, GameStore, loadGame } from "./storage.ts";
import { BLOCK_NAMES, BLOCKS, iconOf } from "./tiles.ts";
import { Walker } from "./walker.ts";

const REACH = 6;
/** It begins behind the camera, so that even the nearest blocks look blue. */
const WATER_FOG = { color: 0x2466b0, near: -26, far: 32 };
const HOTBAR_BLOCKS = BLOCK_NAMES.filter((name) => name !== "water");
/** The outline stands this far off its block, whose faces would hide half of it. */
const OUTLINE_GAP = 0.004;
/** A notch of a wheel, in pixels. A touchpad sends many smaller steps. */
const WHEEL_NOTCH = 50;
const [LEFT_BUTTON, MIDDLE_BUTTON, RIGHT_BUTTON] = [0, 1, 2];
const NEIGHBOURS = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 0, 1],
  [0, 0, -1],
  [0, 1, 0],
];

function boxOf({ x, y, z }: { x: number; y: number; z: number }, gap = 0): Box3 {
  return new Box3([x - gap, y - gap, z - gap], [x + 1 + gap, y + 1 + gap, z + 1 + gap]);
}

function newGame(): Game {
  return { world: growIsland(), feet: new Vec3().copy(START), facing: new Quat().setEuler(-0.05, 0, 0) };
}

class BlocksPage {
  readonly #context: DemoContext;
  readonly #day = sunnyDay();
  readonly #scene = this.#day.scene;
  readonly #camera = new PerspectiveCamera({ fov: 70, near: 0.05, far: SKY_DISTANCE });
  readonly #outline = new BoxHelper(new Box3(), { color: 0x10121a });
  readonly #walker = new Walker(this.#camera, START);
  readonly #controls: FirstPersonControls;
  readonly #hotbar: Hotbar;
  readonly #occlusion: Switch<boolean>;
  #world!: VoxelWorld;
  #store!: GameStore;
  #withdrawSaveError: (() => void) | undefined;

  constructor(context: DemoContext, { canvas, layout, pane, play }: Stage) {
    const { signal, own } = context;
    this.#context = context;
    this.#outline.material.lineWidth = 2;
    own(this.#scene).add(this.#outline);
    this.#controls = own(
      new FirstPersonControls(this.#camera, canvas, { lookOnly: true, sensitivity: LOOK_SENSITIVITY }),
    );
    const slots = HOTBAR_BLOCKS.map((name) => ({ name, background: iconOf(name) }));
    this.#hotbar = new Hotbar(layout, slots, signal);
    this.#occlusion = addSwitch(pane, "Ambient occlusion", true, (isOn: boolean) => {
      this.#world.ambientOcclusion = isOn;
    });
    addSwitch(pane, "Shadows", false, (isOn: boolean) => (this.#day.sun.castsShadows = isOn));
    pane.addButton({ title: "New world" }).on("click", () => this.#startAgain());
    this.#enter(this.#storedGame() ?? newGame());
    this.#listen(canvas);
    this.#followStorage();

    const [caption, showCrosshair] = [addCaption(layout), addCrosshair(layout)];
    new TouchControls(layout, signal, {
      Jump: "Space",
      Break: () => this.#use(LEFT_BUTTON),
      Place: () => this.#use(RIGHT_BUTTON),
      Sneak: "ShiftLeft",
    });
    play({ scene: this.#scene, camera: this.#camera }, (dt) => {
      caption.textContent = this.#update(dt);
      showCrosshair(this.#controls.isCaptured ? "aiming" : "waiting");
    });
  }

  #storedGame(): Game | undefined {
    try {
      return loadGame();
    } catch (error) {
      this.#context.report(error);
      return undefined;
    }
  }

  #enter({ world, feet, facing }: Game, formerStore?: GameStore): void {
    this.#world?.dispose();
    this.#world = world;
    this.#scene.add(world);
    this.#walker.moveTo(world, feet);
    this.#camera.quaternion = facing;
    this.#occlusion.show(world.ambientOcclusion);
    // These vectors are the body's and the camera's own, so the store sees the player move.
    const live = { world, feet: this.#walker.body.position, facing: this.#camera.quaternion };
    this.#store = new GameStore(live, formerStore);
  }

  #startAgain(): void {
    // Asked even when all is saved, since it is the saved world that goes.
    if (!confirm("Start again, and lose what you have built?")) return;
    void this.#context.attempt(() => {
      this.#enter(newGame());
      eraseGame();
    });
  }

  #followStorage(): void {
    const { signal, guard } = this.#context;
    const reload = (): void => {
      const [feet, facing] = [this.#walker.body.position.clone(), this.#camera.quaternion.clone()];
      this.#enter({ world: this.#storedGame()?.world ?? growIsland(), feet, facing }, this.#store);
    };
    addEventListener("storage", ({ key }) => this.#store.follow(key) || reload(), { signal });
    // A page in the back/forward cache has missed those events.
    addEventListener("pageshow", ({ persisted }) => persisted && reload(), { signal });
    // Edits are saved as they are made. These save where the player stands.
    document.addEventListener("visibilitychange", () => this.#save(), { signal });
    addEventListener("pagehide", () => this.#save(), { signal });
    signal.addEventListener("abort", () => this.#save());
    guard(() => (this.#store.hasUnsavedEdits ? "the blocks that could not be saved" : undefined));
  }

  #listen(canvas: HTMLCanvasElement): void {
    canvas.addEventListener("mousedown", ({ button }) => this.#controls.isCaptured && this.#use(button));
    let turned = 0;
    const onWheel = ({ deltaY, deltaMode }: WheelEvent): void => {
      turned += deltaMode === WheelEvent.DOM_DELTA_PIXEL ? deltaY : deltaY * WHEEL_NOTCH;
      if (Math.abs(turned) < WHEEL_NOTCH) return;
      this.#hotbar.chosen += Math.sign(turned);
      turned = 0;
    };
    canvas.addEventListener("wheel", onWheel, { passive: true });
  }

  /** Returns the caption. */
  #update(dt: number): string {
    const [world, walker] = [this.#world, this.#walker];
    this.#controls.update(dt);
    walker.update(world, this.#controls, dt);
    const fog = walker.isInWater(world) ? WATER_FOG : HAZE;
    Object.assign(this.#scene, { fog, background: fog.color });
    this.#day.sky.follow(this.#camera, dt).visible = fog === HAZE;
    const hit = this.#aim();
    this.#outline.set(hit ? boxOf(hit, OUTLINE_GAP) : new Box3());

    const { position, onGround } = walker.body;
    const state = walker.isInWater(world, 0) ? "In the water" : onGround ? "On the ground" : "In the air";
    const target =
      hit && `${world.blockTypes[world.getBlock(hit.x, hit.y, hit.z)].name} at ${hit.x}, ${hit.y}, ${hit.z}`;
    return `${state} at ${Array.from(position, (value) => formatNumber(value, 1)).join(", ")}\n${target ? `Facing ${target}` : ""}`;
  }

  #aim(): VoxelHit | null {
    return this.#world.raycast(this.#camera.position, this.#camera.forward, REACH);
  }

  #use(button: number): void {
    const [world, hit] = [this.#world, this.#aim()];
    if (!hit) return;
    const { x, y, z } = hit;
    if (button === LEFT_BUTTON) {
      const isWet = NEIGHBOURS.some(([dx, dy, dz]) => world.getBlock(x + dx, y + dy, z + dz) === BLOCKS.water);
      this.#store.setBlock(x, y, z, isWet ? BLOCKS.water : 0);
    } else if (button === MIDDLE_BUTTON) {
      this.#hotbar.chosen = world.getBlock(x, y, z) - 1;
    } else if (button === RIGHT_BUTTON) {
      const place = new Vec3(x, y, z).add(hit.normal);
      if (overlapBoxes(boxOf(place), this.#walker.body.box)) return;
      this.#store.setBlock(place.x, place.y, place.z, BLOCKS[HOTBAR_BLOCKS[this.#hotbar.chosen]]);
    }
    this.#save();
  }

  #save(): void {
    try {
      this.#store.save();
      this.#withdrawSaveError?.();
    } catch (error) {
      const message = `The world could not be saved. ${(error as Error).message}`;
      this.#withdrawSaveError = this.#context.report(new Error(message));
    }
  }
}

export async function openBlocks(context: DemoContext): Promise<void> {
  const stage = await createStage(context);
  if (!context.signal.aborted) new BlocksPage(context, stage);
}
