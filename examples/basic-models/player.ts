import { type FirstPersonControls, Quat, type SceneNode, sphereContacts, Vec3 } from "rastile";

export const BALL_RADIUS = 0.4;
const SPEED = 3.2;
const JUMP_SPEED = 6;
const GRAVITY = 16;
/** So short that the ball moves a fraction of its radius, and its centre never crosses a surface. */
const MAX_STEP_SECONDS = 1 / 100;
const MAX_PUSHES = 4;
/** A surface whose normal has a greater y can be stood on. */
const MIN_FLOOR_NORMAL_Y = 0.6;
const ARENA_RADIUS = 12;

/** A ball that rolls, jumps and falls, and is pushed out of the obstacles. */
export class Player {
  /** What it last ran into. */
  bumped: SceneNode | undefined;
  readonly #ball: SceneNode;
  readonly #obstacles: SceneNode;
  #rise = 0;
  #isStanding = true;

  constructor(ball: SceneNode, obstacles: SceneNode) {
    this.#ball = ball;
    this.#obstacles = obstacles;
  }

  update({ movement, jump }: FirstPersonControls, dt: number): void {
    const { position, quaternion } = this.#ball;
    if (jump && this.#isStanding) this.#rise = JUMP_SPEED;
    const steps = Math.ceil(dt / MAX_STEP_SECONDS);
    for (let step = 0; step < steps; step++) {
      this.#rise -= (GRAVITY * dt) / steps;
      position.addScaled([movement.x * SPEED, this.#rise, movement.z * SPEED], dt / steps);
      this.#collide();
    }
    if (movement.length() === 0) return;
    const roll = new Quat().setAxisAngle(Vec3.Y.clone().cross(movement), (SPEED * dt) / BALL_RADIUS);
    quaternion.copy(roll.multiply(quaternion).normalize());
  }

  #collide(): void {
    const { position } = this.#ball;
    this.#isStanding = false;
    // Resolving the deepest contact resolves most of the others too, so contacts are found again after each push.
    for (let push = 0; push < MAX_PUSHES; push++) {
      const [deepest] = sphereContacts(this.#obstacles, position, BALL_RADIUS);
      if (!deepest) break;
      position.addScaled(deepest.normal, deepest.penetration * 1.001);
      this.bumped = deepest.object;
      this.#isStanding ||= deepest.normal.y > MIN_FLOOR_NORMAL_Y;
      if (deepest.normal.y < -MIN_FLOOR_NORMAL_Y) this.#rise = Math.min(this.#rise, 0);
    }
    this.#isStanding ||= position.y <= BALL_RADIUS;
    if (this.#isStanding) this.#rise = Math.max(this.#rise, 0);
    const inward = Math.min(ARENA_RADIUS / Math.hypot(position.x, position.z), 1);
    position.set(position.x * inward, Math.max(position.y, BALL_RADIUS), position.z * inward);
  }
}
