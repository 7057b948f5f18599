// What `getContext` does for any kind of canvas: it reads the attributes, and makes one context at most.
import { checkOptions } from "../../core/check.ts";
import { createInterface } from "../../core/gl/api/interfaces.ts";
import { Session } from "../../core/gl/api/session.ts";
import type { ContextAttributes, Host, SourcePixels } from "../../core/gl/context/host.ts";
import { invalidOperation } from "../../core/gl/errors.ts";
import type { Platform } from "../pool/platform.ts";
import { checkMemoryLimit, checkWorkers } from "../pool/settings.ts";
import { checkUrl } from "../pool/url.ts";
import { readImageSource } from "./image-sources.ts";
import { type DeviceOptions, openDevice } from "./open-device.ts";
import { createContextEvent, type Scope } from "./scope.ts";

export type AnyCanvas = EventTarget & { width: number; height: number };

/** Where a canvas lives, and what draws for it. */
export interface Environment {
  readonly scope: Scope;
  readonly platform: Platform;
  readonly options: DeviceOptions;
}

export interface Attached {
  readonly session: Session;
  /** What `getContext` gives. */
  readonly gl: object;
}

const VERSIONS = new Map<string, 1 | 2>([
  ["webgl", 1],
  ["experimental-webgl", 1],
  ["webgl2", 2],
]);

const POWER_PREFERENCES = ["default", "low-power", "high-performance"];

const DEFAULT_ATTRIBUTES: ContextAttributes = {
  alpha: true,
  antialias: true,
  depth: true,
  desynchronized: false,
  failIfMajorPerformanceCaveat: false,
  powerPreference: "default",
  premultipliedAlpha: true,
  preserveDrawingBuffer: false,
  stencil: false,
  xrCompatible: false,
};

const attachedTo = new WeakMap<object, Attached>();

export function checkDeviceOptions<Options extends DeviceOptions>(
  owner: string,
  options: Options,
  others: (keyof Options & string)[] = [],
): DeviceOptions {
  const { workers, memoryLimit, workerUrl } = checkOptions(owner, options, [
    ...others,
    "workers",
    "memoryLimit",
    "workerUrl",
  ]);
  checkMemoryLimit(memoryLimit);
  if (workers !== undefined) checkWorkers(workers);
  return { workers, memoryLimit, workerUrl: workerUrl === undefined ? undefined : checkUrl("workerUrl", workerUrl) };
}

/** Undefined for a kind of context that is not WebGL. */
export function versionOf(kind: unknown): 1 | 2 | undefined {
  return VERSIONS.get(`${kind}`);
}

/** As WebIDL reads a dictionary: what it does not know, it ignores. */
export function readAttributes(given: unknown): ContextAttributes {
  const values = (typeof given === "object" && given) || {};
  const entries = Object.entries(DEFAULT_ATTRIBUTES).map(([name, initial]) => {
    const value = (values as Record<string, unknown>)[name];
    return [name, value === undefined ? initial : typeof initial === "string" ? `${value}` : Boolean(value)];
  });
  const attributes: ContextAttributes = { ...Object.fromEntries(entries), desynchronized: false, xrCompatible: false };
  if (POWER_PREFERENCES.includes(attributes.powerPreference)) return attributes;
  throw new TypeError(`powerPreference must be one of ${POWER_PREFERENCES.join(", ")}`);
}

export function attachedOf(canvas: unknown): Attached | undefined {
  return attachedTo.get(canvas as object);
}

/** Another context takes the pixels as they were drawn, and so loses nothing to premultiplying. */
function readCanvas({ context, attributes }: Session): SourcePixels {
  if (context.isLost) throw invalidOperation("the context of the source canvas is lost");
  const { width, height } = context.drawingBuffer.surface;
  const data = new Uint8Array(4 * width * height);
  context.drawingBuffer.readPicture(data, "as-drawn");
  return { width, height, data, isPremultiplied: attributes.premultipliedAlpha };
}

/** `overrides` are the parts of the host that this kind of canvas does in its own way. */
export function attachContext(
  canvas: AnyCanvas,
  version: 1 | 2,
  attributes: ContextAttributes,
  { scope, platform, options }: Environment,
  overrides: Partial<Host> = {},
): Attached {
  const session = new Session(version, attributes, {
    canvas,
    openDevice: (onLost) => openDevice(options, platform, onLost),
    onChange() {},
    readSource(source, request) {
      const other = attachedOf(source)?.session;
      return other ? readCanvas(other) : readImageSource(source, request);
    },
    later: (task) => platform.defer(task),
    dispatch: (type, statusMessage) => !canvas.dispatchEvent(createContextEvent(scope, type, statusMessage)),
    warn: (message) => console.warn(`rastile WebGL: ${message}`),
    ...overrides,
  });
  const attached = { session, gl: createInterface(session) };
  attachedTo.set(canvas, attached);
  return attached;
}

/** For a canvas that has its context already. */
export function contextOfKind({ session, gl }: Attached, kind: unknown): object | null {
  return versionOf(kind) === session.version ? gl : null;
}
