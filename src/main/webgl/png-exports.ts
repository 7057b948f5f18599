// Gives a canvas's PNG file straight from its drawing buffer, where the canvas's own way cannot.
import type { Session } from "../../core/gl/api/session.ts";
import type { Pixels } from "../pixels.ts";
import { type AnyCanvas, attachedOf } from "./contexts.ts";
import { intercept } from "./intercept.ts";
import { dataUrlOf, pictureOf, pngOf } from "./pictures.ts";
import type { Scope } from "./scope.ts";

const PNG = "image/png";

export function hookPngExports(scope: Scope, isWanted: (session: Session) => boolean): void {
  /** Undefined where the canvas's own method is to answer. */
  function pictureFor(canvas: AnyCanvas, type: unknown = PNG): Pixels | undefined {
    const session = attachedOf(canvas)?.session;
    const hasPicture = session && !session.context.isLostOrFailed && canvas.width * canvas.height > 0;
    return hasPicture && type === PNG && isWanted(session) ? pictureOf(session) : undefined;
  }
  const blobOf = (picture: Pixels): Blob => new (scope.Blob ?? Blob)([pngOf(picture)], { type: PNG });

  intercept(scope.HTMLCanvasElement?.prototype, "toDataURL", {
    apply(method, canvas, values) {
      const picture = pictureFor(canvas, values[0]);
      return picture ? dataUrlOf(picture) : Reflect.apply(method, canvas, values);
    },
  });
  intercept(scope.HTMLCanvasElement?.prototype, "toBlob", {
    apply(method, canvas, values) {
      const picture = pictureFor(canvas, values[1]);
      if (picture) setTimeout(values[0], 0, blobOf(picture));
      else Reflect.apply(method, canvas, values);
    },
  });
  intercept(scope.OffscreenCanvas?.prototype, "convertToBlob", {
    apply(method, canvas, values) {
      const picture = pictureFor(canvas, values[0]?.type);
      return picture ? Promise.resolve(blobOf(picture)) : Reflect.apply(method, canvas, values);
    },
  });
}
