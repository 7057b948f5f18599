import { percentDecode } from "../../core/formats/references.ts";
import type { Pixels } from "../pixels.ts";
import { paintBackdrop } from "./backdrop.ts";
import { make } from "./dom.ts";

/** How long a download has to start before its bytes are let go. */
const DOWNLOAD_GRACE_MS = 60_000;

/** If `shownIn` is given, the picture is laid over what the page shows behind that element. */
export async function toPng({ data, width, height }: Pixels, shownIn?: Element): Promise<Blob> {
  const canvas = new OffscreenCanvas(width, height);
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  const image = new ImageData(data, width);
  if (shownIn) {
    await paintBackdrop(context, shownIn);
    context.drawImage(await createImageBitmap(image), 0, 0);
  } else context.putImageData(image, 0, 0);
  return canvas.convertToBlob();
}

/** For a picture of the model at `path`, which is a URL or a file's name. Bytes and data URLs have no name. */
export function pictureName(path: string): string {
  const stem = /([^/]+)\.\w+$/.exec(path)?.[1] ?? "model";
  return `${path.includes("://") ? percentDecode(stem) : stem}.png`;
}

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_GRACE_MS);
}
