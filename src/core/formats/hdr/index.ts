import type { SourceFile } from "../format.ts";
import { hasText } from "../image/encoded-image.ts";
import type { FloatImage, FloatImageContext } from "./float-image.ts";

/** Gives nothing for a file that is not a high-range image. Each reader is imported when its first file comes. */
export async function readFloatImage(file: SourceFile, context: FloatImageContext): Promise<FloatImage | undefined> {
  if (hasText(file.bytes, 0, "#?")) return (await import("./radiance.ts")).readRadiance(file, context);
  if (hasText(file.bytes, 0, "v/1\x01")) return (await import("./exr.ts")).readExr(file, context);
  return undefined;
}
