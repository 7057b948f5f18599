// Argument checks. Each returns the value it was given, or throws an error that names it and what is allowed.
import { type ErrorCode, RastileError } from "./errors.ts";

/** Options with their defaults filled in. Under `exactOptionalPropertyTypes`, `Required` would leave `undefined` in. */
export type Filled<Options> = { [Name in keyof Options]-?: Exclude<Options[Name], undefined> };

/** A value as an error message shows it. */
export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  if (Array.isArray(value) && value.length <= 4) return `[${value.map(describe).join(", ")}]`;
  const kind = value.constructor?.name ?? "Object";
  return `${/^[AEIO]/.test(kind) ? "an" : "a"} ${kind}${"length" in value ? ` of length ${value.length}` : ""}`;
}

export function refuse(name: string, allowed: string, value: unknown, code: ErrorCode = "invalid-argument"): never {
  throw new RastileError(code, `${name} must be ${allowed}, not ${describe(value)}`);
}

export function checkOptions<Options extends object>(
  owner: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): Options {
  if (typeof options !== "object" || options === null || Symbol.iterator in options) {
    refuse(`The options of ${owner}`, "an object", options);
  }
  for (const key of Object.keys(options)) {
    if (!(known as readonly string[]).includes(key)) {
      throw new RastileError("unknown-option", `${owner} has no option "${key}"; it takes ${known.join(", ")}`);
    }
  }
  return options;
}

/** Assigns the options that are not `undefined` to the properties of the same names, whose setters check them. */
export function assignOptions<Options extends object>(
  target: NoInfer<Options>,
  owner: string,
  options: Options,
  known: readonly (keyof Options & string)[],
): void {
  checkOptions(owner, options, known);
  for (const key of known) if (options[key] !== undefined) target[key] = options[key];
}

/** For setters: assigning `undefined` gives an option its default again. `null` stays a value to check. */
export function orDefault<Value>(value: Value | undefined, initial: NoInfer<Value>): Value {
  return value === undefined ? initial : value;
}

export function checkChoice<Choice>(name: string, value: Choice, choices: readonly Choice[]): Choice {
  return choices.includes(value) ? value : refuse(name, `one of ${choices.map(describe).join(", ")}`, value);
}

export function checkBoolean(name: string, value: boolean): boolean {
  return typeof value === "boolean" ? value : refuse(name, "true or false", value);
}

export function checkString(name: string, value: string): string {
  return typeof value === "string" ? value : refuse(name, "a string", value);
}

function refuseNumber(name: string, kind: string, value: unknown, min: number, max: number): never {
  const range = max < Infinity ? ` from ${min} to ${max}` : min > -Infinity ? ` of at least ${min}` : "";
  const isOutside = typeof value === "number" && (value < min || value > max);
  return refuse(name, kind + range, value, isOutside ? "out-of-range" : "invalid-argument");
}

export function checkNumber(name: string, value: number, min = -Infinity, max = Infinity): number {
  if (Number.isFinite(value) && value >= min && value <= max) return value;
  return refuseNumber(name, "a finite number", value, min, max);
}

export function checkInteger(name: string, value: number, min = -Infinity, max = Infinity): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  return refuseNumber(name, "an integer", value, min, max);
}

export function checkPositive(name: string, value: number): number {
  if (Number.isFinite(value) && value > 0) return value;
  return refuse(name, "a finite number above 0", value, value <= 0 ? "out-of-range" : "invalid-argument");
}

export function checkInstance<Kind>(
  name: string,
  value: Kind,
  kind: abstract new (...parameters: never[]) => Kind,
  allowed: string,
): Kind {
  return value instanceof kind ? value : refuse(name, allowed, value);
}

export function checkNumbers(name: string, value: ArrayLike<number>): ArrayLike<number> {
  const isList = Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
  if (!isList) refuse(name, "an array or a typed array of numbers", value);
  // Vectors or rows would each be read as one NaN.
  return value[0] && typeof value[0] === "object" ? refuse(`${name}[0]`, "a number, in a flat array", value[0]) : value;
}
