// A GL call validates before it changes anything, and throws one of these. Its entry point records it for `getError`.
import * as GL from "../gl-enums/index.ts";

/** It is no `Error`, because apps provoke these freely and a stack trace is slow to take. */
export class GLError {
  readonly code: number;
  readonly reason: string;

  constructor(code: number, reason: string) {
    this.code = code;
    this.reason = reason;
  }
}

export const ERROR_NAMES: Readonly<Record<number, string>> = {
  [GL.INVALID_ENUM]: "INVALID_ENUM",
  [GL.INVALID_VALUE]: "INVALID_VALUE",
  [GL.INVALID_OPERATION]: "INVALID_OPERATION",
  [GL.OUT_OF_MEMORY]: "OUT_OF_MEMORY",
  [GL.INVALID_FRAMEBUFFER_OPERATION]: "INVALID_FRAMEBUFFER_OPERATION",
  [GL.CONTEXT_LOST_WEBGL]: "CONTEXT_LOST_WEBGL",
};

export function invalidEnum(name: string, value: number): GLError {
  return new GLError(GL.INVALID_ENUM, `0x${value.toString(16)} is no valid ${name} here`);
}

export function invalidValue(reason: string): GLError {
  return new GLError(GL.INVALID_VALUE, reason);
}

export function invalidOperation(reason: string): GLError {
  return new GLError(GL.INVALID_OPERATION, reason);
}

export function checkEnum(name: string, value: number, allowed: readonly number[]): number {
  if (!allowed.includes(value)) throw invalidEnum(name, value);
  return value;
}

/** Both ends are allowed. */
export function checkRange(name: string, value: number, min: number, max = Infinity): number {
  if (value >= min && value <= max) return value;
  throw invalidValue(`${name} must be ${max < Infinity ? `from ${min} to ${max}` : `at least ${min}`}, not ${value}`);
}
