// What the readers of high-range images share.
import { RastileError } from "../../errors.ts";
import type { SourceFile } from "../format.ts";
import type { ImageContext } from "../image/decode-image.ts";

/** Linear RGBA, bottom row first, as a texture has it. */
export interface FloatImage {
  width: number;
  height: number;
  data: Float32Array;
}

export interface FloatImageContext extends ImageContext {
  /** Call it with the number of texels that were read since the last call. It lets other tasks run, and throws on abort. */
  checkpoint(texels: number): Promise<void>;
}

/** A texel of floats takes the memory of four of bytes, and counts as four. */
export function spendTexels(file: SourceFile, { budget }: FloatImageContext, width: number, height: number): void {
  if (width < 1 || height < 1) {
    throw new RastileError("invalid-file", `${file.name} cannot be decoded: it claims ${width}x${height} pixels`);
  }
  budget.textureSize.check(Math.max(width, height), file.name);
  budget.texels.spend(4 * width * height, file.name);
}

export async function allocateImage(context: FloatImageContext, width: number, height: number): Promise<FloatImage> {
  await context.reserve();
  return { width, height, data: new Float32Array(4 * width * height) };
}

export function unsupported({ name }: SourceFile, what: string): never {
  throw new RastileError("unsupported", `${name} cannot be decoded: it has ${what}`);
}
