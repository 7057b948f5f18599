// The pixels of what `texImage2D` takes: images, canvases, videos, bitmaps and ImageData.
//
// A 2D canvas can read them all, but it converts colours and premultiplies alpha, which loses the colour of texels that
// are nearly clear. So wherever the platform has an exact way that is synchronous, that comes first.
import type { ColorSpace, SourcePixels, SourceRequest } from "../../core/gl/context/host.ts";
import { invalidOperation, invalidValue } from "../../core/gl/errors.ts";
import { bytesOf, classOf, refuseArgument } from "../../core/gl/idl/types.ts";
import { readStoredPixels, recoverLostBits } from "./exact-pixels.ts";

interface Size {
  width: number;
  height: number;
}

type Context2D = OffscreenCanvasRenderingContext2D;

const scratchContexts = new Map<ColorSpace, Context2D>();

function scratchContext({ width, height }: Size, colorSpace: ColorSpace): Context2D {
  const context =
    scratchContexts.get(colorSpace) ??
    (new OffscreenCanvas(1, 1).getContext("2d", { colorSpace, willReadFrequently: true }) as Context2D);
  // It is kept only after it has been read, since a source of another origin taints it for good.
  scratchContexts.delete(colorSpace);
  Object.assign(context.canvas, { width, height });
  return context;
}

function readScratch(size: Size, colorSpace: ColorSpace, paint: (context: Context2D) => void): SourcePixels {
  const { width, height } = size;
  if (width * height === 0) return { width, height, data: new Uint8Array(0), isPremultiplied: false };
  if (typeof OffscreenCanvas === "undefined") throw invalidValue("there is no 2D canvas here to read the source with");
  const context = scratchContext(size, colorSpace);
  paint(context);
  const data = bytesOf(context.getImageData(0, 0, width, height).data);
  scratchContexts.set(colorSpace, context);
  return { width, height, data, isPremultiplied: false };
}

/** It throws a SecurityError for a source of another origin. */
function readByDrawing(source: CanvasImageSource, size: Size, { colorSpace = "srgb" }: SourceRequest): SourcePixels {
  return readScratch(size, colorSpace, (context) => context.drawImage(source, 0, 0, size.width, size.height));
}

/** ImageData, or any object with its `width`, `height` and `data`. */
function readImageData(source: ImageData, { colorSpace }: SourceRequest): SourcePixels {
  const { width, height, data } = source;
  if (!Number.isInteger(width) || !Number.isInteger(height) || data.length !== 4 * width * height) {
    throw invalidValue(
      `the source's data has ${data.length} values, and not four for each of ${width}x${height} pixels`,
    );
  }
  if (colorSpace && source.colorSpace && source.colorSpace !== colorSpace && typeof OffscreenCanvas !== "undefined") {
    return readScratch(source, colorSpace, (context) => context.putImageData(source, 0, 0));
  }
  const holdsFloats = classOf(data)?.startsWith("Float");
  const bytes = ArrayBuffer.isView(data) && data.BYTES_PER_ELEMENT === 1;
  const values = holdsFloats ? Float32Array.from(data) : bytes ? bytesOf(data) : Uint8Array.from(data);
  return { width, height, data: values, isPremultiplied: false };
}

function readImage(image: HTMLImageElement, request: SourceRequest): SourcePixels {
  const isVector = /^data:image\/svg|\.svgz?([?#]|$)/i.test(image.currentSrc);
  const size = isVector ? image : { width: image.naturalWidth, height: image.naturalHeight };
  if (!image.complete || image.naturalWidth + size.width === 0) throw invalidValue("the image has not loaded");
  const stored = isVector || request.colorSpace ? undefined : readStoredPixels(image, size);
  const pixels = stored ? { ...stored, isPremultiplied: true } : readByDrawing(image, size, request);
  return recoverLostBits(image, pixels, request);
}

/** Where its bytes cannot be had, nothing tells whether they are premultiplied. Apps set `pixelStorei` to match. */
function readBitmap(bitmap: ImageBitmap, request: SourceRequest): SourcePixels {
  if (bitmap.width === 0) throw invalidValue("the ImageBitmap is closed");
  const stored = request.colorSpace === "display-p3" ? undefined : readStoredPixels(bitmap, bitmap);
  const pixels = stored
    ? { ...stored, isPremultiplied: request.premultiplies }
    : readByDrawing(bitmap, bitmap, request);
  return { ...pixels, isBitmap: true };
}

/** A frame is uploaded with the pixels that it has, even if it is shown stretched. */
function sizeOfFrame({ visibleRect, rotation = 0 }: VideoFrame & { rotation?: number }): Size {
  if (!visibleRect) throw invalidOperation("the VideoFrame is closed");
  const { width, height } = visibleRect;
  return rotation % 180 ? { width: height, height: width } : { width, height };
}

function sizeOfVideo(video: HTMLVideoElement): Size {
  if (video.videoWidth === 0) throw invalidValue("the video has no frame");
  const tellsRotation = typeof VideoFrame !== "undefined" && "rotation" in VideoFrame.prototype;
  if (!tellsRotation || video.readyState < video.HAVE_CURRENT_DATA)
    return { width: video.videoWidth, height: video.videoHeight };
  const frame = new VideoFrame(video);
  const size = sizeOfFrame(frame);
  frame.close();
  return size;
}

/** In Node, such as one of the `canvas` package. */
function readForeignCanvas(canvas: HTMLCanvasElement, request: SourceRequest): SourcePixels {
  const context = canvas.getContext("2d");
  if (!context) throw invalidValue("the canvas has no 2D context to read");
  return readImageData(context.getImageData(0, 0, canvas.width, canvas.height), request);
}

export function readImageSource(source: object, request: SourceRequest): SourcePixels {
  switch (classOf(source)) {
    case "HTMLImageElement":
      return readImage(source as HTMLImageElement, request);
    case "ImageBitmap":
      return readBitmap(source as ImageBitmap, request);
    case "HTMLVideoElement":
      return readByDrawing(source as HTMLVideoElement, sizeOfVideo(source as HTMLVideoElement), request);
    case "VideoFrame":
      return readByDrawing(source as VideoFrame, sizeOfFrame(source as VideoFrame), request);
    case "HTMLCanvasElement":
    case "OffscreenCanvas":
      if (typeof OffscreenCanvas === "undefined") break;
      return readByDrawing(source as OffscreenCanvas, source as OffscreenCanvas, request);
  }
  if ("data" in source && typeof (source.data as ArrayLike<number>)?.length === "number") {
    return readImageData(source as ImageData, request);
  }
  if ("getContext" in source) return readForeignCanvas(source as HTMLCanvasElement, request);
  return refuseArgument("an image, a canvas, a video, an ImageBitmap or { width, height, data }", source);
}
