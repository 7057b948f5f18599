import { checkBoolean, checkChoice, checkNumber, checkPositive } from "../../core/check.ts";
import { type Antialias, checkAntialias } from "../../core/effects/antialias.ts";
import { checkEffects, type Effect } from "../../core/effects/effect.ts";
import type { RasterMode, RendererSettings } from "./options.ts";

export const SETTING_NAMES = [
  "raster",
  "antialias",
  "effects",
  "culling",
  "debugView",
  "timeline",
  "lodError",
  "targetFps",
  "stallTimeout",
] as const;

const LEAST_STALL_TIMEOUT = 100;

/** The writable properties of a renderer; see `RendererSettings`. */
export class Settings implements Required<RendererSettings> {
  #raster: RasterMode = "shared";
  #antialias: Antialias = "none";
  #effects: Effect[] = [];
  #stallTimeout = 5000;
  #culling = true;
  #debugView: "none" | "threads" = "none";
  #timeline = false;
  #lodError = 1;
  #targetFps: number | null = null;

  get raster(): RasterMode {
    return this.#raster;
  }
  set raster(mode: RasterMode) {
    this.#raster = checkChoice("raster", mode, ["main", "shared", "workers"]);
  }

  get antialias(): Antialias {
    return this.#antialias;
  }
  set antialias(mode: Antialias) {
    this.#antialias = checkAntialias(mode);
  }

  /** The renderer's own copy of the list, which may be edited in place. */
  get effects(): Effect[] {
    return this.#effects;
  }
  set effects(effects: readonly Effect[]) {
    this.#effects = [...checkEffects(effects)];
  }

  get stallTimeout(): number {
    return this.#stallTimeout;
  }
  set stallTimeout(milliseconds: number) {
    this.#stallTimeout =
      milliseconds === Infinity ? Infinity : checkNumber("stallTimeout", milliseconds, LEAST_STALL_TIMEOUT);
  }

  get culling(): boolean {
    return this.#culling;
  }
  set culling(culls: boolean) {
    this.#culling = checkBoolean("culling", culls);
  }

  get debugView(): "none" | "threads" {
    return this.#debugView;
  }
  set debugView(view: "none" | "threads") {
    this.#debugView = checkChoice("debugView", view, ["none", "threads"]);
  }

  get timeline(): boolean {
    return this.#timeline;
  }
  set timeline(isKept: boolean) {
    this.#timeline = checkBoolean("timeline", isKept);
  }

  get lodError(): number {
    return this.#lodError;
  }
  set lodError(pixels: number) {
    this.#lodError = checkNumber("lodError", pixels, 0);
  }

  get targetFps(): number | null {
    return this.#targetFps;
  }
  set targetFps(fps: number | null) {
    this.#targetFps = fps === null ? null : checkPositive("targetFps", fps);
  }
}
