// What a snapshot hands to this folder, and what it gets back. The rest of the folder is imported on demand.
import type { Display, LightingRecord } from "../generated/records.ts";
import type { Step } from "../jobs/step.ts";
import type { Mat4 } from "../math/mat4.ts";
import type { Quat } from "../math/quat.ts";
import type { Copy } from "../memory/copy.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import type { Texture } from "../scene/texture.ts";

export interface SkyTexture extends Pick<Texture, "width" | "height" | "type" | "colorSpace"> {
  readonly original: TrackedArray<Uint8Array | Float32Array>;
}

export interface CapturedTexture {
  texture: SkyTexture;
  copy: Copy;
}

/** A scene's panoramas, as they were at a frame's call. */
export interface Sky {
  /** One without a map is the studio. */
  environments: { map: CapturedTexture | null; radiance: number[]; rotation: Quat }[];
  background: { picture: CapturedTexture; blurriness: number; intensity: number; rotation: Quat } | null;
}

export interface SkyView {
  viewFromWorld: Mat4;
  clipFromView: Mat4;
  isPerspective: boolean;
}

export interface SkyFrame {
  lighting: LightingRecord;
  display: Display;
  camera: SkyView;
}

/** A frame's hold on its filtered panoramas. */
export interface SkyFiltering {
  /** What must run before its tiles. There are none if the cache has all that it needs. */
  steps: Pick<Step, "entry" | "record">[];
  /** Call when those are done. */
  finish(): void;
  /** Call when the frame has ended, in any way. */
  release(): void;
}
