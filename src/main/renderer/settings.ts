import { checkBoolean, checkChoice, checkNumber, checkPositive, orDefault } from "../../core/check.ts";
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
  "time",
  "pickAlpha",
] as const;

const LEAST_STALL_TIMEOUT = 100;

const DEFAULTS = {
  raster: "shared",
  antialias: "none",
  stallTimeout: 5000,
  culling: true,
  debugView: "none",
  timeline: false,
  lodError: 1,
  targetFps: null,
  time: 0,
  pickAlpha: 0.05,
} as const;

/** The writable properties of a renderer; see `RendererSettings`. */
export class Settings implements Required<RendererSettings> {
  #raster: RasterMode = DEFAULTS.raster;
  #antialias: Antialias = DEFAULTS.antialias;
  #effects: Effect[] = [];
  #stallTimeout: number = DEFAULTS.stallTimeout;
  #culling: boolean = DEFAULTS.culling;
  #debugView: "none" | "threads" = DEFAULTS.debugView;
  #timeline: boolean = DEFAULTS.timeline;
  #lodError: number = DEFAULTS.lodError;
  #targetFps: number | null = DEFAULTS.targetFps;
  #time: number = DEFAULTS.time;
  #pickAlpha: number = DEFAULTS.pickAlpha;

  get raster(): RasterMode {
    return this.#raster;
  }
  set raster(mode: RasterMode | undefined) {
    this.#raster = checkChoice("raster", orDefault(mode, DEFAULTS.raster), ["main", "shared", "workers"]);
  }

  get antialias(): Antialias {
    return this.#antialias;
  }
  set antialias(mode: Antialias | undefined) {
    this.#antialias = checkAntialias(orDefault(mode, DEFAULTS.antialias));
  }

  /** The renderer's own copy of the list, which may be edited in place. */
  get effects(): Effect[] {
    return this.#effects;
  }
  set effects(effects: readonly Effect[] | undefined) {
    this.#effects = [...checkEffects(orDefault(effects, []))];
  }

  get stallTimeout(): number {
    return this.#stallTimeout;
  }
  set stallTimeout(value: number | undefined) {
    const milliseconds = orDefault(value, DEFAULTS.stallTimeout);
    this.#stallTimeout =
      milliseconds === Infinity ? Infinity : checkNumber("stallTimeout", milliseconds, LEAST_STALL_TIMEOUT);
  }

  get culling(): boolean {
    return this.#culling;
  }
  set culling(culls: boolean | undefined) {
    this.#culling = checkBoolean("culling", orDefault(culls, DEFAULTS.culling));
  }

  get debugView(): "none" | "threads" {
    return this.#debugView;
  }
  set debugView(view: "none" | "threads" | undefined) {
    this.#debugView = checkChoice("debugView", orDefault(view, DEFAULTS.debugView), ["none", "threads"]);
  }

  get timeline(): boolean {
    return this.#timeline;
  }
  set timeline(isKept: boolean | undefined) {
    this.#timeline = checkBoolean("timeline", orDefault(isKept, DEFAULTS.timeline));
  }

  get lodError(): number {
    return this.#lodError;
  }
  set lodError(pixels: number | undefined) {
    this.#lodError = checkNumber("lodError", orDefault(pixels, DEFAULTS.lodError), 0);
  }

  get time(): number {
    return this.#time;
  }
  set time(seconds: number | undefined) {
    this.#time = checkNumber("time", orDefault(seconds, DEFAULTS.time));
  }

  get pickAlpha(): number {
    return this.#pickAlpha;
  }
  set pickAlpha(alpha: number | undefined) {
    this.#pickAlpha = checkNumber("pickAlpha", orDefault(alpha, DEFAULTS.pickAlpha), 0, 1);
  }

  get targetFps(): number | null {
    return this.#targetFps;
  }
  set targetFps(value: number | null | undefined) {
    const fps = orDefault(value, DEFAULTS.targetFps);
    this.#targetFps = fps === null ? null : checkPositive("targetFps", fps);
  }
}
