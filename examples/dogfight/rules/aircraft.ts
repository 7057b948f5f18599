// Arcade flight: the stick sets the bank and the climb, and the aircraft levels itself. It cannot stall or turn over.
import { Quat, Vec3, type Vec3Like } from "rastile";
import { clamp, easing, lerp } from "../numbers.ts";

export interface Controls {
  /** From -1, left, to 1, right. */
  turn: number;
  /** From -1, down, to 1, up. */
  climb: number;
  isFiring: boolean;
  isBoosting: boolean;
}

export const HANDS_OFF: Controls = { turn: 0, climb: 0, isFiring: false, isBoosting: false };

export interface Performance {
  /** Metres a second, in level flight. */
  cruise: number;
  /** Radians a second, at full bank. */
  turnRate: number;
  /** How many hits bring it down. */
  armor: number;
}

export const CEILING = 1000;
const MAX_BANK = 1.15;
const MAX_PITCH = 1;
const PITCH_RATE = 0.95;
const BOOST = 1.6;

export class Aircraft {
  readonly performance: Performance;
  readonly position: Vec3;
  readonly quaternion = new Quat();
  readonly forward = new Vec3();
  /** Counter-clockwise from -z, as seen from above. */
  heading: number;
  pitch = 0;
  /** Positive with the right wing down. */
  bank = 0;
  speed: number;
  armor: number;
  /** Seconds until the guns can fire again. */
  reload = 0;
  #pitchRate = 0;

  constructor(performance: Performance, position: Vec3Like, heading: number) {
    this.performance = performance;
    this.position = new Vec3().copy(position);
    this.heading = heading;
    this.speed = performance.cruise;
    this.armor = performance.armor;
    this.#advance(0);
  }

  /** From 1, whole, to 0, shot down. */
  get health(): number {
    return Math.max(this.armor, 0) / this.performance.armor;
  }

  get velocity(): Vec3 {
    return this.forward.clone().scale(this.speed);
  }

  /** How fast its heading grows. */
  get yawRate(): number {
    return (-this.bank / MAX_BANK) * this.performance.turnRate;
  }

  /** Where a point of the aircraft is in the world. */
  toWorld(point: Vec3Like): Vec3 {
    return new Vec3().copy(point).rotate(this.quaternion).add(this.position);
  }

  fly(dt: number, { turn, climb, isBoosting }: Controls): void {
    this.bank = lerp(this.bank, turn * MAX_BANK, easing(4.5, dt));
    this.heading += this.yawRate * dt;

    const levelling = -0.45 * this.pitch * (1 - Math.abs(climb));
    const steepest = clamp((CEILING - this.position.y) / 150, -0.3, MAX_PITCH);
    const wanted = clamp(climb * PITCH_RATE + levelling, 3 * (-MAX_PITCH - this.pitch), 3 * (steepest - this.pitch));
    this.#pitchRate = lerp(this.#pitchRate, wanted, easing(9, dt));
    this.pitch += this.#pitchRate * dt;

    // A dive gains speed. A climb or a hard turn costs some, which tightens the turn.
    const pace = (isBoosting ? BOOST : 1) - 0.3 * this.forward.y - 0.12 * Math.abs(turn);
    this.speed = lerp(this.speed, this.performance.cruise * pace, easing(1.3, dt));
    this.#advance(dt);
  }

  /** Spins down, out of control. */
  fall(dt: number): void {
    this.bank += 3.5 * dt;
    this.pitch = lerp(this.pitch, -1.1, easing(0.6, dt));
    this.speed += 9 * dt;
    this.#advance(dt);
  }

  #advance(dt: number): void {
    this.quaternion.setEuler(this.pitch, this.heading, -this.bank, "YXZ");
    this.forward.set(0, 0, -1).rotate(this.quaternion);
    this.position.addScaled(this.forward, this.speed * dt);
    this.reload -= dt;
  }
}
