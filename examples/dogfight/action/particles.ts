import { InstancedSprite, type Material, Vec3, type Vec3Like } from "rastile";
import { easing, lerp, Random, smoothstep, TURN } from "../numbers.ts";

/** Pairs are at birth and at death. Colours are linear. */
export interface ParticleKind {
  seconds: number;
  sizes: [number, number];
  colors: [Vec3Like, Vec3Like];
  opacity: number;
  /** The most speed that it is thrown with, in any direction. */
  scatter: number;
  /** How quickly the air slows it to its `rise`, which is in metres a second. */
  drag: number;
  rise: number;
}

interface Particle {
  kind: ParticleKind;
  position: Vec3;
  velocity: Vec3;
  rotation: number;
  scale: number;
  /** From 0 at birth to 1 at death. */
  age: number;
}

/** Particles of one material. When it is full, a new one replaces the oldest. */
export class Particles {
  readonly sprites: InstancedSprite;
  readonly #slots: (Particle | undefined)[];
  readonly #random = new Random(4);
  #next = 0;

  constructor(material: Material, capacity: number) {
    this.sprites = new InstancedSprite(material, capacity);
    this.#slots = new Array(capacity);
    this.clear();
  }

  clear(): void {
    this.#slots.fill(undefined);
    this.sprites.setSizes(new Float32Array(this.#slots.length));
  }

  emit(kind: ParticleKind, count: number, position: Vec3, velocity: Vec3Like = Vec3.ZERO): void {
    const random = this.#random;
    for (let made = 0; made < count; made++) {
      this.#slots[this.#next] = {
        kind,
        position: position.clone(),
        velocity: random.offset(kind.scatter).add(velocity),
        rotation: random.between(0, TURN),
        scale: random.between(0.7, 1.3),
        age: 0,
      };
      this.#next = (this.#next + 1) % this.#slots.length;
    }
  }

  update(dt: number, eye: Vec3): void {
    const [{ sprites }, color] = [this, new Vec3()];
    for (const [index, particle] of this.#slots.entries()) {
      if (!particle) continue;
      const { kind, position, velocity, rotation, scale, age } = particle;
      const growth = 1 - (1 - age) ** 3;
      const size = scale * lerp(...kind.sizes, growth);
      // One that came close enough to fill the picture would cost much, and hide the game.
      const opacity = kind.opacity * smoothstep(1, 0.35, age) * smoothstep(1.5, 4, position.distance(eye) / size);
      sprites.setPositionAt(index, position);
      sprites.setSizeAt(index, opacity > 0.01 ? size : 0);
      sprites.setRotationAt(index, rotation + 0.6 * age);
      sprites.setColorAt(
        index,
        color
          .copy(kind.colors[0])
          .lerp(kind.colors[1], Math.min(growth / scale, 1))
          .toArray(),
      );
      sprites.setOpacityAt(index, opacity);

      if (age === 1) this.#slots[index] = undefined;
      particle.age = Math.min(age + dt / (kind.seconds * scale), 1);
      position.addScaled(velocity.lerp([0, kind.rise, 0], easing(kind.drag, dt)), dt);
    }
  }
}
