import { RastileError } from "../../errors.ts";
import { handOver } from "../../memory/hand-over.ts";
import { describeContent, type Image, type LoadContext, type SourceFile } from "../format.ts";
import { readContainer } from "./containers.ts";
import type { EncodedImage } from "./encoded-image.ts";
import { fillBlankAlpha, orient, placeOnCanvas } from "./image.ts";
import { decodeTga } from "./tga.ts";

export type PlatformImage = EncodedImage & { type: Exclude<EncodedImage["type"], "tga" | "ktx2"> };

/** A platform's own decoders. They give RGBA bytes with straight alpha as stored, with no colour management. */
export type PixelDecoder = (image: PlatformImage) => Promise<Uint8Array>;

export interface ImageContext extends Pick<LoadContext, "budget" | "offload"> {
  /** Awaited before the load takes the memory that its budget has spent. */
  reserve(): Promise<void>;
  /** For messages: whether .hdr and .exr would have been read too. */
  takesFloats?: boolean;
}

/** Gives the picture upright, top row first. */
export async function decodeImage(file: SourceFile, context: ImageContext, decodePixels: PixelDecoder): Promise<Image> {
  const encoded = inspect(file, context);
  const { width, height, isLinear } = encoded;
  context.budget.textureSize.check(Math.max(width, height), file.name);
  context.budget.texels.spend(width * height, file.name);
  await context.reserve();
  const image = await context
    .offload<Image>({ kind: "image", bytes: file.bytes, resultBytes: 4 * width * height })
    .then((decoded) => decoded ?? decodeUpright(encoded, decodePixels))
    .catch((error) => fail(file, error));
  handOver(image.data);
  return isLinear ? { ...image, colorSpace: "linear" } : image;
}

export async function decodeUpright(encoded: EncodedImage, decodePixels: PixelDecoder): Promise<Image> {
  const { type, frame, orientation } = encoded;
  const data = await decode(encoded, decodePixels);
  const { width, height } = frame ?? encoded;
  if (data.length === 0 || data.length !== width * height * 4) {
    throw new Error(`it does not hold the ${width}x${height} pixels it claims`);
  }
  if (type === "tga" || type === "bmp") fillBlankAlpha(data);
  return orient(frame ? placeOnCanvas(data, frame, encoded) : { width, height, data }, orientation);
}

async function decode({ type, ...image }: EncodedImage, decodePixels: PixelDecoder): Promise<Uint8Array> {
  if (type === "ktx2") return (await import("./decode-ktx2.ts")).decodeKtx2(image.pieces[0]);
  return type === "tga" ? decodeTga({ ...image, type }) : decodePixels({ ...image, type });
}

function inspect(file: SourceFile, { takesFloats }: ImageContext): EncodedImage {
  try {
    const encoded = readContainer(file.bytes);
    if (encoded) return encoded;
  } catch (error) {
    fail(file, error as Error);
  }
  const content = file.bytes.includes(0) ? "" : `: ${describeContent(file.bytes)}`;
  const types = `PNG, JPEG, WebP, KTX2, ${takesFloats ? "TGA, BMP, .hdr or .exr" : "TGA or BMP"}`;
  throw new RastileError("unsupported", `${file.name} is not a ${types} image${content}`);
}

function fail({ name }: SourceFile, cause: Error): never {
  const isPastEnd = cause instanceof RangeError && !/alloc/i.test(cause.message);
  const reason = isPastEnd ? "it is cut short" : cause.message;
  throw new RastileError("invalid-file", `${name} cannot be decoded: ${reason}`, { cause });
}
