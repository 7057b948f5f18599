import { checkOptions, checkPositive } from "../check.ts";
import type { Color } from "../math/color.ts";
import type { Drawable } from "../scene/drawables.ts";
import { Material } from "../scene/material.ts";
import { Sprite } from "../scene/sprite.ts";
import { Texture } from "../scene/texture.ts";

export interface GlowOptions {
  /** White by default. It becomes the `tint`. */
  color?: Color | undefined;
  /** Its diameter; 1 by default. It becomes the `scale`. */
  size?: number | undefined;
}

const TEXELS = 64;

let halo: Texture | undefined;

/** White, with an alpha that peaks sharply in the middle and meets zero smoothly at the rim. */
function paintHalo(): Texture {
  const data = new Uint8ClampedArray(4 * TEXELS * TEXELS).fill(255);
  for (let texel = 0; texel < TEXELS * TEXELS; texel++) {
    const [x, y] = [texel % TEXELS, Math.floor(texel / TEXELS)].map((at) => (2 * at) / (TEXELS - 1) - 1);
    const inset = Math.max(1 - Math.sqrt(x * x + y * y), 0);
    data[4 * texel + 3] = 255 * 1.3 * inset * inset;
  }
  return new Texture({ width: TEXELS, height: TEXELS, data, wrap: "clamp" });
}

/**
 * A soft spot of light that faces the camera and adds to what is behind it. Walls hide it. It lights nothing itself.
 * Each has a material of its own, so `material.opacity` fades it.
 *
 * @example
 * shot.add(new Glow({ color: "orange", size: 2 }), new PointLight({ color: "orange", range: 8 }));
 */
export class Glow extends Sprite {
  constructor(options: GlowOptions = {}) {
    const { color = 0xffffff, size = 1 } = checkOptions("Glow", options, ["color", "size"]);
    halo ??= paintHalo();
    super(new Material({ map: halo, shading: "unlit", blending: "additive", toneMapped: false }));
    this.tint = color;
    this.scale.set(1, 1, 1).scale(checkPositive("size", size));
  }

  protected override cloneDrawable(): Drawable {
    return Object.assign(new Glow(), { geometry: this.geometry, material: this.material.clone() });
  }
}
