import { refuse } from "../../core/check.ts";
import { Effect, type EffectOptions } from "../../core/effects/effect.ts";
import type { EffectSnapshot } from "../../core/effects/pass-list.ts";
import { scriptEffect } from "../../core/effects/script-effect.ts";
import { checkUrl } from "../pool/url.ts";

export interface CustomEffectOptions<Parameters> extends EffectOptions {
  /** Of a module that calls `defineEffect`, or whose default export is such a function. */
  url: string | URL;
  /** Finite numbers, strings, booleans and `null`, in arrays and plain objects. They may be edited in place. */
  parameters?: Parameters | undefined;
}

const DEEPEST = 32;

/** Workers resolve addresses against their own, so this one must be whole. */
function checkModuleUrl(name: string, url: string | URL): string {
  const text = checkUrl(name, url);
  try {
    return new URL(text, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  } catch {
    return refuse(name, 'a whole URL here, such as new URL("./effect.js", import.meta.url)', url);
  }
}

function isPlainObject(value: unknown): value is object {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Refuses what JSON would drop or change. */
function checkPlain(name: string, value: unknown, depth: number): void {
  if (value === null || Number.isFinite(value) || typeof value === "string" || typeof value === "boolean") return;
  if (depth > DEEPEST) refuse(name, `nested no more than ${DEEPEST} deep, and not in itself`, value);
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) checkPlain(`${name}[${index}]`, item, depth + 1);
  } else if (isPlainObject(value)) {
    for (const [key, item] of Object.entries(value))
      if (item !== undefined) checkPlain(`${name}.${key}`, item, depth + 1);
  } else {
    refuse(name, "a finite number, a string, a boolean, null, an array or a plain object", value);
  }
}

function checkParameters(name: string, parameters: unknown): unknown {
  if (!isPlainObject(parameters)) refuse(name, "a plain object", parameters);
  checkPlain(name, parameters, 0);
  return parameters;
}

/**
 * An effect of your own, from a module that every thread loads.
 *
 * @example
 * import url from "./outline.ts?worker&url"; // in Vite
 * const outline = new CustomEffect({ url, parameters: { width: 1 } });
 * renderer.effects = [outline];
 * outline.parameters.width = 2;
 */
export class CustomEffect<Parameters extends object = Record<string, unknown>> extends Effect {
  declare url: string | URL;
  declare parameters: Parameters;

  constructor(options: CustomEffectOptions<Parameters>) {
    super("CustomEffect", options, { url: [undefined, checkModuleUrl], parameters: [{}, checkParameters] });
  }

  /** @internal */
  snapshot(): EffectSnapshot {
    return scriptEffect(
      String(this.url),
      JSON.stringify(checkParameters("CustomEffect's parameters", this.parameters)),
    );
  }
}
