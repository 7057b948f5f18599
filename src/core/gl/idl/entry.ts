// An entry point is declared by the types of its arguments and the function that it runs:
//
//   cullFace: command([GLenum], (gl, mode) => { ... })
//
// The method that apps call converts the arguments, does nothing while the context is lost, and records errors.
import type { Context } from "../context/context.ts";
import type { Converter } from "./types.ts";

export interface Entry {
  readonly parameters: readonly Converter<unknown>[];
  run(gl: Context, ...values: unknown[]): unknown;
  /** The result after an error, and while the context is lost. */
  readonly fallback: unknown;
  readonly runsWhenLost?: boolean;
}

/** Overloads are told apart by their number of arguments, and are listed from the fewest. */
export type Entries = Readonly<Record<string, Entry | readonly Entry[]>>;

/** The entry points of one subject. WebGL 2 has both sets, and its own replace those of the same name. */
export interface Calls {
  readonly webgl1?: Entries;
  readonly webgl2?: Entries;
}

type Parameters<Values extends unknown[]> = { [Index in keyof Values]: Converter<Values[Index]> };

export function command<Values extends unknown[]>(
  parameters: Parameters<Values>,
  run: NoInfer<(gl: Context, ...values: Values) => void>,
): Entry {
  return { parameters, run: run as Entry["run"], fallback: undefined };
}

export function getter<Values extends unknown[]>(
  parameters: Parameters<Values>,
  run: NoInfer<(gl: Context, ...values: Values) => unknown>,
  fallback: unknown = null,
): Entry {
  return { parameters, run: run as Entry["run"], fallback };
}

export function evenWhenLost(entry: Entry): Entry {
  return { ...entry, runsWhenLost: true };
}
