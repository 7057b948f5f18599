import { Box3, Group, Mat4, Quat, Vec3 } from "rastile";
import { Random, times } from "../scenes/random.js";
import { sampleMs, warmUp } from "../timing.js";

export const url = import.meta.url;
export const unit = "ns";

const INPUT_COUNT = 1024;
const CALLS_PER_LAP = 16 * INPUT_COUNT;
const WARM_UP_MS = 100;
const SAMPLE_MS = 100;

function createInputs() {
  const random = new Random(1);
  return times(INPUT_COUNT, () => {
    const point = new Vec3(...random.point(10));
    const rotation = new Quat().setAxisAngle(random.point(1), random.between(0, Math.PI));
    const matrix = new Mat4().compose(point, rotation, [1, 2, 3]);
    return { point, rotation, matrix, bounds: new Box3().include(point).include(random.point(10)) };
  });
}

const vector = new Vec3();
const quaternion = new Quat();
const matrix = new Mat4();

function chainOfNodes(depth) {
  const nodes = times(depth, () => new Group());
  for (let level = 1; level < depth; level++) nodes[level - 1].add(nodes[level]);
  return nodes;
}

/** Each makes an operation on two inputs. It gives a number of its result, so that the compiler cannot drop it. */
const OPERATIONS = {
  "vec3-cross-normalize": () => (a, b) => vector.copy(a.point).cross(b.point).normalize().x,
  "vec3-rotate": () => (a, b) => vector.copy(a.point).rotate(b.rotation).x,
  "vec3-transform": () => (a, b) => vector.copy(a.point).transform(b.matrix).x,
  "quat-from-euler": () => (a) => quaternion.setEuler(a.point.x, a.point.y, a.point.z).w,
  "quat-multiply": () => (a, b) => quaternion.copy(a.rotation).multiply(b.rotation).w,
  "quat-slerp": () => (a, b) => quaternion.copy(a.rotation).slerp(b.rotation, 0.3).w,
  "mat4-compose": () => (a, b) => matrix.compose(a.point, a.rotation, b.point).elements[0],
  "mat4-multiply": () => (a, b) => matrix.copy(a.matrix).multiply(b.matrix).elements[0],
  "mat4-invert": () => (a) => matrix.copy(a.matrix).invert().elements[0],
  "box3-transform": () => (a, b) => a.bounds.clone().transform(b.matrix).min.x,
  "node-move": () => {
    const node = new Group();
    return (a) => {
      node.position.copy(a.point);
      node.quaternion.copy(a.rotation);
      return node.position.x;
    };
  },
  "node-world-matrix": () => {
    const nodes = chainOfNodes(4);
    return (a) => {
      nodes[0].position.copy(a.point);
      return nodes.at(-1).worldMatrix.elements[12];
    };
  },
};

export function list() {
  return Object.keys(OPERATIONS).map((name) => ({ name, revision: 1 }));
}

/** The time of one call. */
export async function measure(name) {
  const inputs = createInputs();
  const operate = OPERATIONS[name]();
  const lap = () => {
    let total = 0;
    for (let call = 0; call < CALLS_PER_LAP; call++) {
      total += operate(inputs[call % INPUT_COUNT], inputs[(call + 1) % INPUT_COUNT]);
    }
    if (!Number.isFinite(total)) throw new Error(`The results of ${name} add up to ${total}`);
  };
  await warmUp(lap, WARM_UP_MS);
  return (1e6 * (await sampleMs(lap, SAMPLE_MS))) / CALLS_PER_LAP;
}
