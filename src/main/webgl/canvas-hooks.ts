// The browser takes our canvases for 2D ones, so whatever reads or resizes a canvas must first tell its presenter.
import { intercept, type Method } from "./intercept.ts";
import { hookPngExports } from "./png-exports.ts";
import type { Presenter } from "./presenter.ts";
import type { Scope } from "./scope.ts";

export const presenters = new WeakMap<object, Pick<Presenter, "show" | "source" | "onResize" | "onTransfer">>();

const hookedScopes = new WeakSet<Scope>();

const UPLOADS = ["texImage2D", "texSubImage2D", "texImage3D", "texSubImage3D"];

/** For what reads the canvas that is its `this`, or one of its arguments. */
const SHOW_FIRST: ProxyHandler<Method> = {
  apply(method, receiver, values) {
    presenters.get(receiver)?.show();
    presenters.get(values.at(-1))?.show();
    const presenter = presenters.get(values[0]);
    if (presenter) values[0] = presenter.source();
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

/** The hooks pass any other canvas on untouched. They cannot wait for our first, since scripts keep methods. */
export function hookCanvasUsers(scope: Scope): void {
  if (hookedScopes.has(scope)) return;
  hookedScopes.add(scope);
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
    for (const name of UPLOADS) intercept(Context?.prototype, name, SHOW_FIRST);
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
