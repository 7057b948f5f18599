import { type CellGrid, type CellHit, type Color, Glow, Group, type Vec3 } from "rastile";
import { glowingLight } from "./models.ts";
import type { Sparks } from "./sparks.ts";

export interface Target {
  readonly position: Vec3;
  readonly radius: number;
  hit(): void;
}

export interface Gun {
  color: Color;
  speed: number;
  targets(): Iterable<Target>;
  onWall?(hit: CellHit): void;
}

/** Bolts in flight. Each carries a light along the walls. */
export class Shots {
  readonly root = new Group();
  readonly #grid: CellGrid;
  readonly #sparks: Sparks;
  readonly #flying = new Set<{ node: Group; heading: Vec3; gun: Gun }>();

  constructor(grid: CellGrid, sparks: Sparks) {
    this.#grid = grid;
    this.#sparks = sparks;
  }

  fire(gun: Gun, from: Vec3, toward: Vec3): void {
    const node = Object.assign(glowingLight(gun.color, 11, 1.8).add(new Glow({ size: 0.7 })), { position: from });
    this.root.add(node);
    this.#flying.add({ node, heading: toward.clone().subtract(from).normalize(), gun });
  }

  /** Each bolt tests its whole path for this frame, so none skips a wall or a target. */
  update(dt: number): void {
    for (const shot of this.#flying) {
      const { node, heading, gun } = shot;
      const wall = this.#grid.raycast(node.position, heading, gun.speed * dt);
      const [start, reach] = [node.position.clone(), wall?.distance ?? gun.speed * dt];
      const target = [...gun.targets()].find(({ position, radius }) => {
        const nearest = Math.min(Math.max(position.clone().subtract(start).dot(heading), 0), reach);
        return start.clone().addScaled(heading, nearest).distance(position) < radius;
      });
      node.position.addScaled(heading, reach);
      // A bolt that a cave-in has buried hits no wall, since walls are one-sided. It bursts where it is.
      if (!target && !wall && this.#grid.isOpen(this.#grid.cellAt(node.position))) continue;
      this.#sparks.burst(wall && !target ? wall.point.addScaled(wall.normal, 0.7) : start, gun.color, 1.4);
      if (target) target.hit();
      else if (wall) gun.onWall?.(wall);
      this.#flying.delete(shot);
      node.dispose();
    }
  }
}
