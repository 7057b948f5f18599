import { type CellGrid, type Mesh, Pose, type Vec3 } from "rastile";
import type { Target } from "./shots.ts";

export interface EnemyKind {
  radius: number;
  hitPoints: number;
  speed: number;
  reloadSeconds: number;
}

export const DRONE: EnemyKind = { radius: 1.6, hitPoints: 3, speed: 6, reloadSeconds: 1.8 };
export const CORE: EnemyKind = { radius: 3.5, hitPoints: 16, speed: 0, reloadSeconds: 1.1 };

const SIGHT_RANGE = 56;
/** A drone closes in to this distance, and then circles. */
const FIGHTING_RANGE = 16;
const FLASH_SECONDS = 0.15;

/** A drone, or the reactor's core, which only spins. It shoots at what it can see. */
export class Enemy implements Target {
  readonly mesh: Mesh;
  readonly kind: EnemyKind;
  hitPoints: number;
  readonly #pose: Pose;
  #seconds = Math.random() * 10;
  #reload = 1 + Math.random();
  #flash = 0;

  constructor(mesh: Mesh, kind: EnemyKind, position: Vec3) {
    this.mesh = mesh;
    this.kind = kind;
    this.hitPoints = kind.hitPoints;
    this.#pose = new Pose({ position, forward: [0, 0, 1] }).applyTo(mesh);
  }

  get position(): Vec3 {
    return this.#pose.position;
  }

  get radius(): number {
    return this.kind.radius;
  }

  hit(): void {
    this.hitPoints--;
    this.#flash = 1;
  }

  /** Returns whether it fires. */
  update(dt: number, grid: CellGrid, prey: Vec3): boolean {
    const [pose, { speed, radius, reloadSeconds }] = [this.#pose, this.kind];
    const toPrey = prey.clone().subtract(pose.position);
    const distance = toPrey.length();
    const sees = distance < SIGHT_RANGE && grid.lineOfSight(pose.position, prey);
    this.#seconds += dt;
    if (sees && speed > 0) {
      pose.lookAlong(pose.forward.lerp(toPrey.normalize(), Math.min(4 * dt, 0.4)), [0, 1, 0]);
      const drift = pose.right.scale(Math.sin(this.#seconds)).addScaled(pose.up, 0.4 * Math.cos(1.7 * this.#seconds));
      drift.addScaled(toPrey, Math.tanh((distance - FIGHTING_RANGE) / 4));
      grid.moveSphere(pose.position, radius, drift.scale(speed * dt));
    } else {
      pose.yaw(0.6 * dt);
    }
    pose.applyTo(this.mesh);

    this.#flash = Math.max(this.#flash - dt / FLASH_SECONDS, 0);
    this.mesh.flash = [this.#flash, this.#flash, this.#flash];
    this.mesh.tint = grid.tintAt(pose.position);
    if (sees) this.#reload -= dt;
    if (this.#reload > 0) return false;
    this.#reload = reloadSeconds;
    return true;
  }
}
