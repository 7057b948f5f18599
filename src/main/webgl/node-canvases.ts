// In Node, canvases give their picture as a PNG file: those of `createCanvas`, and jsdom's.
import { deflateSync } from "node:zlib";
import { chunk, pngFile } from "../node/png.ts";
import type { Pixels } from "../pixels.ts";
import { nodePlatform } from "../pool/node-platform.ts";
import { pictureOf, WebGLCanvas } from "./canvas.ts";
import { intercept } from "./canvas-hooks.ts";
import { attachedOf } from "./contexts.ts";
import type { Canvases } from "./install.ts";
import { jsdomCanvases } from "./jsdom-canvases.ts";
import type { Scope } from "./scope.ts";

/** Each row follows a byte that says it is not filtered. */
function pngOf({ width, height, data }: Pixels): Buffer<ArrayBuffer> {
  const rowBytes = 4 * width;
  const rows = new Uint8Array((1 + rowBytes) * height);
  for (let y = 0; y < height; y++) rows.set(data.subarray(y * rowBytes, (y + 1) * rowBytes), y * (1 + rowBytes) + 1);
  return pngFile(width, height, [chunk("IDAT", deflateSync(rows))]);
}

function dataUrlOf(pixels: Pixels): string {
  return `data:image/png;base64,${pngOf(pixels).toString("base64")}`;
}

export class NodeCanvas extends WebGLCanvas {
  /** A PNG file. */
  toBuffer(): Buffer<ArrayBuffer> {
    return pngOf(this.readPixels());
  }

  /** Always of a PNG file. */
  toDataURL(): string {
    return dataUrlOf(this.readPixels());
  }
}

export function jsdomCanvasesWithPng(scope: Scope): Canvases {
  const prototype = scope.HTMLCanvasElement?.prototype;
  intercept(prototype, "toDataURL", {
    apply(native, canvas, values) {
      const session = attachedOf(canvas)?.session;
      return session ? dataUrlOf(pictureOf(session)) : Reflect.apply(native, canvas, values);
    },
  });
  intercept(prototype, "toBlob", {
    apply(native, canvas, values) {
      const session = attachedOf(canvas)?.session;
      if (!session) return Reflect.apply(native, canvas, values);
      const blob = new (scope.Blob ?? Blob)([pngOf(pictureOf(session))], { type: "image/png" });
      nodePlatform.defer(() => values[0](blob));
    },
  });
  return jsdomCanvases(scope);
}
