// Where a scope has the browser's WebGL classes, our contexts become instances of them. Tools patch and borrow the
// members of those prototypes, so each is replaced by one that looks at its `this`, and runs ours or the browser's.
import { CONTEXT_CLASSES } from "../../core/gl/api/interfaces.ts";
import { isReceiver } from "../../core/gl/idl/receiver.ts";
import { HANDLE_CLASSES } from "../../core/gl/objects/handles.ts";
import type { Method } from "./intercept.ts";
import { classIn, type Scope } from "./scope.ts";

const FUNCTIONS = ["value", "get", "set"] as const;

type Member = Partial<Record<(typeof FUNCTIONS)[number], Method>>;

/** For each of the browser's prototypes, the members that were replaced. */
const replacements = new WeakMap<object, Map<string, { native: Member; shared: Member }>>();
const scopesWithContexts = new WeakSet<Scope>();

/** Each of our prototypes whose name the scope has another class for, and the prototype of that. */
function prototypesIn(scope: Scope, classes: Record<string, { prototype: object }>): [own: object, native: object][] {
  return Object.entries(classes).flatMap(([name, { prototype: own }]) => {
    const native = classIn(scope, name)?.prototype;
    return native && native !== own ? [[own, native]] : [];
  });
}

function memberOf(prototype: object, name: string): Member {
  return Object.getOwnPropertyDescriptor(prototype, name) ?? {};
}

function dispatcher(own: Method, native: Method): Method {
  function dispatch(this: unknown, ...values: unknown[]): unknown {
    return isReceiver(this) ? own.apply(this, values) : native.apply(this, values);
  }
  return Object.defineProperties(dispatch, { name: { value: native.name }, length: { value: native.length } });
}

/** It cannot wait for our first context, since a patch keeps the member that it finds. */
export function shareNativeMembers(scope: Scope): void {
  for (const [ownPrototype, prototype] of prototypesIn(scope, CONTEXT_CLASSES)) {
    const replaced = replacements.get(prototype) ?? new Map();
    replacements.set(prototype, replaced);
    for (const name of Object.keys(ownPrototype).filter((key) => !replaced.has(key))) {
      const [own, native] = [memberOf(ownPrototype, name), memberOf(prototype, name)];
      const kinds = FUNCTIONS.filter((kind) => typeof own[kind] === "function" && native[kind]);
      if (kinds.length === 0) continue;
      const shared = Object.fromEntries(
        kinds.map((kind) => [kind, dispatcher(own[kind] as Method, native[kind] as Method)]),
      );
      Object.defineProperty(prototype, name, shared);
      replaced.set(name, { native, shared });
    }
  }
}

/** A page that has only the browser's contexts is to pay nothing for ours. What it has patched since stays patched. */
export function restoreNativeMembers(scope: Scope): void {
  if (scopesWithContexts.has(scope)) return;
  for (const [, prototype] of prototypesIn(scope, CONTEXT_CLASSES)) {
    const replaced = replacements.get(prototype);
    for (const [name, { native, shared }] of replaced ?? []) {
      const current = memberOf(prototype, name);
      if (FUNCTIONS.some((kind) => current[kind] !== shared[kind])) continue;
      Object.defineProperty(prototype, name, native);
      replaced?.delete(name);
    }
  }
}

/** Makes a new context, and the objects that it will give, instances of the scope's classes. */
export function joinNativeClasses(scope: Scope, gl: object): object {
  scopesWithContexts.add(scope);
  shareNativeMembers(scope);
  for (const [own, native] of prototypesIn(scope, HANDLE_CLASSES)) {
    Object.setPrototypeOf(own, native);
    Reflect.deleteProperty(own, "constructor");
  }
  for (const [own, native] of prototypesIn(scope, CONTEXT_CLASSES)) {
    if (own !== Object.getPrototypeOf(gl)) continue;
    Object.setPrototypeOf(gl, native);
    // An older browser lacks a few members, and the stub of a test may lack all.
    for (const name of Object.keys(own)) if (!(name in native)) Object.defineProperty(gl, name, memberOf(own, name));
  }
  return gl;
}
