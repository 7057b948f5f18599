// Each shadow map gets a render pass, which sees the casters from the light and keeps their depth.
import { tryAllocate } from "../../raster/arena";
import { TARGET_THREAD_BYTES } from "../../raster/constants";
import { Target } from "../../raster/records";
import { target } from "../../raster/target";
import { ROW_BYTES } from "../../support/affine";
import { addressOf, bytesOf, exists } from "../../support/arrays";
import { frame, framebuffer, pass, view } from "../context";
import { ShadowRecord } from "../records/lights";
import { Framebuffer, RenderPass, ViewRecord, VolumeRecord } from "../records/pass";
import { ShadowMap, ShadowPass } from "../shadow-map";

/** It is 0 if the arena is full. */
function allocateZeros(bytes: usize): usize {
  const address = tryAllocate(bytes);
  if (address) memory.fill(address, 0, bytes);
  return address;
}

/** Gives a light maps with nothing in them. Returns false if the arena is full. */
export function allocateMaps(shadow: ShadowRecord, count: i32): bool {
  shadow.maps = allocateZeros(count * bytesOf<ShadowMap>());
  shadow.mapCount = count;
  return shadow.maps !== 0;
}

/** The texels on each side of a map that only the filter reads. */
export function borderOf(shadow: ShadowRecord): i32 {
  return ((i32(ceil(shadow.softness * 2)) + 3) & ~3) + 4;
}

/** A pass like the camera's, with a target of depth alone. */
function addPass(shadow: ShadowRecord, map: ShadowMap, lightView: ViewRecord, rows: i32, isClear: bool): void {
  const added = changetype<ShadowPass>(tryAllocate(bytesOf<ShadowPass>()));
  const ownTarget = tryAllocate(bytesOf<Target>());
  const ownFramebuffer = allocateZeros(bytesOf<Framebuffer>());
  const threads = allocateZeros(target.threadCount * TARGET_THREAD_BYTES);
  if (target.arena.isFull) return;

  memory.copy(addressOf(added), addressOf(pass), bytesOf<RenderPass>());
  memory.copy(ownTarget, addressOf(target), bytesOf<Target>());
  added.target = changetype<Target>(ownTarget);
  added.target.threads = threads;
  added.target.width = map.rowBytes / 4;
  added.target.height = rows + 2 * borderOf(shadow);
  added.view = lightView;
  added.framebuffer = changetype<Framebuffer>(ownFramebuffer);
  added.isShadowPass = true;
  added.takesClearCasters = isClear;
  added.isBackdrop = false;
  added.slotsToOcclude = i32.MAX_VALUE;
  added.shadow = shadow;
  added.map = map;
  added.hasShell = false;
  added.next = changetype<ShadowPass>(frame.shadowPasses);
  frame.shadowPasses = addressOf(added);
}

/** Sizes a map and has it drawn. Returns the view, whose matrices are left to fill in, or 0 if the arena is full. */
export function addPasses(shadow: ShadowRecord, map: ShadowMap, columns: i32, rows: i32, texelSize: f64): ViewRecord {
  const lightView = changetype<ViewRecord>(tryAllocate(bytesOf<ViewRecord>() + 12 * ROW_BYTES));
  if (!exists(lightView)) return lightView;
  memory.copy(addressOf(lightView), addressOf(view), bytesOf<ViewRecord>());
  lightView.viewFromWorld = addressOf(lightView) + bytesOf<ViewRecord>();
  lightView.screenFromView = lightView.viewFromWorld + 4 * ROW_BYTES;
  lightView.screenFromWorld = lightView.screenFromView + 4 * ROW_BYTES;
  lightView.volume = changetype<VolumeRecord>(0);
  // Supersampling scales the error that levels of detail may have, and must not change the map.
  lightView.pixelsPerUnit = f32(frame.strokeScale / texelSize);

  map.middleColumn = f32(columns - 1) / 2;
  map.middleRow = f32(rows - 1) / 2;
  map.rowBytes = 4 * (columns + 2 * borderOf(shadow));
  map.texelSize = f32(texelSize);
  addPass(shadow, map, lightView, rows, false);
  // One map could not tell the shadow of glass from that of something solid behind it.
  if (exists(frame.backdrop)) addPass(shadow, map, lightView, rows, true);
  return lightView;
}

/** Call in a shadow pass once it is known to have casters. */
export function allocateDepths(entered: ShadowPass): void {
  const map = entered.map;
  framebuffer.depths = tryAllocate(u64(map.rowBytes) * target.height);
  const inside = framebuffer.depths + borderOf(entered.shadow) * (map.rowBytes + 4);
  if (entered.takesClearCasters) map.clearDepths = inside;
  else map.depths = inside;
}
