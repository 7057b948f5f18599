// The rules. They draw nothing, and tell what happened in events.
import { Quat, Vec3 } from "rastile";
import { Random } from "../numbers.ts";
import { Aircraft, type Controls, type Performance } from "./aircraft.ts";
import { Bullet, leadPoint, targetInSights } from "./gunnery.ts";
import type { Land } from "./land.ts";
import { Pilot, steerToward } from "./pilot.ts";

export type GameEvent =
  | { type: "fired" | "hit" | "downed" | "crashed"; aircraft: Aircraft; point: Vec3 }
  | { type: "missed"; point: Vec3 }
  | { type: "scored"; points: number }
  | { type: "wave" | "cleared" };

export const ARENA_RADIUS = 2500;
export const LAST_WAVE = 5;
const LONGEST_STEP = 1 / 60;
const SECONDS_BETWEEN_WAVES = 3;
/** A kill this soon after the last one is worth more. */
const STREAK_SECONDS = 10;
const COLLISION_DISTANCE = 7;

const PLAYER: Performance = { cruise: 88, turnRate: 1.05, armor: 32 };

/** `cone` is how far off the nose the guns still find their target, and `spread` how far they scatter, in radians. */
const PLAYER_GUNS = { interval: 0.075, cone: 0.13, spread: 0.014, hitRadius: 7 };
const ENEMY_GUNS = { interval: 0.14, cone: 0.1, spread: 0.06, hitRadius: 4.5 };

function enemyOfWave(wave: number): Performance {
  const skill = 1 - 0.85 ** (wave - 1);
  return { cruise: 68 + 26 * skill, turnRate: 0.55 + 0.45 * skill, armor: Math.round(8 + 8 * skill) };
}

export class Game {
  readonly land: Land;
  readonly player = new Aircraft(PLAYER, [350, 260, 900], 0.15);
  pilots: Pilot[] = [];
  /** Shot down, and still falling. */
  wrecks: Aircraft[] = [];
  bullets: Bullet[] = [];
  wave = 0;
  score = 0;
  /** How the game ended, once it has. */
  fate: "shot down" | "crashed" | undefined;
  readonly #random: Random;
  #events: GameEvent[] = [];
  #untilWave = 2;
  #streak = { kills: 0, secondsLeft: 0 };

  constructor(land: Land, seed: number) {
    this.land = land;
    this.#random = new Random(seed);
  }

  get enemies(): Aircraft[] {
    return this.pilots.map(({ aircraft }) => aircraft);
  }

  get isWon(): boolean {
    return this.wave === LAST_WAVE && this.pilots.length === 0 && !this.fate;
  }

  get isOver(): boolean {
    return this.isWon || this.fate !== undefined;
  }

  /** All that is in the air. */
  get aircraft(): Aircraft[] {
    return [...(this.fate ? [] : [this.player]), ...this.enemies, ...this.wrecks];
  }

  /** The enemy that the player's guns would follow. */
  get target(): Aircraft | undefined {
    return targetInSights(this.player, this.enemies, PLAYER_GUNS.cone);
  }

  /** The player is then turned back. */
  get isOutOfBounds(): boolean {
    const { position, forward } = this.player;
    const radius = Math.hypot(position.x, position.z);
    return radius > ARENA_RADIUS && position.x * forward.x + position.z * forward.z > -0.3 * radius;
  }

  get isGroundAhead(): boolean {
    const { position, velocity } = this.player;
    return [0.5, 1, 1.5, 2].some((seconds) => this.#isUnderground(position.clone().addScaled(velocity, seconds)));
  }

  /** Plays on in short steps, so that the frame rate does not change the rules. */
  update(dt: number, controls: Controls): GameEvent[] {
    this.#events = [];
    const steps = Math.ceil(dt / LONGEST_STEP);
    for (let step = 0; step < steps; step++) this.#step(dt / steps, controls);
    return this.#events;
  }

  #step(dt: number, controls: Controls): void {
    if (!this.fate) this.#flyPlayer(dt, controls);
    for (const pilot of this.pilots) this.#flyEnemy(dt, pilot);
    for (const wreck of this.wrecks) wreck.fall(dt);
    this.bullets = this.bullets.filter((bullet) => this.#flyBullet(dt, bullet));
    for (const aircraft of this.aircraft) if (this.#isUnderground(aircraft.position)) this.#crash(aircraft);
    this.#streak.secondsLeft -= dt;
    if (this.isOver || this.pilots.length > 0) return;
    this.#untilWave -= dt;
    if (this.#untilWave < 0) this.#startWave();
  }

  #flyPlayer(dt: number, controls: Controls): void {
    const { player } = this;
    const { turn } = this.isOutOfBounds ? steerToward(player, Vec3.ZERO) : controls;
    player.fly(dt, { ...controls, turn });
    if (controls.isFiring) this.#fire(player, this.enemies, PLAYER_GUNS);
  }

  #flyEnemy(dt: number, pilot: Pilot): void {
    const { aircraft } = pilot;
    const prey = this.fate ? undefined : this.player;
    const controls = pilot.decide(dt, prey);
    aircraft.fly(dt, controls);
    if (!prey) return;
    if (controls.isFiring) this.#fire(aircraft, [prey], ENEMY_GUNS);
    if (aircraft.position.distance(prey.position) > COLLISION_DISTANCE) return;
    this.#damage(prey, PLAYER.armor / 4);
    this.#damage(aircraft, aircraft.armor);
  }

  #fire(aircraft: Aircraft, targets: Aircraft[], guns: typeof PLAYER_GUNS): void {
    if (aircraft.reload > 0) return;
    aircraft.reload = guns.interval;
    const target = targetInSights(aircraft, targets, guns.cone);
    const aim = target ? leadPoint(aircraft, target) : aircraft.toWorld([0, 0, -400]);
    const muzzle = aircraft.toWorld([this.#random.between(-1, 1) < 0 ? -2.4 : 2.4, -0.2, -2]);
    const direction = aim.subtract(muzzle).normalize().add(this.#random.offset(guns.spread)).normalize();
    this.bullets.push(new Bullet(muzzle.clone(), direction, aircraft === this.player));
    this.#events.push({ type: "fired", aircraft, point: muzzle });
  }

  /** Tells whether it flies on. */
  #flyBullet(dt: number, bullet: Bullet): boolean {
    const struck = bullet.isPlayers
      ? bullet.fly(dt, this.enemies, PLAYER_GUNS.hitRadius)
      : bullet.fly(dt, this.isOver ? [] : [this.player], ENEMY_GUNS.hitRadius);
    if (struck) this.#damage(struck, 1);
    else if (this.#isUnderground(bullet.position)) this.#events.push({ type: "missed", point: bullet.position });
    else return !bullet.isSpent;
    return false;
  }

  #damage(aircraft: Aircraft, hits: number): void {
    aircraft.armor -= hits;
    this.#events.push({ type: aircraft.armor > 0 ? "hit" : "downed", aircraft, point: aircraft.position.clone() });
    if (aircraft.armor > 0) return;
    this.wrecks.push(aircraft);
    this.#lose(aircraft, "shot down");
  }

  #crash(aircraft: Aircraft): void {
    if (aircraft === this.player && this.isWon) return;
    this.#events.push({ type: "crashed", aircraft, point: aircraft.position.clone() });
    aircraft.armor = 0;
    if (this.wrecks.includes(aircraft)) this.wrecks = this.wrecks.filter((wreck) => wreck !== aircraft);
    else this.#lose(aircraft, "crashed");
  }

  /** An enemy that is chased into a hillside counts as a kill too. */
  #lose(aircraft: Aircraft, fate: Game["fate"]): void {
    if (aircraft === this.player) this.fate = fate;
    this.pilots = this.pilots.filter((pilot) => pilot.aircraft !== aircraft);
    if (this.fate) return;

    const kills = this.#streak.secondsLeft > 0 ? this.#streak.kills + 1 : 1;
    this.#streak = { kills, secondsLeft: STREAK_SECONDS };
    this.score += 100 * kills;
    this.#events.push({ type: "scored", points: 100 * kills });
    if (this.pilots.length > 0) return;

    this.player.armor = Math.min(this.player.armor + PLAYER.armor / 2, PLAYER.armor);
    this.#untilWave = SECONDS_BETWEEN_WAVES;
    this.#events.push({ type: "cleared" });
  }

  /** They come in a V, from ahead, or from the middle of the map if the player is leaving it. */
  #startWave(): void {
    this.wave++;
    const { x, y, z } = this.player.position;
    const toward = this.player.forward.clone().scale(1500).subtract([x, y, z]);
    const heading = Math.atan2(toward.x, toward.z) + this.#random.between(-0.2, 0.2);
    const facing = new Quat().setAxisAngle(Vec3.Y, heading);
    for (let index = 0; index < this.wave + 1; index++) {
      const rank = Math.ceil(index / 2);
      const place = new Vec3((-1) ** index * 70 * rank, 0, 1000 + 90 * rank).rotate(facing).add([x, 0, z]);
      place.y = Math.max(y, this.land.heightAt(place.x, place.z) + 160);
      const aircraft = new Aircraft(enemyOfWave(this.wave), place, heading);
      this.pilots.push(new Pilot(aircraft, this.land, this.#random));
    }
    this.#events.push({ type: "wave" });
  }

  #isUnderground({ x, y, z }: Vec3): boolean {
    return y < this.land.heightAt(x, z);
  }
}
