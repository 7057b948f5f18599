import * as THREE from "three";

const PLANETS = [
  { orbit: 1.25, radius: 0.15, tilt: 1.05, color: 0xf2f2f2, metalness: 1 },
  { orbit: 1.7, radius: 0.24, tilt: -0.55, color: 0x1f8fa8, metalness: 0 },
  { orbit: 2.15, radius: 0.2, tilt: 0.4, color: 0xc2402a, metalness: 0 },
  { orbit: 2.65, radius: 0.32, tilt: -0.14, color: 0xdfe6ff, metalness: 1 },
];

/** The outline of the stand, as radius and height. */
const STAND = [
  [1.15, -2.5],
  [1.15, -2.4],
  [1.05, -2.36],
  [0.6, -2.3],
  [0.25, -2.18],
  [0.12, -1.95],
  [0.07, -1.4],
  [0.05, -0.7],
];

/** Brass rings on a stand, each of which carries a planet. */
export function createWheels(): { model: THREE.Object3D; update(seconds: number): void } {
  const brass = new THREE.MeshStandardMaterial({ color: 0xe0b066, metalness: 1, roughness: 0.32 });
  const outline = STAND.map(([radius, height]) => new THREE.Vector2(radius, height));
  const model = new THREE.Group().add(new THREE.Mesh(new THREE.LatheGeometry(outline, 48), brass));

  const wheels = PLANETS.map(({ orbit, radius, tilt, color, metalness }) => {
    const material = new THREE.MeshStandardMaterial({ color, metalness, roughness: 0.25 });
    const planet = new THREE.Mesh(new THREE.SphereGeometry(radius, 32, 16), material);
    planet.position.x = orbit;
    const wheel = new THREE.Mesh(new THREE.TorusGeometry(orbit, 0.045, 10, 96).rotateX(Math.PI / 2), brass).add(planet);
    const gimbal = new THREE.Group().add(wheel);
    gimbal.rotation.z = tilt;
    model.add(gimbal);
    return { wheel, gimbal, orbit };
  });

  return {
    model,
    update(seconds) {
      for (const [index, { wheel, gimbal, orbit }] of wheels.entries()) {
        // By Kepler's third law.
        wheel.rotation.y = 2.2 * index + 1.2 * seconds * orbit ** -1.5;
        gimbal.rotation.y = 0.9 * index + 0.08 * seconds;
      }
    },
  };
}
