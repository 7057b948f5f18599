import {
  AmbientLight,
  CellGrid,
  createRenderer,
  Material,
  PerspectiveCamera,
  PointLight,
  Scene,
  Texture,
} from "rastile";
import { BenchError } from "../errors.js";
import { comparePictures } from "../pictures.js";
import { describeScene } from "../scenes/index.js";
import { Random, times } from "../scenes/random.js";
import { blocks } from "../scenes/textures.js";
import { toCellGrid, toRastile } from "../scenes/to-rastile.js";
import { compareStages } from "../stage.js";

/** Times two stages in turns. Gives the second's frame over the first's, and a picture of each. */
async function compare(stages, { size, rounds }) {
  const renderer = await createRenderer(size);
  const figure = await compareStages(renderer, stages, rounds);
  const pictures = [];
  for (const { scene, camera } of stages) pictures.push(await renderer.capture(scene, camera));
  await renderer.dispose();
  return { figure, pictures };
}

const SMALL = [32, 16, 32];
const LARGE = [160, 64, 160];

/**
 * A hall in the corner of a grid, which is tunnelled at every fourth cell along all three axes. A passage with two
 * bends joins the hall to the tunnels, so only portals that narrow can tell that those are out of sight.
 */
function warren(size, seed) {
  const material = new Material({ map: new Texture(blocks(128, [0x505860, 0xb8c0cc], 2, new Random(seed))) });
  const grid = new CellGrid({ size, material });
  for (let axis = 0; axis < 3; axis++) {
    const [across, up] = [(axis + 1) % 3, (axis + 2) % 3];
    for (let u = 2; u < size[across]; u += 4) {
      for (let v = 2; v < size[up]; v += 4) {
        const min = Object.assign([0, 0, 0], { [across]: u, [up]: v });
        grid.carve(min, Object.assign([...size], { [across]: u + 1, [up]: v + 1 }));
      }
    }
  }
  grid.fill([0, 0, 0], [26, 14, 26]).carve([3, 3, 3], [18, 10, 18]).roughen([1, 1, 1], [20, 12, 20], { seed });
  grid.carve([18, 6, 10], [23, 7, 11]).carve([22, 6, 10], [23, 7, 23]).carve([22, 6, 22], [27, 7, 23]);

  const camera = new PerspectiveCamera({ fov: 70, far: 1000 });
  const lamp = Object.assign(new PointLight({ range: 20 }), { position: [10, 7, 10] });
  const pose = (index) => {
    camera.position.set(4.3 + index, 5.6, 4.4 + index / 2);
    camera.lookAt([80, 20, 80]);
  };
  return { scene: new Scene().add(grid, lamp, new AmbientLight({ intensity: 0.2 })), camera, pose };
}

export async function largeGrid(options) {
  const { figure, pictures } = await compare([warren(SMALL, options.seed), warren(LARGE, options.seed)], options);
  if (comparePictures(...pictures).meanError > 0) throw new BenchError("The two grids do not show the same walls");
  return [{ label: "100 times the cells, over the small grid", atMost: 1.2, ...figure }];
}

/** The cavern, with lights that reach two cells, each just off a wall that its first view shows. */
function litCavern(lightCount, seed) {
  const description = { ...describeScene("cavern", seed), lamps: [] };
  const [stage, grid, random] = [toRastile(description), toCellGrid(description.cells), new Random(seed)];
  const { camera } = stage;
  stage.pose(0);
  times(lightCount, () => {
    const heading = camera.forward.addScaled(camera.right, random.between(-1.2, 1.2));
    const { point, normal } = grid.raycast(camera.position, heading.addScaled(camera.up, random.between(-0.7, 0.7)));
    const light = new PointLight({ color: random.color(), range: 2 * grid.cellSize });
    stage.scene.add(Object.assign(light, { position: point.addScaled(normal, grid.cellSize / 2) }));
  });
  return { ...stage, pose: () => {} };
}

export async function manyLights(options) {
  const { figure } = await compare([litCavern(4, options.seed), litCavern(64, options.seed)], options);
  return [{ label: "64 small lights in view, over 4", atMost: 2, ...figure }];
}
