import { RastileError } from "../../errors.ts";
import { handOver } from "../../memory/hand-over.ts";
import { describeContent, type Image, type SourceFile } from "../format.ts";
import type { Budget } from "../limits.ts";
import { readContainer } from "./containers.ts";
import type { EncodedImage } from "./encoded-image.ts";
import { fillBlankAlpha, orient, placeOnCanvas } from "./image.ts";
import { decodeTga } from "./tga.ts";

export type PlatformImage = EncodedImage & { type: Exclude<EncodedImage["type"], "tga" | "ktx2"> };

/** A platform's own decoders. They give RGBA bytes with straight alpha as stored, with no colour management. */
export type PixelDecoder = (image: PlatformImage) => Promise<Uint8Array>;

/** Gives the picture upright, top row first. `reserve` is awaited once its texels are counted, before it is decoded. */
export async function decodeImage(
  file: SourceFile,
  budget: Budget,
  decodePixels: PixelDecoder,
  reserve?: () => Promise<void>,
): Promise<Image> {
  const encoded = inspect(file);
  const { type, frame, orientation } = encoded;
  budget.textureSize.check(Math.max(encoded.width, encoded.height), file.name);
  budget.texels.spend(encoded.width * encoded.height, file.name);
  await reserve?.();
  const data = await decode(encoded, decodePixels).catch((error) => fail(file, error));
  const { width, height } = frame ?? encoded;
  if (data.length === 0 || data.length !== width * height * 4) {
    fail(file, new Error(`it does not hold the ${width}x${height} pixels it claims`));
  }
  if (type === "tga" || type === "bmp") fillBlankAlpha(data);
  const image = frame ? placeOnCanvas(data, frame, encoded) : { width, height, data };
  const upright = orient({ ...image, data: handOver(image.data) }, orientation);
  return encoded.isLinear ? { ...upright, colorSpace: "linear" } : upright;
}

async function decode({ type, ...image }: EncodedImage, decodePixels: PixelDecoder): Promise<Uint8Array> {
  if (type === "ktx2") return (await import("./decode-ktx2.ts")).decodeKtx2(image.pieces[0]);
  return type === "tga" ? decodeTga({ ...image, type }) : decodePixels({ ...image, type });
}

function inspect(file: SourceFile): EncodedImage {
  try {
    const encoded = readContainer(file.bytes);
    if (encoded) return encoded;
  } catch (error) {
    fail(file, error as Error);
  }
  const content = file.bytes.includes(0) ? "" : `: ${describeContent(file.bytes)}`;
  throw new RastileError("unsupported", `${file.name} is not a PNG, JPEG, WebP, KTX2, TGA or BMP image${content}`);
}

function fail({ name }: SourceFile, cause: Error): never {
  const isPastEnd = cause instanceof RangeError && !/alloc/i.test(cause.message);
  const reason = isPastEnd ? "it is cut short" : cause.message;
  throw new RastileError("invalid-file", `${name} cannot be decoded: ${reason}`, { cause });
}
