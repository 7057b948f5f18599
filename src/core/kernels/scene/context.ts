// The frame and the pass that this thread works on. Their parts are variables too, so that a field is one load away.
import { enterTarget, ownThread, target } from "../raster/target";
import { allowParts } from "../support/parts";
import { Frame } from "./records/frame";
import { SceneRecord } from "./records/geometry";
import { Display, LightingRecord } from "./records/lights";
import { Framebuffer, PassThread, RenderPass, ViewRecord } from "./records/pass";

export let frame: Frame = changetype<Frame>(0);
export let scene: SceneRecord = changetype<SceneRecord>(0);
export let lighting: LightingRecord = changetype<LightingRecord>(0);
export let display: Display = changetype<Display>(0);

export let pass: RenderPass = changetype<RenderPass>(0);
export let view: ViewRecord = changetype<ViewRecord>(0);
export let framebuffer: Framebuffer = changetype<Framebuffer>(0);
export let counters: PassThread = changetype<PassThread>(0);

export function enterPass(entered: RenderPass, threadIndex: i32): void {
  pass = entered;
  view = entered.view;
  framebuffer = entered.framebuffer;
  enterTarget(entered.target, threadIndex);
  counters = changetype<PassThread>(ownThread);
}

/** Also enters the camera's pass. */
export function enterFrame(entered: Frame, threadIndex: i32): void {
  frame = entered;
  scene = entered.scene;
  lighting = entered.lighting;
  display = entered.display;
  allowParts(entered.kernelParts);
  enterPass(entered.pass, threadIndex);
}

/** After culling: whether this is the backdrop of glass that is all out of view, which needs no further step. */
export function isUnwantedBackdrop(): bool {
  return pass.isBackdrop && !frame.backdrop.isWanted;
}

/** Whether the frame cannot be finished. No later step may then run. */
export function hasFailed(): bool {
  return target.arena.isFull || frame.hasTooManySlots;
}
