import { Geometry, Mesh, raycast } from "rastile";
import * as three from "three";
import { MeshBVH } from "three-mesh-bvh";
import { Random, times } from "../scenes/random.js";
import { trefoil } from "../scenes/shapes.js";
import { formatNumber } from "../table.js";
import { timeInTurns } from "../timing.js";

const RAY_COUNT = 5000;

/** From all around the mesh, at points within its bounds. */
function raysAt(bounds, random) {
  const { center, size } = bounds;
  return times(RAY_COUNT, () => {
    const origin = new three.Vector3(...random.point(1)).setLength(size.length()).add(center);
    const target = new three.Vector3(...random.point(0.5)).multiply(size).add(center);
    return new three.Ray(origin, target.sub(origin).normalize());
  });
}

function toThree({ positions, uvs, indices }) {
  return new three.BufferGeometry()
    .setAttribute("position", new three.Float32BufferAttribute(positions, 3))
    .setAttribute("uv", new three.Float32BufferAttribute(uvs, 2))
    .setIndex(indices);
}

/** Against the peer's shortest path: `raycastFirst` on its tree, with no mesh, matrix or `Raycaster` around it. */
export async function rays({ seed, rounds }) {
  const random = new Random(seed);
  const { positions, uvs, indices } = trefoil(1000, 50, random);
  const mesh = new Mesh(new Geometry({ positions, uvs, indices }));
  const tree = new MeshBVH(toThree({ positions, uvs, indices }));
  const theirRays = raysAt(mesh.getBounds(), random);
  const ourRays = theirRays.map(({ origin, direction }) => [origin.toArray(), direction.toArray()]);
  const castOurs = () => ourRays.map(([origin, direction]) => raycast(mesh, origin, direction)?.distance ?? -1);
  const castTheirs = () => theirRays.map((ray) => tree.raycastFirst(ray, three.DoubleSide)?.distance ?? -1);

  const theirDistances = castTheirs();
  const differing = castOurs().filter((distance, index) => Math.abs(distance - theirDistances[index]) > 1e-6);
  if (differing.length > 0) throw new Error(`${differing.length} of ${RAY_COUNT} rays disagree with three-mesh-bvh`);
  const hitShare = theirDistances.filter((distance) => distance >= 0).length / RAY_COUNT;

  const [ourMs, theirMs] = await timeInTurns([castOurs, castTheirs], rounds);
  const buildOurs = () =>
    raycast(new Mesh(new Geometry({ positions, uvs, indices })), mesh.getBounds().center, [0, 0, 1]);
  const buildTheirs = () => new MeshBVH(toThree({ positions, uvs, indices })).raycastFirst(theirRays[0]);
  const [ourBuildMs, theirBuildMs] = await timeInTurns([buildOurs, buildTheirs], rounds);
  const perRay = (ms) => `${formatNumber((1000 * ms) / RAY_COUNT)} µs`;
  return [
    {
      label: "speed over three-mesh-bvh, 100,000 triangles",
      value: theirMs / ourMs,
      unit: "x",
      atLeast: 1,
      detail: `${perRay(ourMs)} against ${perRay(theirMs)} a ray; ${Math.round(100 * hitShare)}% hit`,
    },
    {
      label: "the first ray, which builds the tree",
      value: ourBuildMs,
      unit: "ms",
      detail: `three-mesh-bvh: ${formatNumber(theirBuildMs)} ms`,
    },
  ];
}
