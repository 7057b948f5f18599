import { type Camera, InstancedSprite, type Material, Vec3 } from "rastile";
import { clamp, Random, smoothstep } from "../numbers.ts";
import { TO_SUN } from "./daylight.ts";

const CLOUDS = 46;
const PUFFS_PER_CLOUD = 13;
const SHADED = new Vec3(0.66, 0.72, 0.84);
const SUNLIT = new Vec3(1.25, 1.17, 1.06);

interface Puff {
  position: Vec3;
  size: number;
  tilt: number;
  color: Vec3;
}

/** A cumulus: flat below, and heaped highest in the middle. */
function heap(base: Vec3, radius: number, random: Random): Puff[] {
  return Array.from({ length: PUFFS_PER_CLOUD }, () => {
    const offset = random.offset(1);
    const centrality = 1 - Math.hypot(offset.x, offset.z);
    offset.y = Math.abs(offset.y) * 0.7 * centrality + 0.15 * centrality;
    return {
      position: base.clone().addScaled(offset, 0.85 * radius),
      size: radius * (0.65 + 0.55 * centrality),
      tilt: random.between(-0.7, 0.7),
      color: SHADED.clone().lerp(SUNLIT, clamp(0.3 + 1.3 * offset.y + 0.4 * offset.dot(TO_SUN), 0, 1)),
    };
  });
}

/** Clouds to fly through. */
export class Clouds {
  readonly sprites: InstancedSprite;
  readonly #puffs: Puff[] = [];

  constructor(material: Material) {
    const random = new Random(3);
    for (let index = 0; index < CLOUDS; index++) {
      // A sunflower's spiral spreads them evenly. The far ones are larger, so that they still show.
      const [angle, distance] = [2.4 * index, 900 * Math.sqrt(index + 0.6)];
      const base = new Vec3(distance * Math.cos(angle), random.between(470, 720), distance * Math.sin(angle));
      this.#puffs.push(...heap(base, random.between(135, 210) + distance / 22, random));
    }
    this.sprites = new InstancedSprite(material, this.#puffs.length);
    this.sprites.setPositions(this.#puffs.flatMap(({ position }) => position.toArray()));
    this.sprites.setColors(this.#puffs.flatMap(({ color }) => color.toArray()));
  }

  /** Keeps the puffs upright as the camera rolls, and fades out those that would fill the picture. */
  follow({ position: eye, right, up }: Camera): void {
    const roll = Math.atan2(right.y, up.y);
    const opacities = this.#puffs.map(({ position, size }) => smoothstep(0.7, 1.8, position.distance(eye) / size));
    this.sprites.setOpacities(opacities);
    this.sprites.setSizes(this.#puffs.map(({ size }, index) => (opacities[index] > 0 ? size : 0)));
    this.sprites.setRotations(this.#puffs.map(({ tilt }) => tilt - roll));
  }
}
