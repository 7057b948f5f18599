import { checkBoolean, checkInstance, checkNumber, checkOptions, checkString, type Filled } from "../check.ts";
import { alphaOf, type Color, packColor, toLight, toLinear } from "../math/color.ts";
import { Texture } from "../scene/texture.ts";

/** A texture for each kind of face. */
export interface BlockTextures {
  top: Texture | null;
  side: Texture | null;
  bottom: Texture | null;
}

export interface BlockOptions {
  /** For your own use, such as finding a block again in a world that was loaded. */
  name?: string | undefined;
  /** White by default. It tints the textures. */
  color?: Color | undefined;
  /** One for all faces, or one for each kind. `top` defaults to `side`, and `bottom` to `top`. */
  texture?: Texture | { [Face in keyof BlockTextures]?: Texture | null | undefined } | null | undefined;
  /** From 0 to 1. Under 1 the block blends, by this times its texture's alpha. */
  opacity?: number | undefined;
  /** Pixels whose alpha is under this are left out, as for leaves. */
  alphaTest?: number | undefined;
  /** As a `"pbr"` material's. With a `metalness` of 0 and a `roughness` of 1, the defaults, it reflects nothing. */
  metalness?: number | undefined;
  roughness?: number | undefined;
  /** Light of its own, which lights nothing else. Black by default. */
  emissive?: Color | undefined;
  /** True by default. Rays and bodies pass through blocks that are not solid. */
  solid?: boolean | undefined;
}

/** A kind of block, as `defineBlock` was told. It can be given to `defineBlock` again. */
export type BlockType = Readonly<Filled<Omit<BlockOptions, "texture">> & { texture: Readonly<BlockTextures> }>;

const NO_TEXTURES: BlockTextures = { top: null, side: null, bottom: null };

export const AIR: BlockType = {
  name: "air",
  color: 0,
  texture: NO_TEXTURES,
  opacity: 0,
  alphaTest: 0,
  metalness: 0,
  roughness: 1,
  emissive: 0,
  solid: false,
};

/** Whether it reflects or glows. */
export function hasOwnShading({ metalness, roughness, emissive }: BlockType): boolean {
  return metalness > 0 || roughness < 1 || emissive !== 0;
}

function toTextures(texture: BlockOptions["texture"]): BlockTextures {
  if (texture === undefined || texture === null) return NO_TEXTURES;
  if (texture instanceof Texture) return { top: texture, side: texture, bottom: texture };
  checkOptions("A block's texture", texture, ["top", "side", "bottom"]);
  const { side = null, top = side, bottom = top } = texture;
  for (const [face, given] of Object.entries({ side, top, bottom })) {
    if (given !== null) checkInstance(`texture.${face}`, given, Texture, "a Texture or null");
  }
  return { top, side, bottom };
}

/** `0xrrggbb` from a pixel, which has red in its lowest byte. */
const rgbOf = (pixel: number): number => ((pixel & 0xff) << 16) | (pixel & 0xff00) | ((pixel >> 16) & 0xff);

/** A colour's alpha moves into the opacity, which is where meshing and saving look for it. */
export function toBlockType(options: BlockOptions): BlockType {
  checkOptions("defineBlock", options, [
    "name",
    "color",
    "texture",
    "opacity",
    "alphaTest",
    "metalness",
    "roughness",
    "emissive",
    "solid",
  ]);
  const { name = "", color = 0xffffff, texture, opacity = 1, alphaTest = 0, solid = true } = options;
  const { metalness = 0, roughness = 1, emissive = 0 } = options;
  const glow = toLight("emissive", emissive);
  const pixel = packColor("color", color);
  const alpha = alphaOf("color", color);
  return Object.freeze({
    name: checkString("name", name),
    color: Array.isArray(color) ? Object.freeze(toLinear("color", color)) : alpha < 1 ? rgbOf(pixel) : color,
    texture: Object.freeze(toTextures(texture)),
    opacity: checkNumber("opacity", opacity, 0, 1) * alpha,
    alphaTest: checkNumber("alphaTest", alphaTest, 0, 1),
    metalness: checkNumber("metalness", metalness, 0, 1),
    roughness: checkNumber("roughness", roughness, 0, 1),
    emissive: glow.some(Boolean) ? Object.freeze(glow) : 0,
    solid: checkBoolean("solid", solid),
  });
}

/** Each texture that the types have, once. */
export function texturesOf(types: readonly BlockType[]): Texture[] {
  const textures = new Set<Texture | null>();
  for (const { texture } of types) textures.add(texture.top).add(texture.side).add(texture.bottom);
  return [...textures].filter((texture) => texture !== null);
}
