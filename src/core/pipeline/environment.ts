// The built-in environment of an `EnvironmentLight`, in the light's own space. Its diffuse light averages about 1 on a model's front.
import { Environment, Softbox } from "../generated/records.ts";
import { Vec3 } from "../math/vec3.ts";
import type { Heap } from "../memory/heap.ts";

const DOME = { base: 0.42, slope: 0.1, horizonStep: 0.14 };

/** Half sizes are sines. There are `SOFTBOX_COUNT`: the key, the fill, and a strip behind and above. */
const SOFTBOXES = [
  { toward: [-0.55, 0.6, 0.6], halfWidth: 0.3, halfHeight: 0.24, radiance: 6.5 },
  { toward: [0.9, 0.2, 0.4], halfWidth: 0.16, halfHeight: 0.36, radiance: 3.8 },
  { toward: [0.15, 0.65, -0.75], halfWidth: 0.45, halfHeight: 0.12, radiance: 5 },
];

/** A light that falls on a surface by the cosine alone. A `leastCosine` of 0 keeps it from lighting what faces away. */
export interface DiffuseLight {
  vector: Vec3;
  strength: number;
  leastCosine: number;
}

/** Writes the environment for reflections, and gives the same light for diffuse surfaces. `toView` turns a direction. */
export function writeEnvironment(
  heap: Heap,
  address: number,
  color: number[],
  toView: (direction: Vec3) => Vec3,
): { ambient: number; lights: DiffuseLight[] } {
  const up = toView(Vec3.Y);
  const softboxes = address + Environment.BYTES;
  Object.assign(new Environment(heap, address), DOME, { color, up: up.toArray(), softboxes });
  const lights = SOFTBOXES.map(({ toward, ...sizes }, index) => {
    const vector = toView(new Vec3().copy(toward));
    const across = up.clone().cross(vector).normalize();
    const irradiance = (4 * sizes.halfWidth * sizes.halfHeight * sizes.radiance) / Math.PI;
    const axes = { toward: vector.toArray(), across: across.toArray(), up: vector.clone().cross(across).toArray() };
    Object.assign(new Softbox(heap, softboxes + index * Softbox.BYTES), sizes, axes, { irradiance });
    return { vector, strength: irradiance, leastCosine: 0 };
  });
  lights.push({ vector: up, strength: DOME.horizonStep + (2 * DOME.slope) / 3, leastCosine: -Infinity });
  return { ambient: DOME.base, lights };
}
