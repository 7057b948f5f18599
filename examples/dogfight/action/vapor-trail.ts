import { Geometry, Lines, Material, type Vec3 } from "rastile";

const POINTS = 32;
const SECONDS_PER_POINT = 0.05;

/** The line that a wing tip draws in a hard turn. */
export class VaporTrail {
  readonly lines: Lines;
  /** The newest is first. */
  readonly #points: { position: Vec3; density: number }[];
  #sincePoint = 0;

  constructor(position: Vec3) {
    this.#points = Array.from({ length: POINTS }, () => ({ position, density: 0 }));
    const material = new Material({ shading: "unlit", blending: "alpha", lineWidth: 1.5 });
    this.lines = new Lines(new Geometry(this.#vertices()), material, { mode: "strip" });
  }

  extend(dt: number, position: Vec3, density: number): void {
    this.#points[0] = { position, density };
    this.#sincePoint += dt;
    if (this.#sincePoint > SECONDS_PER_POINT) {
      this.#sincePoint = 0;
      this.#points.unshift(this.#points[0]);
      this.#points.pop();
    }
    this.lines.geometry.update(this.#vertices());
  }

  #vertices(): { positions: number[]; colors: number[] } {
    return {
      positions: this.#points.flatMap(({ position }) => position.toArray()),
      colors: this.#points.flatMap(({ density }, index) => [1, 1, 1, density * (1 - index / (POINTS - 1))]),
    };
  }
}
