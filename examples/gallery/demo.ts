import type { Camera, Pixels, Scene } from "rastile";

export interface View {
  scene: Scene;
  camera: Camera;
}

export interface Size {
  width: number;
  height: number;
}

export interface DemoContext {
  /** The part of the page under the title bar. */
  root: HTMLElement;
  /** Aborted as the user leaves. Pass it to event listeners and to anything slow. */
  signal: AbortSignal;
  /** Returns its argument, and disposes of it once the user has left: the last one first. */
  own<Resource extends { dispose(): unknown }>(resource: Resource): Resource;
  /** Shows what went wrong. The demo goes on. Returns a function that withdraws the message. */
  report(error: unknown): () => void;
  /** Shows what the user should know about something that worked, such as a model's missing textures. */
  warn(warnings: readonly string[]): void;
  /** Runs something that the user asked for: closes the previous message, and reports a failure. */
  attempt(action: () => unknown): Promise<void>;
  /**
   * Makes the gallery ask before the user leaves the demo or the page, whenever `unsavedWork` names something.
   * The name completes the question "Discard …?".
   */
  guard(unsavedWork: () => string | undefined): void;
  /** Call it before replacing the guarded work. It asks the user, unless nothing would be lost. */
  mayDiscard(): boolean;
  /** Esc calls `close`, and leaves the demo only if that returns false. */
  onEscape(close: () => boolean): void;
}

/** The default export of each file in `demos/`. */
export interface Demo {
  title: string;
  summary: string;
  /** A few words on the controls, for the title bar. */
  hint?: string;
  /** In its place on a phone or a tablet. */
  touchHint?: string;
  /** What the demo's card shows: a picture of about that size, or a view that the menu draws and disposes of. */
  poster?(size: Size): Promise<View | Pixels>;
  start(context: DemoContext): Promise<void>;
}
