import {
  assignOptions,
  checkBoolean,
  checkInstance,
  checkNumber,
  checkOptions,
  checkPositive,
  orDefault,
  refuse,
} from "../check.ts";
import { Box3 } from "../math/box3.ts";
import { toPoint, Vec3, type Vec3Like } from "../math/vec3.ts";
import { type Axis, Hull, X, Y, Z } from "./hull.ts";
import { VoxelWorld } from "./voxel-world.ts";

export interface VoxelBodyOptions {
  /** The centre of the feet, in the world's blocks; the origin by default. */
  position?: Vec3Like | undefined;
  /** Along x and z; 0.6 by default. */
  width?: number | undefined;
  /** 1.8 by default. */
  height?: number | undefined;
  /** Blocks a second squared, downward; 32 by default. */
  gravity?: number | undefined;
  /** The greatest speed of a fall; 78 by default. */
  terminalVelocity?: number | undefined;
}

export interface MoveOptions {
  /** Stops a body that is on the ground at a ledge, as if it sneaked. False by default. */
  preventFalling?: boolean | undefined;
}

const OPTION_NAMES = ["position", "width", "height", "gravity", "terminalVelocity"] as const;

// One axis moves at a time, so a long move is cut into steps that keep it near its true curve. Collisions do not
// depend on that: each step is swept.
const LONGEST_STEP_SECONDS = 1 / 50;
const LONGEST_STEP_BLOCKS = 1;
const MOST_STEPS = 1000;
// A sweep takes time in proportion to its length and the body's size.
const LONGEST_MOVE = 1e6;
const LEAST_SIZE = 1e-3;
const GREATEST_SIZE = 1000;

function checkWorld(world: VoxelWorld): VoxelWorld {
  return checkInstance("world", world, VoxelWorld, "a VoxelWorld");
}

const DEFAULTS = { width: 0.6, height: 1.8, gravity: 32, terminalVelocity: 78 } as const;

/**
 * An upright box that falls, and slides along the solid blocks of a `VoxelWorld`. Every option is also a writable
 * property.
 *
 * @example
 * const body = new VoxelBody({ position: [0.5, 40, 0.5] });
 * if (body.onGround && controls.jump) body.velocity.y = 9;
 * body.move(world, dt, { preventFalling: controls.sneak });
 */
export class VoxelBody {
  readonly #position = new Vec3();
  readonly #velocity = new Vec3();
  #width: number = DEFAULTS.width;
  #height: number = DEFAULTS.height;
  #gravity: number = DEFAULTS.gravity;
  #terminalVelocity: number = DEFAULTS.terminalVelocity;
  #onGround = false;

  constructor(options: VoxelBodyOptions = {}) {
    assignOptions(this, "VoxelBody", options, OPTION_NAMES);
  }

  get position(): Vec3 {
    return this.#position;
  }
  set position(position: Vec3Like | undefined) {
    this.#position.copy(toPoint(orDefault(position, Vec3.ZERO), "position"));
  }

  /** Blocks a second. A collision zeroes the component that runs into it, and there is no friction. */
  get velocity(): Vec3 {
    return this.#velocity;
  }
  set velocity(velocity: Vec3Like) {
    this.#velocity.copy(toPoint(velocity, "velocity"));
  }

  get width(): number {
    return this.#width;
  }
  set width(width: number | undefined) {
    this.#width = checkNumber("width", orDefault(width, DEFAULTS.width), LEAST_SIZE, GREATEST_SIZE);
  }

  get height(): number {
    return this.#height;
  }
  set height(height: number | undefined) {
    this.#height = checkNumber("height", orDefault(height, DEFAULTS.height), LEAST_SIZE, GREATEST_SIZE);
  }

  get gravity(): number {
    return this.#gravity;
  }
  set gravity(gravity: number | undefined) {
    this.#gravity = checkNumber("gravity", orDefault(gravity, DEFAULTS.gravity), 0);
  }

  get terminalVelocity(): number {
    return this.#terminalVelocity;
  }
  set terminalVelocity(value: number | undefined) {
    const speed = orDefault(value, DEFAULTS.terminalVelocity);
    this.#terminalVelocity = speed === Infinity ? speed : checkPositive("terminalVelocity", speed);
  }

  /** Whether the last move left it standing on a block. */
  get onGround(): boolean {
    return this.#onGround;
  }

  /** The space that it takes, as a new box. */
  get box(): Box3 {
    const { x, y, z } = this.#position;
    const half = this.#width / 2;
    return new Box3([x - half, y, z - half], [x + half, y + this.#height, z + half]);
  }

  /** Whether any solid block reaches into it. One that it only touches does not count. */
  overlaps(world: VoxelWorld): boolean {
    return this.#hullIn(world).overlaps();
  }

  /** Falls and moves for `dt` seconds. Blocks that it is already in do not hold it. */
  move(world: VoxelWorld, dt: number, options: MoveOptions = {}): this {
    const { preventFalling = false } = checkOptions("VoxelBody.move", options, ["preventFalling"]);
    checkBoolean("preventFalling", preventFalling);
    const hull = this.#hullIn(world);
    const velocity = toPoint(this.#velocity, "velocity").toArray();
    velocity[Y] = Math.max(velocity[Y], -this.#terminalVelocity);
    const stepCount = this.#stepsFor(velocity, checkNumber("dt", dt, 0));
    const seconds = dt / stepCount;
    for (let step = 0; step < stepCount; step++) {
      if (!hull.slide(Y, this.#fall(velocity, seconds))) velocity[Y] = 0;
      const keepsFooting = preventFalling && velocity[Y] <= 0 && hull.isSupported();
      for (const axis of [X, Z] as Axis[]) {
        if (!hull.slide(axis, velocity[axis] * seconds, keepsFooting)) velocity[axis] = 0;
      }
    }
    this.#onGround = velocity[Y] <= 0 && hull.isSupported();
    this.#position.copy(hull.feet);
    this.#velocity.copy(velocity);
    return this;
  }

  #hullIn(world: VoxelWorld): Hull {
    return new Hull(checkWorld(world), toPoint(this.#position, "position").toArray(), this.#width, this.#height);
  }

  #stepsFor([x, y, z]: number[], dt: number): number {
    const lastFall = Math.min(this.#gravity * dt - y, this.#terminalVelocity);
    const distance = Math.max(Math.abs(x), Math.abs(y), Math.abs(z), lastFall) * dt;
    if (distance > LONGEST_MOVE) {
      refuse("A body's speed times dt", `at most ${LONGEST_MOVE} blocks`, distance, "out-of-range");
    }
    return Math.min(Math.ceil(Math.max(dt / LONGEST_STEP_SECONDS, distance / LONGEST_STEP_BLOCKS)), MOST_STEPS);
  }

  /** Applies gravity, and returns the change of height. It is exact, so a jump is as high at any frame rate. */
  #fall(velocity: number[], seconds: number): number {
    const before = velocity[Y];
    const after = Math.max(before - this.#gravity * seconds, -this.#terminalVelocity);
    const secondsGaining =
      after === -this.#terminalVelocity && after < before ? (before - after) / this.#gravity : seconds;
    velocity[Y] = after;
    return ((before + after) / 2) * secondsGaining + after * (seconds - secondsGaining);
  }
}
