import { type Frame, LightRecord } from "../generated/records.ts";
import { Fog } from "../kernels/constants.ts";
import { packColor } from "../math/color.ts";
import { Mat4 } from "../math/mat4.ts";
import { Vec3 } from "../math/vec3.ts";
import type { Heap } from "../memory/heap.ts";
import { AmbientLight, DirectionalLight, type Light, PointLight } from "../scene/lights.ts";
import { checkFog, type Scene } from "../scene/scene.ts";

/** Writes the lights in view space, to the frame's two arrays. One that a NaN has hit is left out, as a mesh would be. */
export function writeLights(heap: Heap, frame: Frame, lights: readonly Light[], viewFromWorld: Mat4): void {
  const turnToView = new Mat4([...viewFromWorld.elements.slice(0, 12), 0, 0, 0, 1]);
  const ambient = new Vec3();
  for (const light of lights) {
    if (light instanceof DirectionalLight) {
      const vector = light.direction.clone().rotate(light.worldRotation).transform(turnToView).normalize();
      if (!(vector.length() > 0)) continue;
      const record = new LightRecord(heap, frame.directionalLights + frame.directionalLightCount++ * LightRecord.BYTES);
      record.vector = vector.toArray();
      record.color = light.radiance;
    } else if (light instanceof PointLight) {
      const vector = light.worldPosition.transform(viewFromWorld);
      if (!Number.isFinite(vector.length())) continue;
      const record = new LightRecord(heap, frame.pointLights + frame.pointLightCount++ * LightRecord.BYTES);
      record.vector = vector.toArray();
      record.color = light.radiance;
      record.inverseRange = 1 / light.range;
      record.isInverseSquare = light.falloff === "inverse-square";
    } else if (light instanceof AmbientLight) {
      ambient.add(light.radiance);
    }
  }
  frame.ambient = ambient.toArray();
}

export function writeAir(frame: Frame, scene: Scene): void {
  frame.backgroundPixel = scene.backgroundPixel;
  if (!scene.fog) return;
  const fog = checkFog(scene.fog) as { near: number; far: number; density?: number };
  frame.fogPixel = packColor("fog.color", scene.fog.color);
  frame.fog = fog.density === undefined ? Fog.Linear : Fog.Exponential;
  frame.fogNear = fog.density === undefined ? fog.near : 0;
  frame.fogScale = fog.density ?? 1 / (fog.far - fog.near);
}
