// What the scenes share.
import * as THREE from "three";

export const SIZE = { width: 200, height: 150 };

/** RGBA bytes from a function of u and v. */
export function texels(size, colorAt) {
  const data = new Uint8Array(4 * size * size);
  for (let index = 0; index < size * size; index++) {
    const [red, green, blue, alpha = 255] = colorAt(
      ((index % size) + 0.5) / size,
      (Math.floor(index / size) + 0.5) / size,
    );
    data.set([red, green, blue, alpha].map(Math.round), 4 * index);
  }
  return data;
}

const wave = (turns) => 0.5 + 0.5 * Math.sin(2 * Math.PI * turns);

/** No flip or turn leaves it as it is. */
export const chart = (u, v) => [255 * u, 255 * v, u < 0.3 && v > 0.6 ? 255 : 160 * wave(2 * u) * wave(3 * v)];
export const stripes = (u, v) => [255 * wave(3 * u), 255 * wave(2 * v), 255 * wave(2 * (u + v))];
export const bumps = (u, v) => [58 + 140 * wave(4 * u), 58 + 140 * wave(3 * v), 220];
export const disc = (u, v) => [
  255,
  255 * v,
  60,
  255 * Math.min(Math.max(2.4 - 5 * Math.hypot(u - 0.5, v - 0.5), 0), 1),
];

const at = (object, x = 0, y = 0, z = 0, more = {}) => {
  object.position.set(x, y, z);
  return Object.assign(object, more);
};
const turned = (object, x = 0.5, y = 0.6, z = 0) => {
  object.rotation.set(x, y, z);
  return object;
};
const dataTexture = (colorAt, settings = {}) =>
  Object.assign(new THREE.DataTexture(texels(64, colorAt), 64, 64), {
    magFilter: THREE.LinearFilter,
    minFilter: THREE.LinearMipmapLinearFilter,
    generateMipmaps: true,
    needsUpdate: true,
    ...settings,
  });
const shapes = {
  ball: (radius = 1) => new THREE.SphereGeometry(radius, 32, 16),
  box: (side = 1.3) => new THREE.BoxGeometry(side, side, side),
  square: (side = 2) => new THREE.PlaneGeometry(side, side),
  knot: () => new THREE.TorusKnotGeometry(0.7, 0.26, 64, 12),
};
const unlit = (objects) => {
  const scene = new THREE.Scene().add(...objects);
  scene.background = new THREE.Color(0x203040);
  return { scene, camera: at(new THREE.PerspectiveCamera(45, SIZE.width / SIZE.height, 0.1, 100), 0, 0, 5) };
};
const lights = () => [new THREE.AmbientLight(0xffffff, 0.5), at(new THREE.DirectionalLight(0xfff4e0, 2.5), 2, 3, 4)];

/** Each scene takes this, and picks what it needs. */
export const kit = {
  THREE,
  ...shapes,
  at,
  turned,
  dataTexture,
  colorTexture: (colorAt, settings) => dataTexture(colorAt, { colorSpace: THREE.SRGBColorSpace, ...settings }),
  /** `kind` is the middle of a material's name, such as "Phong". */
  mesh: (geometry, kind, settings) => new THREE.Mesh(geometry, new kit.THREE[`Mesh${kind}Material`](settings)),
  /** A ball and a knot side by side. */
  pair: (material) => [
    at(new THREE.Mesh(shapes.ball(), material), -1.2),
    at(new THREE.Mesh(shapes.knot(), material), 1.2),
  ],
  unlit: (...objects) => unlit(objects),
  lit: (...objects) => unlit([...objects, ...lights()]),
};
