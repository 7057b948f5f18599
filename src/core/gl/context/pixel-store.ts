// How `pixelStorei` says that pixels lie in an app's memory.
import { type ClientPixels, pixelBytes } from "../../texture/client-pixels.ts";
import { invalidOperation } from "../errors.ts";

export interface Extent {
  readonly width: number;
  readonly height: number;
  readonly depth: number;
}

export class PixelStore {
  alignment = 4;
  rowLength = 0;
  imageHeight = 0;
  skipPixels = 0;
  skipRows = 0;
  skipImages = 0;

  /** Finds a box of pixels in `bytes`, and checks that it is all there. The modes of images apply only if `is3D`. */
  locate(bytes: Uint8Array, layout: number, type: number, extent: Extent, is3D: boolean): ClientPixels {
    const { width, height, depth } = extent;
    const rowLength = this.rowLength || width;
    const imageHeight = (is3D && this.imageHeight) || height;
    if (this.skipPixels + width > rowLength || (is3D && this.skipRows + height > imageHeight)) {
      throw invalidOperation(
        "with the pixels or rows that are skipped, the box exceeds the row length or image height",
      );
    }
    const step = pixelBytes(layout, type);
    const rowBytes = Math.ceil((rowLength * step) / this.alignment) * this.alignment;
    const layerBytes = rowBytes * imageHeight;
    const offset = (is3D ? this.skipImages * layerBytes : 0) + this.skipRows * rowBytes + this.skipPixels * step;
    const end = offset + (depth - 1) * layerBytes + (height - 1) * rowBytes + width * step;
    if (width * height * depth > 0 && end > bytes.length) {
      throw invalidOperation(`the pixels take ${end} bytes, but there are ${bytes.length}`);
    }
    return { bytes, layout, type, offset, rowBytes, layerBytes };
  }
}
