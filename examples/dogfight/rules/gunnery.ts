import { Quat, Vec3 } from "rastile";
import { clamp } from "../numbers.ts";
import type { Aircraft } from "./aircraft.ts";

export const GUN_RANGE = 620;
const BULLET_SPEED = 520;

/** Where to aim so that a bullet meets the target, if that goes on turning as it does. */
export function leadPoint(shooter: Aircraft, target: Aircraft): Vec3 {
  const point = target.position.clone();
  for (let guess = 0; guess < 3; guess++) {
    const seconds = Math.min(point.distance(shooter.position), GUN_RANGE) / BULLET_SPEED;
    // The chord of an arc has the heading of its middle.
    const halfTurn = new Quat().setAxisAngle(Vec3.Y, (target.yawRate * seconds) / 2);
    point.copy(target.position).addScaled(target.velocity.rotate(halfTurn), seconds);
  }
  return point;
}

/** The angle between an aircraft's nose and a point. */
export function angleOff({ position, forward }: Aircraft, point: Vec3): number {
  return Math.acos(clamp(point.clone().subtract(position).normalize().dot(forward)));
}

/** The target in range that is nearest to the nose, if it is within `cone` radians of it. */
export function targetInSights(shooter: Aircraft, targets: Aircraft[], cone: number): Aircraft | undefined {
  let best: Aircraft | undefined;
  for (const target of targets) {
    if (target.position.distance(shooter.position) > GUN_RANGE) continue;
    const angle = Math.min(angleOff(shooter, target.position), angleOff(shooter, leadPoint(shooter, target)));
    if (angle < cone) [best, cone] = [target, angle];
  }
  return best;
}

export class Bullet {
  readonly position: Vec3;
  readonly direction: Vec3;
  readonly isPlayers: boolean;
  /** In metres. */
  flown = 0;

  constructor(position: Vec3, direction: Vec3, isPlayers: boolean) {
    this.position = position;
    this.direction = direction;
    this.isPlayers = isPlayers;
  }

  get isSpent(): boolean {
    return this.flown > 1.3 * GUN_RANGE;
  }

  /** Flies on, and gives the first target that it passed within `radius` of. */
  fly(dt: number, targets: Aircraft[], radius: number): Aircraft | undefined {
    const { position, direction } = this;
    const step = BULLET_SPEED * dt;
    const struck = targets.find((target) => {
      const offset = target.position.clone().subtract(position);
      return offset.addScaled(direction, -clamp(offset.dot(direction), 0, step)).length() < radius;
    });
    position.addScaled(direction, step);
    this.flown += step;
    return struck;
  }
}
