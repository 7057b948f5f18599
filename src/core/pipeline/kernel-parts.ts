import type { Sky } from "../environment/sky.ts";
import { KernelPart } from "../generated/kernel-parts.ts";
import { ToneMapping } from "../kernels/scene/material-constants.ts";
import type { Texture } from "../scene/texture.ts";
import type { DrawList } from "./draw-list.ts";
import type { FrameRecords } from "./frame-records.ts";
import type { View } from "./view.ts";

/** The optional parts of the kernels that a frame may call, as bits. Its records must be written. */
export function kernelPartsOf(
  { frame, lighting, display }: FrameRecords,
  list: DrawList,
  view: View,
  effectTextures: readonly Texture[],
  sky?: Sky,
): number {
  let parts = 0;
  if (list.mapSets.size > 0) parts |= KernelPart.textures;
  if (list.hasDetails) parts |= KernelPart.detailed;
  if (list.strokeCount > 0) parts |= KernelPart.strokes;
  for (const { facesCamera } of list.instanced.keys()) if (facesCamera) parts |= KernelPart.sprites;
  if (list.deformers.size > 0) parts |= KernelPart.deforming;
  if (list.shaders.size > 0) parts |= KernelPart.shaders;
  if (effectTextures.length > 0) parts |= KernelPart.shaders | KernelPart.textures;
  if (frame.clipSets) parts |= KernelPart.clipping;
  if (list.voxels.length > 0) parts |= KernelPart.voxels;
  if (lighting.hasShadows) parts |= KernelPart.shadows;
  if (display.toneMapping !== ToneMapping.None || display.followsThree) parts |= KernelPart.tones;
  if (list.glass.size > 0) parts |= KernelPart.glass | KernelPart.tones;
  if (view.looseRange) parts |= KernelPart.depthFit;
  if (sky?.environments.length) parts |= KernelPart.environment;
  if (sky?.background) parts |= KernelPart.background;
  return parts;
}
