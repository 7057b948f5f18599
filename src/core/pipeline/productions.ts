import { isShownBy } from "../scene/placement.ts";
import type { Part, Producer } from "../scene/producer.ts";
import type { View } from "./view.ts";
import { VisibleVolume } from "./volume.ts";

/** What a scene's producers draw in one frame. */
export interface Productions {
  parts: Map<Producer, readonly Part[]>;
  volume?: VisibleVolume;
}

export function produceAll(producers: readonly Producer[], view: View, culls: boolean): Productions {
  const productions: Productions = { parts: new Map() };
  for (const producer of producers) {
    const { worldMatrix } = producer;
    if (!isShownBy(worldMatrix)) continue;
    const nodeFromWorld = worldMatrix.clone().invert();
    // One that the camera does not see keeps its draws, so that cameras share a list, but must hide nothing else.
    const isCulled = culls && (producer.layerMask & view.layerMask) !== 0;
    const { parts, volume } = producer.produce({
      eye: view.eye.clone().transform(nodeFromWorld),
      clipFromNode: view.clipFromView.clone().multiply(view.viewFromWorld).multiply(worldMatrix),
      isPerspective: view.isPerspective,
      culls: isCulled,
    });
    productions.parts.set(producer, [...parts]);
    if (volume && isCulled) productions.volume ??= new VisibleVolume(volume, nodeFromWorld);
  }
  return productions;
}

export function drawTheSame(a: Productions, b: Productions): boolean {
  if (a.parts.size !== b.parts.size) return false;
  return [...a.parts].every(([producer, parts]) => {
    const others = b.parts.get(producer);
    return others?.length === parts.length && parts.every((part, index) => part === others[index]);
  });
}
