import { Material, type Texture } from "rastile";
import { mix } from "../../content/colors.ts";
import { fractalNoise } from "../../content/noise.ts";
import { paint } from "../../content/textures.ts";
import { smoothstep } from "../numbers.ts";

/** Rounded lumps with creases between them, from 0 to about 1. */
function billows(x: number, y: number): number {
  return [1, 2.1, 4.6].reduce((sum, scale) => sum + Math.abs(fractalNoise(x * scale, y * scale, scale)) / scale, 0);
}

function paintPuff(): Texture {
  const thickness = (x: number, y: number): number => 0.68 - Math.hypot(x, y) + 0.24 * billows(x, y);
  return paint(128, (u, v) => {
    const [x, y] = [2 * u - 1, 2 * v - 1];
    const here = thickness(x, y);
    // It is brighter where there is less of it toward the light, which comes from above.
    const light = 0.66 + 0.4 * y + 0.8 * (here - thickness(x - 0.04, y + 0.13));
    return [...mix([182, 190, 208], [255, 255, 255], light), 255 * smoothstep(0, 0.36, here)];
  });
}

/** For sprites: one lump of cloud, smoke or spray. */
export function puffMaterial(): Material {
  return new Material({ map: paintPuff(), shading: "unlit", blending: "alpha" });
}
