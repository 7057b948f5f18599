// A browser's canvases: elements and OffscreenCanvas, in a page or a worker.
import { hookCanvasUsers, presenters } from "./canvas-hooks.ts";
import { attachContext } from "./contexts.ts";
import { frameClockOf } from "./frame-clock.ts";
import type { Canvases } from "./install.ts";
import { intercept } from "./intercept.ts";
import { type Context2D, IN_SOFTWARE } from "./premultiplied-frames.ts";
import { Presenter } from "./presenter.ts";
import type { Scope } from "./scope.ts";

export function browserCanvases(scope: Scope): Canvases {
  hookCanvasUsers(scope);
  // Nothing else tells an OffscreenCanvas that stands alone from one that an element shows.
  const standalone = new WeakSet<object>();
  intercept(scope, "OffscreenCanvas", {
    construct(Class, values, target) {
      const canvas = Reflect.construct(Class, values, target);
      standalone.add(canvas);
      return canvas;
    },
  });

  return {
    mayHaveWebGL: true,
    attach(canvas, version, attributes, environment, getNativeContext) {
      const context = getNativeContext.call(canvas, "2d", {
        ...IN_SOFTWARE,
        alpha: attributes.alpha,
      }) as Context2D | null;
      if (!context) return null;
      const onChange = (): void => presenter.onChange();
      const { session, gl } = attachContext(canvas, version, attributes, environment, { onChange });
      const isOnScreen = (): boolean =>
        "isConnected" in canvas ? canvas.isConnected === true : !standalone.has(canvas);
      const presenter = new Presenter(session, context, frameClockOf(scope, environment.platform), isOnScreen);
      presenters.set(canvas, presenter);
      return gl;
    },
  };
}
