// Finds the texture, face and level that a call names, and checks sizes against its target's limits.
import * as GL from "../../gl-enums/index.ts";
import type { SamplerType } from "../../shader/ir/environment.ts";
import type { Box } from "../../texture/client-pixels.ts";
import type { Context } from "../context/context.ts";
import type { Extent } from "../context/pixel-store.ts";
import { checkRange, invalidEnum, invalidOperation, invalidValue } from "../errors.ts";
import { levelCount, MAX_3D_SIZE, MAX_LAYERS, MAX_SIZE } from "../limits.ts";
import type { Surface } from "../objects/surface.ts";
import { isPowerOfTwo, type Texture } from "../objects/texture.ts";

export function dimensionOf(gl: Context, target: number): SamplerType["dimension"] {
  if (target === GL.TEXTURE_2D) return "2D";
  if (target === GL.TEXTURE_CUBE_MAP) return "Cube";
  if (target === GL.TEXTURE_3D && gl.version === 2) return "3D";
  if (target === GL.TEXTURE_2D_ARRAY && gl.version === 2) return "2DArray";
  throw invalidEnum("target", target);
}

export function boundTexture(gl: Context, target: number): Texture {
  const texture = gl.units[gl.activeUnit].textures[dimensionOf(gl, target)];
  if (!texture) throw invalidOperation("no texture is bound");
  return texture;
}

export function isLayered(target: number): boolean {
  return target === GL.TEXTURE_3D || target === GL.TEXTURE_2D_ARRAY;
}

/** The target of the texture that has the image of this target, which is TEXTURE_2D or a cube's face. */
export function splitFace(target: number): [textureTarget: number, face: number] {
  if (target === GL.TEXTURE_2D) return [target, 0];
  const face = target - GL.TEXTURE_CUBE_MAP_POSITIVE_X;
  if (face < 0 || face > 5) throw invalidEnum("target", target);
  return [GL.TEXTURE_CUBE_MAP, face];
}

function maxSizeOf({ target }: Texture): number {
  return target === GL.TEXTURE_3D ? MAX_3D_SIZE : MAX_SIZE;
}

export function checkLevel(texture: Texture, level: number): void {
  checkRange("level", level, 0, levelCount(maxSizeOf(texture)) - 1);
}

/** One image of a bound texture, which need not be defined yet. */
export interface Slot {
  readonly texture: Texture;
  readonly level: number;
  readonly face: number;
}

export function slotAt(gl: Context, target: number, level: number, is3D: boolean): Slot {
  if (is3D && !isLayered(target)) throw invalidEnum("target", target);
  const [textureTarget, face] = is3D ? [target, 0] : splitFace(target);
  const texture = boundTexture(gl, textureTarget);
  checkLevel(texture, level);
  return { texture, level, face };
}

/** For a call that defines the slot's image. */
export function checkDefinable({ texture, level }: Slot, { width, height, depth }: Extent, border = 0): void {
  const max = maxSizeOf(texture) >> level;
  checkRange("width", width, 0, max);
  checkRange("height", height, 0, max);
  checkRange("depth", depth, 0, texture.target === GL.TEXTURE_3D ? max : MAX_LAYERS);
  if (border !== 0) throw invalidValue("border must be 0");
  if (texture.faceCount > 1 && width !== height) throw invalidValue("the faces of a cube must be square");
  if (texture.owner.version === 1 && level > 0 && !(isPowerOfTwo(width) && isPowerOfTwo(height))) {
    throw invalidValue("in WebGL 1, only level 0 may have a size that is no power of two");
  }
  if (texture.immutableLevels) throw invalidOperation("the texture is immutable");
}

/** For a call that changes a part of the slot's image. */
export function surfaceAround({ texture, level, face }: Slot, box: Box): Surface {
  const { x, y, z, width, height, depth } = box;
  if (Math.min(x, y, z, width, height, depth) < 0) throw invalidValue("no offset or size may be negative");
  const surface = texture.surfaceAt(level, face);
  if (!surface) throw invalidOperation(`level ${level} is not defined`);
  if (x + width > surface.width || y + height > surface.height || z + depth > surface.layers) {
    throw invalidValue("the region reaches beyond the image");
  }
  return surface;
}

export function boxOf(x: number, y: number, z: number, width: number, height: number, depth: number): Box {
  return { x, y, z, width, height, depth };
}
