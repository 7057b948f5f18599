import type { Camera, Scene } from "rastile";

export interface View {
  scene: Scene;
  camera: Camera;
}

export interface DemoContext {
  /** The part of the page under the title bar. */
  root: HTMLElement;
  /** Aborted as the user leaves. Pass it to event listeners and to anything slow. */
  signal: AbortSignal;
  /** Returns its argument, and disposes of it once the user has left: the last one first. */
  own<Resource extends { dispose(): unknown }>(resource: Resource): Resource;
  /** Shows what went wrong. The demo goes on. */
  report(error: unknown): void;
}

/** The default export of each file in `demos/`. */
export interface Demo {
  title: string;
  summary: string;
  /** A few words on the controls, for the title bar. */
  hint?: string;
  /** What the menu draws on the demo's card. The menu disposes of the scene. */
  poster?(): Promise<View>;
  start(context: DemoContext): Promise<void>;
}
