// The browser takes our canvases for 2D ones, so whatever reads or resizes a canvas must first tell its presenter.
import type { Session } from "../../core/gl/api/session.ts";
import type { Pixels } from "../pixels.ts";
import { attachedOf } from "./contexts.ts";
import { intercept, type Method } from "./intercept.ts";
import { dataUrlOf, pictureOf, pngOf } from "./pictures.ts";
import type { Presenter } from "./presenter.ts";
import type { Scope } from "./scope.ts";

export const presenters = new WeakMap<object, Presenter>();

/** For what reads the canvas that is its `this`, or one of its arguments. */
const SHOW_FIRST: ProxyHandler<Method> = {
  apply(method, receiver, values) {
    presenters.get(receiver)?.show();
    presenters.get(values[0])?.show();
    presenters.get(values.at(-1))?.show();
    return Reflect.apply(method, receiver, values);
  },
};

export function hookSize(prototype: object | undefined, onResize: (canvas: object) => void): void {
  for (const name of ["width", "height"]) {
    const descriptor = prototype && Object.getOwnPropertyDescriptor(prototype, name);
    if (!descriptor?.set) continue;
    Object.defineProperty(prototype, name, {
      set(value) {
        descriptor.set?.call(this, value);
        onResize(this);
      },
    });
  }
}

/** Gives the PNG files of the canvases that `isWanted` picks straight from their drawing buffers. */
export function hookPngExports(scope: Scope, isWanted: (session: Session) => boolean): void {
  const blobOf = (pixels: Pixels): Blob => new (scope.Blob ?? Blob)([pngOf(pixels)], { type: "image/png" });
  const exporter = (
    typeIn: (values: never[]) => unknown,
    give: (pixels: Pixels, values: never[]) => unknown,
  ): ProxyHandler<Method> => ({
    apply(method, canvas, values) {
      const session = attachedOf(canvas)?.session;
      const isPng = (typeIn(values as never[]) ?? "image/png") === "image/png";
      const hasPicture = session && !session.context.isLost && canvas.width * canvas.height > 0;
      return hasPicture && isPng && isWanted(session)
        ? give(pictureOf(session), values as never[])
        : Reflect.apply(method, canvas, values);
    },
  });
  const element = scope.HTMLCanvasElement?.prototype;
  intercept(
    element,
    "toDataURL",
    exporter(([type]) => type, dataUrlOf),
  );
  intercept(
    element,
    "toBlob",
    exporter(
      ([, type]) => type,
      (pixels, [callback]) => void setTimeout(callback, 0, blobOf(pixels)),
    ),
  );
  intercept(
    scope.OffscreenCanvas?.prototype,
    "convertToBlob",
    exporter(
      ([options]: ImageEncodeOptions[]) => options?.type,
      async (pixels) => blobOf(pixels),
    ),
  );
}

/** The hooks pass any other canvas on untouched. They cannot wait for our first, since scripts keep methods. */
export function hookCanvasUsers(scope: Scope): void {
  const [element, offscreen] = [scope.HTMLCanvasElement?.prototype, scope.OffscreenCanvas?.prototype];
  for (const prototype of [element, offscreen]) hookSize(prototype, (canvas) => presenters.get(canvas)?.onResize());
  for (const name of ["toDataURL", "toBlob", "captureStream"]) intercept(element, name, SHOW_FIRST);
  intercept(offscreen, "convertToBlob", SHOW_FIRST);
  // The 2D context premultiplies, which would lose colour that such a drawing buffer holds.
  hookPngExports(scope, ({ attributes }) => attributes.alpha && !attributes.premultipliedAlpha);
  intercept(scope, "createImageBitmap", SHOW_FIRST);
  for (const Context of [scope.CanvasRenderingContext2D, scope.OffscreenCanvasRenderingContext2D]) {
    for (const name of ["drawImage", "createPattern"]) intercept(Context?.prototype, name, SHOW_FIRST);
  }
  for (const Context of [scope.WebGLRenderingContext, scope.WebGL2RenderingContext]) {
    for (const name of ["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"])
      intercept(Context?.prototype, name, SHOW_FIRST);
  }
  intercept(scope, "VideoFrame", {
    construct(Class, values, target) {
      presenters.get(values[0])?.show();
      return Reflect.construct(Class, values, target);
    },
  });
  // The canvas gives its picture away, and starts on a new one.
  intercept(offscreen, "transferToImageBitmap", {
    apply(method, canvas, values) {
      presenters.get(canvas)?.show();
      const bitmap = Reflect.apply(method, canvas, values);
      presenters.get(canvas)?.onTransfer();
      return bitmap;
    },
  });
  intercept(element, "setAttribute", {
    apply(method, canvas, values) {
      Reflect.apply(method, canvas, values);
      if (/^(width|height)$/i.test(values[0])) presenters.get(canvas)?.onResize();
    },
  });
}
