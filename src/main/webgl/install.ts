// Makes a scope's canvases give our WebGL.
import { checkBoolean } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { ContextAttributes } from "../../core/gl/context/host.ts";
import type { Platform } from "../pool/platform.ts";
import {
  type AnyCanvas,
  attachedOf,
  checkDeviceOptions,
  contextOfKind,
  type Environment,
  readAttributes,
  versionOf,
} from "./contexts.ts";
import { intercept } from "./intercept.ts";
import { joinNativeClasses, restoreNativeMembers, shareNativeMembers } from "./native-classes.ts";
import type { DeviceOptions } from "./open-device.ts";
import { defineMissingClasses, type Scope } from "./scope.ts";

export interface InstallOptions extends DeviceOptions {
  /** Gives rastile's context even where the browser has one of its own. */
  force?: boolean | undefined;
  /** The window whose canvases are to have WebGL, such as one of jsdom's. By default, the global one. */
  window?: object | undefined;
}

type GetContext = (this: AnyCanvas, kind: string, options?: unknown) => unknown;

/** How a scope's canvases are given their context. */
export interface Canvases {
  /** Whether the scope's own `getContext` could give WebGL. */
  readonly mayHaveWebGL: boolean;
  /** It gives null if the canvas cannot take a context. */
  attach(
    canvas: AnyCanvas,
    version: 1 | 2,
    attributes: ContextAttributes,
    environment: Environment,
    native: GetContext,
  ): object | null;
}

interface Installation extends Environment {
  readonly force: boolean;
}

/** A second copy of rastile finds this, and changes the first one's options rather than wrapping it. */
const CONFIGURE = Symbol.for("rastile.configureWebGL");

/** The browser's failure is no news to the app, since it is about to get a context. */
function tryNative(canvas: AnyCanvas, getContext: () => unknown): unknown {
  const silence = (event: Event): void => event.stopImmediatePropagation();
  canvas.addEventListener("webglcontextcreationerror", silence, true);
  try {
    return getContext();
  } finally {
    canvas.removeEventListener("webglcontextcreationerror", silence, true);
  }
}

function hookGetContext(prototype: object | undefined, canvases: Canvases, installation: Installation): void {
  const taken = new WeakSet<object>();
  intercept(prototype, "getContext", {
    apply(native, canvas: AnyCanvas, values) {
      const [kind, given] = values;
      const attached = attachedOf(canvas);
      if (attached) return contextOfKind(attached, kind);
      const version = taken.has(canvas) ? undefined : versionOf(kind);
      const callNative = (): unknown => Reflect.apply(native, canvas, values);
      const asksNative = canvases.mayHaveWebGL && !installation.force;
      const context = version ? asksNative && tryNative(canvas, callNative) : callNative();
      if (context) taken.add(canvas);
      if (context && version) restoreNativeMembers(installation.scope);
      if (context || !version) return context;
      const own = canvases.attach(canvas, version, readAttributes(given), installation, native as GetContext);
      return own && joinNativeClasses(installation.scope, own);
    },
  });
}

export function installOn(platform: Platform, canvasesOf: (scope: Scope) => Canvases, given: InstallOptions): void {
  const options = checkDeviceOptions("installWebGL", given, ["force", "window"]);
  const force = checkBoolean("force", given.force ?? false);
  const scope = (given.window ?? globalThis) as Scope;
  const prototypes = [scope.HTMLCanvasElement?.prototype, scope.OffscreenCanvas?.prototype];
  const first = prototypes.find((prototype) => prototype) as Record<symbol, (change: object) => void> | undefined;
  if (!first && given.window) throw new RastileError("invalid-argument", "window has no HTMLCanvasElement");
  if (first?.[CONFIGURE]) {
    first[CONFIGURE]({ options, force });
    return;
  }
  const installation = { scope, platform, options, force };
  const canvases = canvasesOf(scope);
  defineMissingClasses(scope);
  shareNativeMembers(scope);
  for (const prototype of prototypes) hookGetContext(prototype, canvases, installation);
  const configure = (change: object): void => {
    Object.assign(installation, change);
    shareNativeMembers(scope);
  };
  if (first) Object.defineProperty(first, CONFIGURE, { value: configure });
}
