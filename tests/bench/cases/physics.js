import {
  Geometry,
  InstancedMesh,
  Material,
  Mesh,
  raycast,
  sphereContacts,
  sphereGeometry,
  VoxelBody,
  VoxelWorld,
} from "rastile";
import { place } from "../scenes/poses.js";
import { Random, times } from "../scenes/random.js";
import { trefoil } from "../scenes/shapes.js";
import { sampleMs, warmUp } from "../timing.js";

export const url = import.meta.url;
export const unit = "µs";

const CALLS_PER_LAP = 500;
const WARM_UP_MS = 200;
const SAMPLE_MS = 100;
const FRAME_SECONDS = 1 / 60;

/** Columns of random heights, so that bodies keep meeting walls and ledges. */
function roughGround(random) {
  const world = new VoxelWorld();
  const stone = world.defineBlock();
  for (let column = 0; column < 64 * 64; column++) {
    const [x, z] = [(column % 64) - 32, (column >> 6) - 32];
    world.fill([x, 0, z], [x + 1, Math.floor(random.between(1, 4)), z + 1], stone);
  }
  return world;
}

/** Each call puts a body back where it had come to rest, and moves it. */
function moveBodies(random, { speed, seconds, preventFalling }) {
  const world = roughGround(random);
  const body = new VoxelBody();
  return times(CALLS_PER_LAP, () => {
    const start = new VoxelBody({ position: [random.between(-20, 20), 5, random.between(-20, 20)] }).move(world, 1);
    const velocity = random.point(speed);
    return () => {
      Object.assign(body, { position: start.position, velocity });
      return body.move(world, seconds, { preventFalling }).position.y;
    };
  });
}

function castRays(random, node, reach) {
  return times(CALLS_PER_LAP, () => {
    const [origin, direction] = [random.point(reach), random.point(1)];
    return () => raycast(node, origin, direction)?.distance ?? 0;
  });
}

const knot = (random) => new Mesh(new Geometry(trefoil(1000, 50, random)));

/** Each makes the calls of a lap. They give a number of their result, so that the compiler cannot drop them. */
const CASES = {
  "body-walk": (random) => moveBodies(random, { speed: 5, seconds: FRAME_SECONDS }),
  "body-sneak": (random) => moveBodies(random, { speed: 2, seconds: FRAME_SECONDS, preventFalling: true }),
  "body-long-step": (random) => moveBodies(random, { speed: 78, seconds: 0.1 }),
  "ray-mesh": (random) => castRays(random, knot(random), 3),
  "ray-1000-instances": (random) => {
    const balls = new InstancedMesh(sphereGeometry(), new Material(), 1000);
    times(balls.count, (index) => balls.setMatrixAt(index, place(random.point(20), { angle: random.angle() })));
    return castRays(random, balls, 20);
  },
  "sphere-mesh": (random) => {
    const mesh = knot(random);
    return times(CALLS_PER_LAP, () => {
      const first = 3 * Math.floor(random.between(0, mesh.geometry.vertexCount));
      const center = random.point(0.05).map((offset, axis) => offset + mesh.geometry.positions[first + axis]);
      return () => sphereContacts(mesh, center, 0.1).length;
    });
  },
};

export function list() {
  return Object.keys(CASES).map((name) => ({ name, revision: 1 }));
}

/** The time of one call. */
export async function measure(name) {
  const calls = CASES[name](new Random(1));
  const lap = () => {
    const total = calls.reduce((sum, call) => sum + call(), 0);
    if (!(total > 0)) throw new Error(`The results of ${name} add up to ${total}`);
  };
  await warmUp(lap, WARM_UP_MS);
  return (1000 * (await sampleMs(lap, SAMPLE_MS))) / CALLS_PER_LAP;
}
