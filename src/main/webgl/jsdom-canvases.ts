// jsdom's canvases, which are shown nowhere.
import { hookSize } from "./canvas-hooks.ts";
import { attachContext, attachedOf } from "./contexts.ts";
import type { Canvases } from "./install.ts";
import { hookPngExports } from "./png-exports.ts";
import type { Scope } from "./scope.ts";

export function jsdomCanvases(scope: Scope): Canvases {
  hookSize(scope.HTMLCanvasElement?.prototype, (canvas) =>
    attachedOf(canvas)?.session.context.drawingBuffer.onCanvasSized(),
  );
  hookPngExports(scope, () => true);
  return {
    // It would only log that it has none.
    mayHaveWebGL: false,
    attach: (canvas, version, attributes, environment) => attachContext(canvas, version, attributes, environment).gl,
  };
}
