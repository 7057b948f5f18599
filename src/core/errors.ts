/** What went wrong, for programs. Messages are for people and may change; codes do not. */
export type ErrorCode =
  | "invalid-argument"
  | "unknown-option"
  | "out-of-range"
  | "disposed"
  | "aborted"
  | "memory-limit"
  | "unsupported"
  | "effect-failed"
  | "invalid-shader"
  | "worker-failed"
  | "read-failed"
  | "invalid-file"
  | "limit-exceeded"
  | "forbidden";

/** Every error that rastile throws on purpose. */
export class RastileError extends Error {
  override readonly name = "RastileError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
