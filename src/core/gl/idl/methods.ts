// Turns entry points into the methods that apps call.
import type { Entries, Entry } from "./entry.ts";
import { holderOf } from "./receiver.ts";
import type { Converter } from "./types.ts";

type Method = (this: unknown, ...values: unknown[]) => unknown;

/** Methods with no more arguments than this, which are all that apps call often, put them in no array. */
const NAMED_ARGUMENTS = 6;

function requiredCount({ parameters }: Entry): number {
  return parameters.filter(({ isOptional }) => !isOptional).length;
}

function refuseCount(name: string, count: number): never {
  throw new TypeError(`${name} cannot be called with ${count} argument${count === 1 ? "" : "s"}`);
}

function shortMethod(name: string, entry: Entry, parameters: Converter<unknown>[]): Method {
  const { run, fallback, runsWhenLost = false } = entry;
  const [count, required] = [parameters.length, requiredCount(entry)];
  const [toA, toB, toC, toD, toE, toF] = parameters;
  return function (a, b, c, d, e, f) {
    // biome-ignore lint/complexity/noArguments: a rest parameter would make an array for every call
    const given = arguments.length;
    if (given < required) refuseCount(name, given);
    if (count > 0) a = toA(a);
    if (count > 1) b = toB(b);
    if (count > 2) c = toC(c);
    if (count > 3) d = toD(d);
    if (count > 4) e = toE(e);
    if (count > 5) f = toF(f);
    const gl = holderOf(this).context;
    if (gl.isLost && !runsWhenLost) return fallback;
    try {
      return run(gl, a, b, c, d, e, f);
    } catch (thrown) {
      gl.report(name, thrown);
      return fallback;
    }
  };
}

function longMethod(name: string, entry: Entry, parameters: Converter<unknown>[]): Method {
  const required = requiredCount(entry);
  return function (...given) {
    if (given.length < required) refuseCount(name, given.length);
    const values = parameters.map((convert, index) => convert(given[index]));
    const gl = holderOf(this).context;
    try {
      if (!gl.isLost) entry.run(gl, ...values);
    } catch (thrown) {
      gl.report(name, thrown);
    }
  };
}

function createMethod(name: string, entry: Entry, version: 1 | 2): Method {
  const parameters = entry.parameters.map((convert) => (convert.isOptional && version === 1 ? () => 0 : convert));
  return (parameters.length <= NAMED_ARGUMENTS ? shortMethod : longMethod)(name, entry, parameters);
}

function overloadedMethod(name: string, overloads: readonly Entry[], methods: Method[]): Method {
  const most = overloads[overloads.length - 1].parameters.length;
  const byCount = Array.from({ length: most + 1 }, (_, count) => {
    return methods[overloads.findIndex((one) => count >= requiredCount(one) && count <= one.parameters.length)];
  });
  return function (...given) {
    return (byCount[Math.min(given.length, most)] ?? refuseCount(name, given.length)).apply(this, given);
  };
}

/** As in browsers, they are enumerable, since libraries wrap a context by looping over it. */
export function defineMethods(prototype: object, entries: Entries, version: 1 | 2): void {
  for (const [name, entry] of Object.entries(entries)) {
    const overloads = [entry].flat();
    const methods = overloads.map((overload) => createMethod(name, overload, version));
    const value = methods.length > 1 ? overloadedMethod(name, overloads, methods) : methods[0];
    Object.defineProperties(value, { name: { value: name }, length: { value: requiredCount(overloads[0]) } });
    Object.defineProperty(prototype, name, { value, enumerable: true, writable: true, configurable: true });
  }
}

export function defineConstants(holder: object, constants: Readonly<Record<string, number>>): void {
  for (const [name, value] of Object.entries(constants))
    Object.defineProperty(holder, name, { value, enumerable: true });
}
