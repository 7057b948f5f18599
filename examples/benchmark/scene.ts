import type { SceneNode, Vec3Like } from "rastile";

/** A scene's nodes, once built. */
export interface Workload {
  root: SceneNode;
  /** Where the camera starts, and what it looks at. */
  eye: Vec3Like;
  target: Vec3Like;
  /** What the user should know, such as a texture that is missing. */
  warnings?: readonly string[];
  setLoad(load: number): void;
  /** Rearranges it for a picture of that width over height. Without this, a narrow picture gets a wider lens. */
  setAspect?(aspect: number): void;
  /** Poses the scene for that moment. */
  animate(seconds: number): void;
}

/** The default export of each file in `scenes/`. Its load is a whole number from 1 to `maxLoad`. */
export interface BenchmarkScene {
  name: string;
  /** What the load counts, in the plural. */
  unit: string;
  initialLoad: number;
  maxLoad: number;
  build(): Promise<Workload>;
}
