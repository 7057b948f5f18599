import { Group, type Mesh, type SceneNode } from "rastile";
import { smoothstep } from "../numbers.ts";
import type { Aircraft } from "../rules/aircraft.ts";
import { WING_TIPS } from "./airframe.ts";
import { VaporTrail } from "./vapor-trail.ts";

const FLASH_SECONDS = 0.12;

/** An aircraft as it is seen: a model, and the trails of its wings. */
export class Actor {
  readonly node = new Group();
  readonly #aircraft: Aircraft;
  readonly #model: SceneNode;
  readonly #trails: VaporTrail[];
  #flash = 0;

  constructor(aircraft: Aircraft, model: SceneNode) {
    this.#aircraft = aircraft;
    this.#model = model;
    this.#trails = WING_TIPS.map(() => new VaporTrail(aircraft.position.clone()));
    this.node.add(model, ...this.#trails.map(({ lines }) => lines));
  }

  showHit(): void {
    this.#flash = 0.4;
  }

  update(dt: number): void {
    const { position, quaternion, bank, speed, performance, health } = this.#aircraft;
    const model = this.#model;
    model.position.copy(position);
    model.quaternion.copy(quaternion);
    model.find("propeller")?.rotate([0, 1, 0], 23 * dt);

    const airframe = model.find("airframe") as Mesh;
    airframe.flash = [this.#flash, 0.35 * this.#flash, 0.1 * this.#flash];
    airframe.tint = health > 0 ? 0xffffff : 0x605850;
    this.#flash = Math.max(this.#flash - dt / FLASH_SECONDS, 0);

    const strain = Math.max(smoothstep(0.3, 1.1, Math.abs(bank)), smoothstep(1.15, 1.5, speed / performance.cruise));
    for (const [index, trail] of this.#trails.entries()) {
      trail.extend(dt, WING_TIPS[index].clone().transform(model.worldMatrix), health > 0 ? 0.7 * strain : 0);
    }
  }
}
