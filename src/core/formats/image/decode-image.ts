import { RastileError } from "../../errors.ts";
import { handOverTexels } from "../../scene/texture.ts";
import { describeContent, type Image, type SourceFile } from "../format.ts";
import type { Budget } from "../limits.ts";
import { type EncodedImage, readContainer } from "./containers.ts";
import { orient } from "./image.ts";

/** A platform's own decoders. They give RGBA bytes with straight alpha as stored, with no colour management. */
export type PixelDecoder = (image: EncodedImage) => Promise<Uint8Array>;

/** Gives the picture upright, top row first. */
export async function decodeImage(file: SourceFile, budget: Budget, decodePixels: PixelDecoder): Promise<Image> {
  const encoded = inspect(file);
  const { width, height } = encoded;
  budget.textureSize.check(Math.max(width, height), file.name);
  budget.texels.spend(width * height, file.name);
  const data = await decodePixels(encoded).catch((error) => fail(file, error.message, error));
  if (data.length === 0 || data.length !== width * height * 4)
    fail(file, `it does not hold the ${width}x${height} pixels it claims`);
  return orient({ width, height, data: handOverTexels(data) }, encoded.orientation);
}

function inspect(file: SourceFile): EncodedImage {
  try {
    const encoded = readContainer(file.bytes);
    if (encoded) return encoded;
  } catch (error) {
    fail(file, error instanceof RangeError ? "it is cut short" : (error as Error).message);
  }
  const content = file.bytes.includes(0) ? "" : `: ${describeContent(file.bytes)}`;
  throw new RastileError("unsupported", `${file.name} is not a PNG, JPEG or WebP image${content}`);
}

function fail({ name }: SourceFile, reason: string, cause?: unknown): never {
  throw new RastileError("invalid-file", `${name} cannot be decoded: ${reason}`, { cause });
}
