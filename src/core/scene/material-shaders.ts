// What the engine knows of a material's own shaders. core/user-shaders makes them, so only their users have the compiler.
import type { LoadableModule } from "../jobs/loadable-module.ts";
import type { Mat4 } from "../math/mat4.ts";
import type { Vec3 } from "../math/vec3.ts";
import type { Texture } from "./texture.ts";

/** The uniforms that a frame supplies. */
export type FrameUniforms = { time: number; cameraPosition: Vec3; viewMatrix: Mat4 };

/** Compiled, and shared by the materials with the same sources. */
export interface ShaderProgram {
  readonly vertex: LoadableModule | undefined;
  readonly surface: LoadableModule | undefined;
  /** As `ShaderRecord` has them. */
  readonly inputs: number;
  readonly outputs: number;
  readonly discards: boolean;
  /** The most that either shader needs on each thread. */
  readonly invariantBytes: number;
  readonly privateBytes: number;
}

export interface MaterialShaders {
  readonly program: ShaderProgram;
  /** These three are as of the last `refresh`. The version is raised whenever a uniform or a texel changes. */
  readonly words: Int32Array;
  readonly textures: readonly Texture[];
  readonly version: number;
  refresh(supplied: FrameUniforms): void;
  /** For a loop that was given up. It throws. */
  fail(): never;
}
