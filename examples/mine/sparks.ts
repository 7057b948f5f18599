import { type Color, Glow, Group, PointLight, type SceneNode, Vec3 } from "rastile";

export const randomVector = (): Vec3 =>
  new Vec3(Math.random() - 0.5, Math.random() - 0.5, Math.random() - 0.5).scale(2);

/** Short-lived sparks and flashes of light. */
export class Sparks {
  readonly root = new Group();
  /** `animate` is given the share of the life that has gone by. */
  readonly #alive = new Set<{ node: SceneNode; age: number; seconds: number; animate(share: number): void }>();

  #add(node: SceneNode, seconds: number, animate: (share: number) => void): void {
    animate(0);
    this.root.add(node);
    this.#alive.add({ node, age: 0, seconds, animate });
  }

  burst(position: Vec3, color: Color, size: number): void {
    const center = position.clone();
    const light = new PointLight({ color, range: 6 + 3 * size });
    const ball = Object.assign(new Glow({ color }), { position: center }).add(light);
    this.#add(ball, 0.2 + size / 14, (share) => {
      ball.scale.set(1, 1, 1).scale(size * (1 + 1.5 * share));
      ball.material.opacity = 1 - share;
      light.intensity = 2.5 * (1 - share);
    });
    for (let count = 0; count < 3 * size; count++) {
      const [spark, flight] = [new Glow({ color, size: 0.4 + size / 10 }), randomVector().scale(1.3 * size)];
      this.#add(spark, 0.3 + Math.random() * 0.5, (share) => {
        spark.position.copy(center).addScaled(flight, share * (2 - share));
        spark.material.opacity = 1 - share * share;
      });
    }
  }

  update(dt: number): void {
    for (const entry of this.#alive) {
      entry.age += dt;
      if (entry.age < entry.seconds) entry.animate(entry.age / entry.seconds);
      else if (this.#alive.delete(entry)) entry.node.dispose();
    }
  }
}
