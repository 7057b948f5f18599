import { Material } from "rastile";
import { mix, type Rgb } from "../../content/colors.ts";
import { fractalNoise } from "../../content/noise.ts";
import { paint } from "../../content/textures.ts";
import { smoothstep } from "../numbers.ts";

/** Rounded lumps with creases between them, from 0 to about 1. */
function billows(x: number, y: number): number {
  return [1, 2.1, 4.6].reduce((sum, scale) => sum + Math.abs(fractalNoise(x * scale, y * scale, scale)) / scale, 0);
}

/** Of a puff that lies within the unit circle. It is 0 at the outline. */
function thickness(x: number, y: number): number {
  return 0.68 - Math.hypot(x, y) + 0.24 * billows(x, y);
}

function puff(colorAt: (x: number, y: number) => Rgb): Material {
  const map = paint(128, (u, v) => {
    const [x, y] = [2 * u - 1, 2 * v - 1];
    return [...colorAt(x, y), 255 * smoothstep(0, 0.36, thickness(x, y))];
  });
  return new Material({ map, shading: "unlit", blending: "alpha" });
}

/** For sprites: a lump of smoke or spray. It is brighter where less of it lies toward the light above. */
export function vaporMaterial(): Material {
  return puff((x, y) => {
    const light = 0.66 + 0.4 * y + 0.8 * (thickness(x, y) - thickness(x - 0.04, y + 0.13));
    return mix([182, 190, 208], [255, 255, 255], light);
  });
}

/** For sprites: a lump of fire, hottest in the middle of its billows. */
export function flameMaterial(): Material {
  return puff((x, y) => mix([70, 50, 40], [255, 255, 255], thickness(x, y) + 0.75 * billows(1.7 * y, 1.7 * x) - 0.3));
}
