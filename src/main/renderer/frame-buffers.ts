import type { Backdrop } from "../../core/effects/backdrop.ts";
import { glass } from "../../core/effects/glass.ts";
import { type EffectSnapshot, type Mask, PassList } from "../../core/effects/pass-list.ts";
import { JobLog } from "../../core/jobs/log.ts";
import { Stage } from "../../core/kernels/scene/constants.ts";
import type { IdMap } from "../../core/pipeline/id-map.ts";
import type { Picture } from "../../core/pipeline/picture.ts";
import { aimSnapshot } from "../../core/pipeline/snapshot.ts";
import type { Pool } from "../pool/pool.ts";
import type { EngineModules } from "./engine-modules.ts";
import type { FrameRequest } from "./frame-request.ts";
import { Picker } from "./picker.ts";

/** The memory that a running frame writes to. It keeps the snapshot aimed at `canvas`. */
export class FrameBuffers {
  readonly picture: Picture;
  readonly picker: Picker | undefined;
  effects: PassList | undefined;
  readonly log: JobLog;
  /** The samples of the part that is being drawn, and the pass that resolves them. */
  part: PassList | undefined;
  /** What lies behind the scene's glass. It is drawn first, and read until the last part is drawn. */
  backdrop: Backdrop | undefined;
  /** The one that is being drawn. */
  mask: Mask | undefined;
  readonly #request: FrameRequest;
  readonly #modules: EngineModules;
  #partsBegun = 0;
  #masksBegun = 0;

  constructor(request: FrameRequest, { heap, workers }: Pool, modules: EngineModules) {
    const { post, pickingSize } = request;
    this.#request = request;
    this.#modules = modules;
    this.picture = request.takePicture(heap, ...request.size);
    try {
      const { width, height, samples } = post.viewport;
      if (pickingSize) this.picker = new Picker(heap, [width * samples, height * samples], pickingSize);
      this.plan();
      const labelCount = Stage.Effects + (this.effects?.passes.length || 1);
      this.log = new JobLog(heap, 1 + workers, labelCount, request.keepsTimeline);
    } catch (error) {
      this.abandon();
      throw error;
    }
  }

  get drawsBackdrop(): boolean {
    return this.#request.snapshot.pass.isBackdrop;
  }

  /** Whether the scene is drawn only once, unless an attempt has too little room. */
  get drawsOnce(): boolean {
    return this.#request.post.parts.length === 0 && !this.backdrop && !this.effects?.masks.length;
  }

  /** What the tiles are now drawn to, but for a mask. */
  get canvas(): Picture {
    return (this.drawsBackdrop ? this.backdrop : (this.part ?? this.effects))?.canvas ?? this.picture;
  }

  /** Where they leave their ids, if anywhere. */
  get ids(): IdMap | undefined {
    return this.part || this.mask || this.drawsBackdrop ? undefined : this.picker?.ids;
  }

  /** Starts on the first drawing. Call it again if the camera changes, since effects may read its matrices. */
  plan(): void {
    const { snapshot, post } = this.#request;
    for (const passes of [this.part, this.effects]) passes?.release();
    this.part = undefined;
    this.#partsBegun = 0;
    // The frame may have been abandoned at a mask.
    snapshot.pass.selection = 0;
    aimSnapshot(snapshot, post.viewport);
    if (post.effects.length > 0) this.effects = this.#listPasses(post.effects, this.picture);
    if (glass.Backdrop && snapshot.list.glass.size > 0 && !snapshot.camera.looseRange) {
      this.backdrop = new glass.Backdrop(snapshot, post.viewport, this.#modules.numberOf(glass.module));
    } else this.beginPicture();
  }

  /** Starts on the first part or the whole. */
  beginPicture(): void {
    const { snapshot, post } = this.#request;
    if (this.backdrop) {
      this.backdrop.finish();
      aimSnapshot(snapshot, post.viewport);
    }
    // Parts keep no ids or depths. If the frame needs those, it is first drawn whole, with one sample for each pixel.
    const { depths, objects } = this.canvas.fields;
    const needsWhole = this.picker || depths || objects || snapshot.camera.looseRange;
    if (!needsWhole) this.nextPart();
  }

  /** Returns false if none is left. */
  nextPart(): boolean {
    const { snapshot, post } = this.#request;
    const next = post.parts[this.#partsBegun++];
    this.part?.release();
    this.part = undefined;
    if (!next) return false;
    aimSnapshot(snapshot, next.viewport);
    this.part = this.#listPasses([next.resolve], this.canvas);
    return true;
  }

  /** Returns false if none is left. */
  nextMask(): boolean {
    this.mask = this.effects?.masks[this.#masksBegun++];
    this.mask?.aim();
    return this.mask !== undefined;
  }

  /** All but the picture and the picker. */
  releaseScratch(): void {
    this.backdrop?.release();
    this.part?.release();
    this.effects?.release();
    this.log?.block.release();
  }

  abandon(): void {
    this.releaseScratch();
    this.picker?.release();
    this.picture.block.release();
  }

  #listPasses(effects: readonly EffectSnapshot[], target: Picture): PassList {
    const { snapshot, post } = this.#request;
    return new PassList(snapshot, effects, post.isLinear, target, (module) => this.#modules.numberOf(module));
  }
}
