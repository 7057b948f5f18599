// Culling by a volume: a grid of cells, of which only the marked ones can be seen.
import { xOf, yOf } from "../../raster/triangle";
import { multiply, rowAsFloats } from "../../support/affine";
import { AFFINE_BYTES } from "../../support/constants";
import { reserve } from "../../support/context";
import {
  dot3,
  eachW,
  eachX,
  eachY,
  eachZ,
  greater,
  lesser,
  minus,
  mulAdd,
  plus,
  rounded,
  splat,
  spread,
} from "../../support/simd";
import { view } from "../context";
import { SphereGroup } from "./spheres";

const cellFromSpheres = reserve(AFFINE_BYTES);
/** In cells. */
const SLACK: f32 = 0.01;

/** `worldFromSpheres` is 0 if they are in the world. */
export function enterVolume(worldFromSpheres: usize): void {
  if (worldFromSpheres) multiply(cellFromSpheres, view.volume.cellFromWorld, 3, worldFromSpheres);
  else memory.copy(cellFromSpheres, view.volume.cellFromWorld, AFFINE_BYTES);
}

/** Whether the box of cells around the sphere holds a marked one. */
export function touchesVolume(sphere: SphereGroup): bool {
  const volume = view.volume;
  const a = rowAsFloats(cellFromSpheres, 0);
  const b = rowAsFloats(cellFromSpheres, 1);
  const c = rowAsFloats(cellFromSpheres, 2);
  const x = eachX(a, b, c, c);
  const y = eachY(a, b, c, c);
  const z = eachZ(a, b, c, c);
  const center = plus(dot3(x, y, z, spread(sphere.x), spread(sphere.y), spread(sphere.z)), eachW(a, b, c, c));
  const reach = mulAdd(f32x4.sqrt(dot3(x, y, z, x, y, z)), spread(sphere.radius), splat(SLACK));
  if (!i32x4.all_true(f32x4.lt(reach, splat(Infinity)))) return true;
  const last = minus(volume.size, splat(1));
  const low = rounded(f32x4.floor(lesser(volume.size, greater(splat(0), minus(center, reach)))));
  const high = rounded(f32x4.floor(greater(splat(-1), lesser(last, plus(center, reach)))));
  const size = rounded(volume.size);
  for (let layer = i32x4.extract_lane(low, 2); layer <= i32x4.extract_lane(high, 2); layer++) {
    for (let row = yOf(low); row <= yOf(high); row++) {
      const cells = volume.cells + (layer * yOf(size) + row) * xOf(size);
      for (let column = xOf(low); column <= xOf(high); column++) if (load<u8>(cells + column)) return true;
    }
  }
  return false;
}
