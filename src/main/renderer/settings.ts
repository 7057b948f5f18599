import { checkBoolean, checkChoice, checkNumber, checkPositive } from "../../core/check.ts";
import type { RasterMode, RendererSettings } from "./options.ts";

export const SETTING_NAMES = ["raster", "culling", "debugView", "timeline", "lodError", "targetFps"] as const;

/** The writable properties of a renderer; see `RendererSettings`. */
export class Settings implements Required<RendererSettings> {
  #raster: RasterMode = "shared";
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
