// What the game's events look like.
import { Group, Material, type Vec3 } from "rastile";
import { paint } from "../../content/textures.ts";
import type { Aircraft } from "../rules/aircraft.ts";
import type { GameEvent } from "../rules/game.ts";
import { flameMaterial, vaporMaterial } from "../scenery/puff.ts";
import { type ParticleKind, Particles } from "./particles.ts";

// biome-ignore format: a table
const KINDS = {
  smoke:    { seconds: 2.4,  sizes: [2, 8],    colors: [[0.1, 0.1, 0.1], [0.5, 0.5, 0.52]],     opacity: 0.5,  scatter: 3,  drag: 2,   rise: 2 },
  soot:     { seconds: 3.6,  sizes: [3, 15],   colors: [[0.01, 0.01, 0.01], [0.11, 0.1, 0.1]],  opacity: 0.8,  scatter: 6,  drag: 2,   rise: 3 },
  pall:     { seconds: 3.4,  sizes: [3, 34],   colors: [[0.1, 0.03, 0], [0.06, 0.06, 0.06]],    opacity: 0.85, scatter: 36, drag: 1.8, rise: 7 },
  flame:    { seconds: 0.4,  sizes: [4, 8],    colors: [[6, 2.2, 0.45], [0.8, 0.08, 0.01]],     opacity: 1,    scatter: 6,  drag: 3,   rise: 2 },
  fireball: { seconds: 1.1,  sizes: [6, 20],   colors: [[9, 3.4, 0.9], [1, 0.1, 0.01]],         opacity: 1,    scatter: 55, drag: 2.2, rise: 6 },
  spray:    { seconds: 1.8,  sizes: [4, 15],   colors: [[1.1, 1.1, 1.1], [0.9, 1, 1.1]],        opacity: 0.9,  scatter: 18, drag: 0.9, rise: -26 },
  plume:    { seconds: 0.8,  sizes: [2, 8],    colors: [[1, 1, 0.95], [0.9, 0.9, 0.85]],        opacity: 0.8,  scatter: 2,  drag: 3,   rise: -4 },
  muzzle:   { seconds: 0.06, sizes: [2.6, 1],  colors: [[2, 0.8, 0.2], [1, 0.3, 0.05]],         opacity: 1,    scatter: 0,  drag: 0,   rise: 0 },
  spark:    { seconds: 0.4,  sizes: [2.4, 1],  colors: [[2, 1, 0.3], [1, 0.2, 0.02]],           opacity: 1,    scatter: 28, drag: 1,   rise: -20 },
  ember:    { seconds: 1.5,  sizes: [2, 0.6],  colors: [[4, 0.8, 0.1], [1, 0.15, 0.02]],        opacity: 1,    scatter: 85, drag: 1.2, rise: -30 },
  flash:    { seconds: 0.3,  sizes: [30, 70],  colors: [[1, 0.6, 0.3], [0.4, 0.08, 0.01]],      opacity: 1,    scatter: 0,  drag: 2,   rise: 0 },
} satisfies Record<string, ParticleKind>;

/** Metres between the puffs of a trail. */
const PUFF_SPACING = 3;

function glowMaterial(): Material {
  const map = paint(32, (u, v) => [255, 255, 255, 255 * Math.max(1 - 2 * Math.hypot(u - 0.5, v - 0.5), 0) ** 2]);
  return new Material({ map, shading: "unlit", blending: "additive", fog: false });
}

export class Pyrotechnics {
  readonly node = new Group();
  readonly #puffs = new Particles(vaporMaterial(), 1200);
  readonly #flames = new Particles(flameMaterial(), 400);
  readonly #glows = new Particles(glowMaterial(), 300);
  /** How far each smoking aircraft has flown since its last puff. */
  readonly #sincePuff = new WeakMap<Aircraft, number>();

  constructor() {
    this.node.add(this.#puffs.sprites, this.#flames.sprites, this.#glows.sprites);
  }

  clear(): void {
    for (const particles of [this.#puffs, this.#flames, this.#glows]) particles.clear();
  }

  show(event: GameEvent): void {
    if (event.type === "missed") this.#puffs.emit(KINDS.plume, 1, event.point, [0, 22, 0]);
    if (!("aircraft" in event)) return;
    const [{ type, point }, { velocity }] = [event, event.aircraft];
    if (type === "fired") this.#glows.emit(KINDS.muzzle, 1, point, velocity);
    else if (type === "hit") this.#glows.emit(KINDS.spark, 6, point, velocity);
    else if (type === "downed") this.#explode(point, velocity.scale(0.6));
    else if (point.y > 0) this.#explode(point, velocity.set(0, 25, 0));
    else for (const speed of [15, 35, 55, 75]) this.#puffs.emit(KINDS.spray, 8, point, [0, speed, 0]);
  }

  /** A damaged aircraft smokes, and one that is shot down burns. */
  trail(aircraft: Aircraft, dt: number): void {
    const { health, position, forward, speed, velocity } = aircraft;
    if (health > 0.6) return;
    let behind = (this.#sincePuff.get(aircraft) ?? 0) + speed * dt;
    while (behind > PUFF_SPACING) {
      behind -= PUFF_SPACING;
      const point = position.clone().addScaled(forward, -behind);
      this.#puffs.emit(health > 0.3 ? KINDS.smoke : KINDS.soot, 1, point);
      if (health === 0) this.#flames.emit(KINDS.flame, 1, point, velocity);
    }
    this.#sincePuff.set(aircraft, behind);
  }

  update(dt: number, eye: Vec3): void {
    for (const particles of [this.#puffs, this.#flames, this.#glows]) particles.update(dt, eye);
  }

  #explode(point: Vec3, velocity: Vec3): void {
    this.#puffs.emit(KINDS.pall, 10, point, velocity.clone().scale(0.5));
    this.#flames.emit(KINDS.fireball, 24, point, velocity);
    this.#flames.emit(KINDS.ember, 40, point, velocity);
    this.#glows.emit(KINDS.flash, 1, point, velocity);
  }
}
