// The computer's pilots. They work the same controls as the player.
import { Vec3 } from "rastile";
import { clamp, type Random, wrapAngle } from "../numbers.ts";
import type { Aircraft, Controls } from "./aircraft.ts";
import { angleOff, GUN_RANGE, leadPoint } from "./gunnery.ts";
import type { Land } from "./land.ts";

const SAFE_HEIGHT = 55;
/** Nearer than this, an attack is broken off. */
const BREAK_DISTANCE = 110;
/** Farther than this, it boosts to catch up. */
const CHASE_DISTANCE = 320;
const LOOK_AHEAD_SECONDS = [0.4, 0.8, 1.3, 2, 3, 4.5];

/** The stick that brings the nose to a point. */
export function steerToward(aircraft: Aircraft, point: Vec3): Pick<Controls, "turn" | "climb"> {
  const { x, y, z } = point.clone().subtract(aircraft.position);
  return {
    turn: clamp(3 * wrapAngle(aircraft.heading - Math.atan2(-x, -z))),
    climb: clamp(4 * (Math.atan2(y, Math.hypot(x, z)) - aircraft.pitch)),
  };
}

/** The least pitch that clears the ground ahead. */
function safePitch({ position, heading, speed }: Aircraft, land: Land): number {
  const pitches = LOOK_AHEAD_SECONDS.map((seconds) => {
    const reach = seconds * speed;
    const ground = land.heightAt(position.x - reach * Math.sin(heading), position.z - reach * Math.cos(heading));
    const rise = ground + SAFE_HEIGHT - position.y;
    // Pulling out takes time, so a dive must not reach the safe height within two seconds.
    return Math.atan2(rise, rise < 0 ? Math.max(reach, 2 * speed) : reach);
  });
  return Math.max(...pitches);
}

/** Attacks in passes: it chases and fires in bursts, then breaks away, which gives its prey a turn. */
export class Pilot {
  readonly aircraft: Aircraft;
  readonly #land: Land;
  readonly #random: Random;
  /** Where it is breaking away to, if it is. */
  #refuge: Vec3 | undefined;
  /** Seconds until it changes between attacking and breaking away. */
  #patience: number;
  #clock: number;

  constructor(aircraft: Aircraft, land: Land, random: Random) {
    this.aircraft = aircraft;
    this.#land = land;
    this.#random = random;
    this.#patience = random.between(8, 14);
    this.#clock = random.between(0, 10);
  }

  /** With no prey, it circles over the middle of the map. */
  decide(dt: number, prey: Aircraft | undefined): Controls {
    const { aircraft } = this;
    const distance = prey?.position.distance(aircraft.position) ?? Infinity;
    this.#clock += dt;
    this.#patience -= dt;
    if (this.#refuge && this.#patience < 0) this.#attack();
    else if (!this.#refuge && (this.#patience < 0 || distance < BREAK_DISTANCE)) this.#breakAway();

    const goal = this.#refuge ?? (prey ? leadPoint(aircraft, prey) : new Vec3(0, 300, 0));
    const { turn, climb } = steerToward(aircraft, goal);
    const hasShot = !this.#refuge && distance < 0.75 * GUN_RANGE && angleOff(aircraft, goal) < 0.14;
    return {
      turn: this.#refuge ? 0.6 * turn + 0.3 * Math.sin(1.3 * this.#clock) : turn,
      climb: Math.max(climb, clamp(5 * (safePitch(aircraft, this.#land) - aircraft.pitch))),
      isFiring: hasShot && this.#clock % 1.8 < 1,
      isBoosting: prey !== undefined && !this.#refuge && distance > CHASE_DISTANCE,
    };
  }

  #attack(): void {
    this.#refuge = undefined;
    this.#patience = this.#random.between(7, 12);
  }

  #breakAway(): void {
    this.#refuge = this.#random.offset(1400);
    this.#refuge.y = this.#random.between(130, 380);
    this.#patience = this.#random.between(4, 7);
  }
}
