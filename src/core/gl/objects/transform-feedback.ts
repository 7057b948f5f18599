import { LIMITS } from "../../shader/glsl/index.ts";
import { type Buffer, BufferRange } from "./buffer.ts";
import { GLObject, type Owner } from "./object.ts";
import type { Program } from "./program.ts";

/** What lasts from `beginTransformFeedback` to `endTransformFeedback`. */
export interface Capture {
  readonly program: Program;
  readonly buffers: readonly Buffer[];
  readonly mode: number;
  /** For each buffer: the bytes that one vertex writes. */
  readonly strides: readonly number[];
  verticesWritten: number;
  isPaused: boolean;
}

export class TransformFeedback extends GLObject {
  readonly ranges = Array.from({ length: LIMITS.feedbackSeparateAttribs }, () => new BufferRange());
  capture: Capture | undefined;

  constructor(owner: Owner, isDefault = false) {
    super(owner, isDefault ? undefined : "WebGLTransformFeedback");
  }

  /** The capture, if draws write to it now. */
  get running(): Capture | undefined {
    return this.capture?.isPaused ? undefined : this.capture;
  }

  /** Whether any buffer is bound. */
  get hasBuffers(): boolean {
    for (const range of this.ranges) if (range.buffer) return true;
    return false;
  }

  holds(buffer: Buffer | null): boolean {
    for (const range of this.ranges) if (buffer && range.buffer === buffer) return true;
    return false;
  }

  protected override destroy(): void {
    for (const range of this.ranges) range.bind(null);
  }
}
