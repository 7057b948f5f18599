import { type Camera, type FirstPersonControls, type Vec3Like, VoxelBody, type VoxelWorld } from "rastile";
import { START } from "./island.ts";
import { BLOCKS } from "./tiles.ts";

/** Speeds are in blocks a second. The jump clears one block and a quarter. */
const ON_LAND = { speed: 4.6, jump: 9, gravity: 32, terminalVelocity: 78 };
const IN_WATER = { speed: 2.6, jump: 3, gravity: 8, terminalVelocity: 2.5 };
const SNEAKING_SHARE = 0.3;
const EYE_HEIGHT = { upright: 1.62, sneaking: 1.3 };
/** Seconds in which the speed, or the eye's height, goes 63% of the way to where it should be. */
const EASING = 0.06;
const LOWEST_FALL = -40;

/** Walks, jumps, sneaks and swims, and carries the camera. */
export class Walker {
  readonly body: VoxelBody;
  readonly #camera: Camera;
  #eyeHeight = EYE_HEIGHT.upright;
  #isPushing = false;

  constructor(camera: Camera, position: Vec3Like) {
    this.#camera = camera;
    this.body = new VoxelBody({ position });
  }

  /** Whether there is water at that height above the feet; by default, at the eye. */
  isInWater(world: VoxelWorld, height = this.#eyeHeight): boolean {
    const { x, y, z } = this.body.position;
    return world.getBlock(Math.floor(x), Math.floor(y + height), Math.floor(z)) === BLOCKS.water;
  }

  /** Puts its feet at a point, or on top of what has been built there. */
  moveTo(world: VoxelWorld, position: Vec3Like): void {
    Object.assign(this.body, { position, velocity: [0, 0, 0] });
    while (this.body.overlaps(world)) this.body.position.y++;
  }

  update(world: VoxelWorld, { movement, jump, sneak }: FirstPersonControls, dt: number): void {
    const { body } = this;
    const { velocity } = body;
    const isSwimming = this.isInWater(world, 0.4);
    const { speed, gravity, terminalVelocity } = isSwimming ? IN_WATER : ON_LAND;
    const share = 1 - Math.exp(-dt / EASING);
    const pace = sneak ? speed * SNEAKING_SHARE : speed;
    velocity.lerp([movement.x * pace, velocity.y, movement.z * pace], share);
    // A swimmer who pushes against the bank leaps onto it.
    if (jump && isSwimming) velocity.y = this.#isPushing ? ON_LAND.jump : Math.max(velocity.y, IN_WATER.jump);
    else if (jump && body.onGround) velocity.y = ON_LAND.jump;

    const { x, z } = velocity;
    Object.assign(body, { gravity, terminalVelocity }).move(world, dt, { preventFalling: sneak });
    this.#isPushing = velocity.x !== x || velocity.z !== z;
    if (body.position.y < LOWEST_FALL) this.moveTo(world, START);
    this.#eyeHeight += ((sneak ? EYE_HEIGHT.sneaking : EYE_HEIGHT.upright) - this.#eyeHeight) * share;
    this.#camera.position.copy(body.position).y += this.#eyeHeight;
  }
}
