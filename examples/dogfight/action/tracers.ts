import { InstancedMesh, Mat4, Material, Quat, sphereGeometry, type Vec3 } from "rastile";
import type { Bullet } from "../rules/gunnery.ts";

const CAPACITY = 160;
const LENGTH = 22;

/** A streak behind each bullet. */
export class Tracers {
  readonly mesh = new InstancedMesh(
    sphereGeometry({ radius: 0.5, widthSegments: 4, heightSegments: 4 }),
    new Material({ shading: "unlit", fog: false }),
    CAPACITY,
  );

  constructor() {
    this.mesh.castsShadows = false;
  }

  show(bullets: Bullet[], eye: Vec3): void {
    const [matrix, turn] = [new Mat4(), new Quat()];
    this.mesh.setVisibilities(new Uint8Array(CAPACITY).fill(1, 0, bullets.length));
    for (const [index, { position, direction, flown, isPlayers }] of bullets.slice(0, CAPACITY).entries()) {
      const length = Math.min(flown, LENGTH);
      // Far ones are thicker, or they would fall between the pixels.
      const width = 0.05 + position.distance(eye) / 300;
      const middle = position.clone().addScaled(direction, -length / 2);
      this.mesh.setMatrixAt(index, matrix.compose(middle, turn.setLookDirection(direction), [width, width, length]));
      this.mesh.setColorAt(index, isPlayers ? 0xffe58a : 0xff4a2a);
    }
  }
}
