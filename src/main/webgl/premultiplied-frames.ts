// `putImageData` takes straight alpha, which cannot hold a colour that is brighter than its alpha, as additive blending
// leaves. Chromium copies a VideoFrame that is said to be opaque as it is, fourth bytes and all. That puts a premultiplied
// picture on a canvas just as a GPU would.

export type Context2D = CanvasRenderingContext2D | OffscreenCanvasRenderingContext2D;

/** A canvas in software, as the trial's is. One on a GPU could take a frame another way. */
export const IN_SOFTWARE = { willReadFrequently: true };

let isSupported: boolean | undefined;

export function putPremultiplied(context: Context2D, { width, height, data }: ImageData): void {
  const frame = new VideoFrame(data, { format: "RGBX", codedWidth: width, codedHeight: height, timestamp: 0 });
  context.globalCompositeOperation = "copy";
  context.drawImage(frame, 0, 0);
  frame.close();
}

function tryPremultiplied(): boolean {
  const context = new OffscreenCanvas(2, 1).getContext("2d", IN_SOFTWARE) as OffscreenCanvasRenderingContext2D;
  try {
    putPremultiplied(context, new ImageData(Uint8ClampedArray.of(51, 0, 0, 51, 1, 2, 3, 255), 2));
    return context.getImageData(0, 0, 2, 1).data.join() === "255,0,0,51,1,2,3,255";
  } catch {
    return false;
  }
}

export function canPutPremultiplied(): boolean {
  isSupported ??= tryPremultiplied();
  return isSupported;
}
