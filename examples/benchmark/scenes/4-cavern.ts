import { CellGrid, Glow, Group, PointLight } from "rastile";
import { gradient, SPECTRUM, toHex } from "../../content/colors.ts";
import { mineMaterials } from "../../mine/materials.ts";
import type { BenchmarkScene } from "../scene.ts";

/** Steps of this share of a turn spread any number of things evenly. */
const GOLDEN_SHARE = 0.618034;
const LIGHT_RANGE = 7;

export default {
  name: "Cavern with point lights",
  unit: "lights",
  initialLoad: 32,
  maxLoad: 2048,
  async build() {
    const cavern = new CellGrid({ size: [40, 18, 40], cellSize: 2, material: mineMaterials().rock });
    // Dark walls, so that the point lights stand out against the page's directional light.
    cavern.carve([7, 6, 7], [33, 12, 33], { tint: 0xa0a0a0 }).roughen([1, 1, 1], [39, 17, 39], { seed: 2, depth: 4 });
    for (const x of [12, 26]) for (const z of [11, 19]) cavern.fill([x, 0, z], [x + 2, 18, z + 2]);
    cavern.position.set(-40, -18, -40);
    const lights = new Group();
    return {
      root: new Group().add(cavern, lights),
      eye: [0, 1, 20],
      target: [0, -1, 0],
      setLoad(count) {
        while (lights.children.length > count) lights.children.at(-1)?.dispose();
        while (lights.children.length < count) {
          const color = toHex(gradient(SPECTRUM, (lights.children.length * 0.37) % 1));
          lights.add(new PointLight({ color, range: LIGHT_RANGE }).add(new Glow({ color, size: 0.8 })));
        }
        // Many lights share the brightness of a few, or the walls would be white.
        for (const light of lights.children) (light as PointLight).intensity = 6 * Math.min(48 / count, 1);
      },
      animate(seconds) {
        lights.children.forEach((light, index, { length }) => {
          const angle = 2 * Math.PI * GOLDEN_SHARE * index + seconds / 4;
          const radius = 24 * Math.sqrt((index + 0.5) / length);
          light.position.set(radius * Math.cos(angle), index % 2 ? 5 : -5, radius * Math.sin(angle));
        });
      },
    };
  },
} satisfies BenchmarkScene;
