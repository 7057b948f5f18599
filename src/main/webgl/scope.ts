// WebGL's classes in a global scope that lacks them, so that `instanceof` holds for our contexts and objects.
import { CONTEXT_CLASSES } from "../../core/gl/api/interfaces.ts";
import { HANDLE_CLASSES, nameInterface } from "../../core/gl/objects/handles.ts";

/** A window, a worker's global scope, Node's, or a window of jsdom. It may lack any of a window's classes. */
export type Scope = Pick<typeof globalThis, "Event"> & Partial<typeof globalThis>;

export const WEBGL_CLASSES = { ...CONTEXT_CLASSES, ...HANDLE_CLASSES };

/** A browser that has WebGL may keep these to itself. */
const HIDDEN = ["WebGLObject", "WebGLVertexArrayObjectOES"];

export function classIn(scope: Scope, name: string): { prototype: object } | undefined {
  return (scope as Record<string, unknown>)[name] as { prototype: object } | undefined;
}

function defineGlobal(scope: Scope, name: string, value: unknown): void {
  Object.defineProperty(scope, name, { value, writable: true, configurable: true });
}

function contextEventClass({ Event }: Scope): typeof WebGLContextEvent {
  class ContextEvent extends Event {
    readonly statusMessage: string;

    constructor(type: string, init: WebGLContextEventInit = {}) {
      super(type, init);
      this.statusMessage = init.statusMessage ?? "";
    }
  }
  return nameInterface("WebGLContextEvent", ContextEvent);
}

export function defineMissingClasses(scope: Scope): void {
  const classes = { ...WEBGL_CLASSES, WebGLContextEvent: contextEventClass(scope) };
  for (const [name, Own] of Object.entries(classes)) {
    if (!HIDDEN.includes(name) && !classIn(scope, name)) defineGlobal(scope, name, Own);
  }
}

export function createContextEvent(scope: Scope, type: string, statusMessage: string): Event {
  return new (scope.WebGLContextEvent ?? contextEventClass(scope))(type, { cancelable: true, statusMessage });
}
