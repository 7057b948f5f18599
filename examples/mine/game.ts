// The rules: reach the reactor, destroy it, and get back to the hangar before the mine blows.
import {
  AmbientLight,
  Automap,
  type CellGrid,
  type CellHit,
  Glow,
  Group,
  Headlight,
  type Material,
  type Mesh,
  type PerspectiveCamera,
  Pose,
  Scene,
  type Vec3,
} from "rastile";
import { Doors } from "./doors.ts";
import { CORE, DRONE, Enemy } from "./enemy.ts";
import { CAVE_IN, type Cell, DRONES, FIELD_TAG, HANGAR, LAMPS, SHIP_RADIUS } from "./level.ts";
import { crystalModel, droneModel, glowingLight, reactorModel } from "./models.ts";
import { reactorCell, startPosition } from "./route.ts";
import { type Gun, Shots, type Target } from "./shots.ts";
import { Sparks } from "./sparks.ts";

export const HAZE = 0x05060a;
const FULL_SHIELD = 100;
const HIT_DAMAGE = 8;
const PICKUP_SHIELD = 20;
const PICKUP_REACH = 4;
const RELOAD_SECONDS = 0.16;
const SECONDS_PER_ROCK = 0.22;
/** Where a map has no hangar, this near the start counts as home. */
const HOME_REACH = 14;
const ESCAPE_SECONDS = 90;
const ALARM_BRIGHTNESS = 0.3;
const DUST = 0x806848;

export interface GameEvents {
  say(message: string): void;
  /** From 0 to 1. */
  shake(strength: number): void;
  hurt(): void;
}

export class Game {
  readonly grid: CellGrid;
  readonly scene = new Scene();
  readonly automap: Automap;
  readonly headlight: Headlight;
  readonly ambient = new AmbientLight({ color: 0xb0c0ff });
  readonly enemies = new Set<Enemy>();
  shield = FULL_SHIELD;
  phase: "attack" | "escape" | "won" = "attack";
  readonly #camera: PerspectiveCamera;
  readonly #rubble: Material;
  readonly #events: GameEvents;
  readonly #sparks = new Sparks();
  readonly #shots: Shots;
  readonly #doors: Doors;
  readonly #pickups = new Group();
  readonly #alarm = new AmbientLight({ color: 0xff2010, intensity: 0 });
  readonly #home: Vec3;
  readonly #ship: Target;
  readonly #cannon: Gun = {
    color: 0x50ff90,
    speed: 70,
    targets: () => this.enemies,
    onWall: (hit) => this.#strike(hit),
  };
  readonly #enemyGun: Gun = { color: 0xff5028, speed: 26, targets: () => [this.#ship] };
  readonly #looseRocks = [...CAVE_IN.cells];
  /** Until the next rock falls. It is `Infinity` before the cave-in starts. */
  #rockSeconds = Infinity;
  #escapeSeconds = ESCAPE_SECONDS;
  #reload = 0;
  #barrel = 1;
  #hasProgress = false;

  /** Playing changes the grid. It may be any map: drones and lamps whose cells are not open are left out. */
  constructor(grid: CellGrid, camera: PerspectiveCamera, rubble: Material, events: GameEvents) {
    this.grid = grid;
    this.#camera = camera;
    this.#rubble = rubble;
    this.#events = events;
    this.#shots = new Shots(grid, this.#sparks);
    this.#doors = new Doors(grid);
    this.#ship = { position: camera.position, radius: SHIP_RADIUS, hit: () => this.#takeHit() };
    this.headlight = new Headlight(camera, { color: 0xfff2dc, range: 44 });
    this.automap = new Automap(grid, {
      color: ({ blocker, tint }) => (blocker ? (blocker.tag === FIELD_TAG ? "cyan" : "orange") : (tint ?? "white")),
    });
    this.automap.scene.background = HAZE;
    this.scene.background = HAZE;
    this.scene.add(grid, this.headlight, this.ambient, this.#alarm, this.#sparks.root, this.#shots.root, this.#pickups);
    this.scene.add(this.#doors.root);
    this.#populate();
    this.#home = startPosition(grid);
    new Pose({ position: this.#home }).applyTo(camera);
  }

  /** Whether a door has been opened or an enemy destroyed, and the game is not yet won. */
  get isUnderWay(): boolean {
    return this.#hasProgress && this.phase !== "won";
  }

  get objective(): string {
    if (this.phase === "won") return "Mine cleared";
    if (this.phase === "escape") return `Get back to the hangar: ${Math.ceil(this.#escapeSeconds)} s`;
    const [{ grid }, { position, forward }] = [this, this.#camera];
    const reach = 3 * grid.cellSize;
    const blocker = grid.blockerNear(position, reach);
    if (blocker && !this.#doors.isOpening(blocker))
      return blocker.tag === FIELD_TAG ? "The reactor feeds this field" : "Shoot the door to open it";
    const wall = grid.raycast(position, forward, reach);
    return wall && this.#isRubble(wall) ? "Shoot the rubble to clear it" : "Find and destroy the reactor";
  }

  update(dt: number, isFiring: boolean): void {
    const { position } = this.#camera;
    this.#reload -= dt;
    if (isFiring && this.#reload <= 0) this.#fire();
    this.#doors.update(dt);
    this.#shots.update(dt);
    this.#sparks.update(dt);
    for (const enemy of this.enemies) {
      if (enemy.hitPoints <= 0) this.#destroy(enemy);
      else if (enemy.update(dt, this.grid, position)) this.#shots.fire(this.#enemyGun, enemy.position, position);
    }
    for (const pickup of [...this.#pickups.children]) {
      pickup.rotation.y += 3 * dt;
      if (pickup.position.distance(position) > PICKUP_REACH) continue;
      this.shield = Math.min(this.shield + PICKUP_SHIELD, FULL_SHIELD);
      pickup.dispose();
    }
    this.#caveIn(dt);
    if (this.phase === "escape") this.#countDown(dt);
  }

  dispose(): void {
    this.scene.dispose();
    this.automap.dispose();
  }

  #populate(): void {
    const { grid, scene } = this;
    for (const { cell, color, range } of LAMPS.filter(({ cell }) => grid.isOpen(cell))) {
      const node = glowingLight(color, range * grid.cellSize, 4).add(crystalModel(color, 0.45));
      scene.add(Object.assign(node, { position: grid.centerOf(cell) }));
    }
    const drone = droneModel();
    const spawn = (cell: Cell | undefined, build: () => Mesh, kind = DRONE): void => {
      if (!cell || !grid.isOpen(cell)) return;
      const enemy = new Enemy(build(), kind, grid.centerOf(cell));
      this.enemies.add(enemy);
      scene.add(enemy.mesh);
    };
    for (const cell of DRONES) spawn(cell, () => drone.clone());
    spawn(reactorCell(grid, this.#rubble), reactorModel, CORE);
    drone.dispose();
  }

  /** The two barrels take turns, and both aim at what is under the crosshair. */
  #fire(): void {
    const pose = new Pose().copy(this.#camera);
    const aim = pose.clone().move([0, 0, -40]).position;
    this.#shots.fire(this.#cannon, pose.move([0.55 * this.#barrel, -0.4, -0.6]).position, aim);
    this.#barrel = -this.#barrel;
    this.#reload = RELOAD_SECONDS;
  }

  /** Rubble gives way, so that the cave-in never traps the ship. */
  #strike(hit: CellHit): void {
    const { blocker, behind, cell } = hit;
    if (blocker && blocker.tag !== FIELD_TAG && !this.#doors.isOpening(blocker)) {
      this.#doors.open(blocker);
      this.#hasProgress = true;
      this.#events.say(`The ${blocker.tag || "door"} opens`);
    }
    if (!behind || !this.#isRubble(hit)) return;
    const end = behind.map((at) => at + 1);
    this.grid.carve(behind, end, { tint: this.grid.getCell(cell).tint });
    this.#sparks.burst(this.grid.centerOf(behind), DUST, 4);
  }

  #isRubble({ blocker, behind }: CellHit): boolean {
    return !blocker && behind !== null && this.grid.getCell(behind).material === this.#rubble;
  }

  #destroy(enemy: Enemy): void {
    this.enemies.delete(enemy);
    this.#hasProgress = true;
    enemy.mesh.dispose();
    this.#sparks.burst(enemy.position, 0xffa040, 3.5 * enemy.radius);
    this.#events.shake(enemy.kind === CORE ? 1 : 0.25);
    if (enemy.kind === CORE) {
      this.phase = "escape";
      this.grid.unseal(FIELD_TAG);
      this.#events.say("Reactor down. The east tunnel is open");
    } else {
      const pickup = crystalModel(0x60b0ff, 0.6).add(new Glow({ color: 0x3070ff, size: 3 }));
      this.#pickups.add(Object.assign(pickup, { position: enemy.position }));
    }
  }

  #takeHit(): void {
    if (this.phase === "won") return;
    this.shield -= HIT_DAMAGE;
    this.#events.hurt();
  }

  #countDown(dt: number): void {
    this.#escapeSeconds -= dt;
    this.#alarm.intensity = ALARM_BRIGHTNESS * Math.sin(Math.PI * this.#escapeSeconds) ** 2;
    this.#events.shake(0.3 * (1 - this.#escapeSeconds / ESCAPE_SECONDS));
    if (this.#isHome()) {
      this.phase = "won";
      this.#alarm.visible = false;
      this.#events.say("You made it out");
    } else if (this.#escapeSeconds <= 0) {
      this.shield = 0;
    }
  }

  #isHome(): boolean {
    const { position } = this.#camera;
    const isInHangar = this.grid.cellAt(position)?.every((at, axis) => at >= HANGAR.min[axis] && at < HANGAR.max[axis]);
    return isInHangar || position.distance(this.#home) <= HOME_REACH;
  }

  #caveIn(dt: number): void {
    const { grid } = this;
    const isPast = this.#camera.position.z < CAVE_IN.triggerZ * grid.cellSize;
    if (isPast && this.#rockSeconds === Infinity && this.#looseRocks.some((cell) => grid.isOpen(cell))) {
      this.#rockSeconds = 0;
      this.#events.say("Cave-in behind you!");
    }
    this.#rockSeconds -= dt;
    const cell = this.#rockSeconds <= 0 && this.#looseRocks.shift();
    if (!cell || !grid.isOpen(cell)) return;
    grid.solidify(cell, { material: this.#rubble });
    this.#sparks.burst(grid.centerOf(cell).add([0, 0, -grid.cellSize]), DUST, 4);
    this.#events.shake(0.7);
    this.#rockSeconds = SECONDS_PER_ROCK;
  }
}
