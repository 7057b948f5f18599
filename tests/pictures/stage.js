// Parts that the frozen pictures share. Changing one changes their digests.
import {
  AmbientLight,
  boxGeometry,
  DirectionalLight,
  Geometry,
  Material,
  Mesh,
  PerspectiveCamera,
  planeGeometry,
  Scene,
  sphereGeometry,
} from "rastile";
import { configured, noiseTexture } from "../support/scenes.js";

export const at = (position, node) => configured(node, { position });

export const cameraOn = (target, position, options) => at(position, new PerspectiveCamera(options)).lookAt(target);

export const sunlight = (options) => [
  new DirectionalLight({ direction: [-1, 3, 2], shadowMapSize: 256, ...options }),
  new AmbientLight({ intensity: 0.2 }),
];

export const vividTexture = (random, options) => noiseTexture(random, { contrast: 210, ...options });

export const ground = (options, size = 8) =>
  at(
    [0, -0.6, 0],
    new Mesh(planeGeometry({ width: size, depth: size }), new Material({ color: "darkgray", ...options })),
  );

/** A geometry with a second UV set and vertex colours added. */
function decorated(random, { positions, normals, indices, uvs, vertexCount }) {
  const colors = random.numbers(4 * vertexCount, 0.6, 1);
  return new Geometry({ positions, normals, indices, uvs, uvs2: uvs.toReversed(), colors });
}

/** For each set of material options, a ball in front of a mirrored box, side by side. */
export function samples(random, materials) {
  const ball = sphereGeometry({ radius: 0.55, widthSegments: 20, heightSegments: 12 });
  const box = decorated(random, boxGeometry());
  return materials.flatMap((options, index) => {
    const [x, material] = [1.2 * (index - (materials.length - 1) / 2), new Material(options)];
    const placement = { position: [x, 0.5, -1.4], rotation: random.vector(), scale: [-0.7, 0.9, 0.6] };
    return [at([x, 0, 0.3], new Mesh(ball, material)), configured(new Mesh(box, material), placement)];
  });
}

/** The nodes, seen from the front and above. About four `samples` fill the picture. */
export function tabletop(nodes, settings) {
  const scene = configured(new Scene(), { background: 0x203040 }, settings).add(...nodes);
  return { scene, camera: cameraOn([0, 0.1, 0], [0.3, 2.2, 4.4], { fov: 45 }) };
}

/** An entry of a table of pictures for each value, named by `prefix` and the value. */
export const pictureForEach = (prefix, values, build) =>
  Object.fromEntries(values.map((value) => [`${prefix}-${value}`, (random) => build(random, value)]));
