import { PNG } from "./animated-png.ts";
import { JPEG } from "./jpeg.ts";
import type { PictureFormat } from "./picture-format.ts";
import { WEBP } from "./webp.ts";

export type FormatName = "png" | "jpeg" | "webp";

export const PICTURE_FORMATS: Record<FormatName, PictureFormat> = { png: PNG, jpeg: JPEG, webp: WEBP };

export const FORMAT_NAMES = Object.keys(PICTURE_FORMATS) as FormatName[];
