// Parts for seeded scenes. Browsers load this file too, so it imports nothing of Node's or vitest's.
import {
  AmbientLight,
  DirectionalLight,
  Geometry,
  Mat4,
  Material,
  Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  PointLight,
  Quat,
  Scene,
  Texture,
} from "rastile";
import { times } from "./random.js";

/** Sets properties, such as a node's `position`, and returns their owner. */
export const configured = Object.assign;

export const unlit = (options) => new Material({ shading: "unlit", side: "double", ...options });

/** An orthographic camera for which x and y are pixels from the picture's top left corner, with y negated. */
export function pixelCamera({ width, height }) {
  return configured(new OrthographicCamera({ height, near: 0, far: 64 }), { position: [width / 2, -height / 2, 0] });
}

/** Positions for `pixelCamera`, from `[x, y, depth]` with y pointing down. */
export const inPixels = (points) => points.flatMap(([x, y, depth = 1]) => [x, -y, -depth]);

/** The six corners of a rectangle's two triangles, for `inPixels`. */
export function rectangleCorners(left, top, width, height, depth = 1) {
  return [0, 2, 3, 0, 3, 1].map((corner) => [left + (corner & 1) * width, top + (corner >> 1) * height, depth]);
}

/** An unlit rectangle for `pixelCamera`. */
export function rectangle([left, top, width, height, depth], materialOptions) {
  const positions = inPixels(rectangleCorners(left, top, width, height, depth));
  return new Mesh(new Geometry({ positions }), unlit(materialOptions));
}

/** Looks at the origin from any side, and sees about two units around it. */
export function orbitCamera(random, projection = "perspective") {
  const camera =
    projection === "perspective"
      ? new PerspectiveCamera({ fov: random.between(40, 70), near: 0.5, far: 50 })
      : new OrthographicCamera({ height: random.between(3, 5), near: -1, far: 10 });
  return configured(camera, { rotation: random.vector(3) }).translate([0, 0, 4]);
}

/** Loose vertices, in clusters of `corners` that each make a primitive, with those of the attributes that are named. */
export function soup(random, { count, corners = 3, reach = 1.2, size = 1.4, attributes = [], uvReach = 1.5 }) {
  const vertexCount = count * corners;
  const cluster = (center) => times(corners, () => center.map((value) => value + random.between(-size, size)));
  const makers = {
    normals: () => ({ normals: random.numbers(vertexCount * 3, -1, 1) }),
    uvs: () => ({ uvs: random.numbers(vertexCount * 2, -uvReach, uvReach) }),
    rgb: () => ({ colors: random.numbers(vertexCount * 3, 0.05, 1) }),
    rgba: () => ({ colors: random.numbers(vertexCount * 4, 0.05, 1) }),
  };
  const positions = times(count, () => cluster(random.vector(reach))).flat(2);
  return new Geometry(Object.assign({ positions }, ...attributes.map((name) => makers[name]())));
}

/** A copy of a geometry with random bonds to that many joints, and two random morph targets. */
export function bendable(random, { positions, normals, indices, vertexCount }, jointCount) {
  const offsets = () => random.numbers(3 * vertexCount, -0.1, 0.1);
  return new Geometry({
    positions,
    normals,
    indices,
    joints: times(4 * vertexCount, () => random.integer(0, jointCount - 1)),
    weights: random.numbers(4 * vertexCount, 0, 1),
    morphTargets: times(2, () => ({ positions: offsets(), normals: offsets() })),
  });
}

/** Random texels. A low `contrast` keeps a filtered texture from being too steep to compare. */
export function noiseTexture(random, { width = 8, height = 8, contrast = 120, hasAlpha = false, ...sampling } = {}) {
  const middle = random.numbers(4, 20 + contrast / 2, 255 - contrast / 2);
  const byteAt = (index) => Math.floor(middle[index % 4] + random.between(-contrast, contrast) / 2);
  const data = times(width * height * 4, (index) => (index % 4 === 3 && !hasAlpha ? 255 : byteAt(index)));
  return new Texture({ width, height, data, ...sampling });
}

/** A place, a turn and an uneven scale. With `mayMirror`, each axis is as likely as not to be reversed. */
export function randomTransform(random, { reach = 1, size = 1, mayMirror = false } = {}) {
  const scale = times(3, () => size * random.between(0.5, 1.3) * (mayMirror && random.chance() ? -1 : 1));
  return { position: random.vector(reach), quaternion: new Quat().setEuler(...random.vector(3)), scale };
}

export function randomMatrix(random, options) {
  const { position, quaternion, scale } = randomTransform(random, options);
  return new Mat4().compose(position, quaternion, scale);
}

/** Gives each instance a random matrix and colour. */
export function scatter(mesh, random, options) {
  for (let index = 0; index < mesh.count; index++) {
    mesh.setMatrixAt(index, randomMatrix(random, options)).setColorAt(index, random.color());
  }
  return mesh;
}

export function randomLights(random, { directional = 2, point = 1, falloff } = {}) {
  const glow = () => ({ color: random.color() | 0x404040, intensity: random.between(0.3, 1.2) });
  const pointLight = () =>
    new PointLight({
      ...glow(),
      range: random.chance(0.8) ? random.between(2, 7) : Infinity,
      falloff: falloff ?? random.pick(["linear", "inverse-square"]),
    });
  return [
    new AmbientLight({ color: random.color() | 0x808080, intensity: 0.2 }),
    ...times(directional, () => new DirectionalLight({ ...glow(), direction: random.vector() })),
    ...times(point, () => configured(pointLight(), { position: random.vector(2.5) })),
  ];
}

/** The nodes before a random background, seen by an `orbitCamera`. */
export function staged(random, nodes, { projection, ...sceneSettings } = {}) {
  const scene = configured(new Scene(), { background: random.color() }, sceneSettings).add(...nodes);
  return { scene, camera: orbitCamera(random, projection) };
}
