// The lights of a frame, in view space. One that a NaN has hit is left out, as a mesh would be.
import { type LightingRecord, LightRecord, ShadowRecord } from "../generated/records.ts";
import { MAX_TARGET_SIZE, TILE_SIZE } from "../kernels/raster/constants.ts";
import { LINEAR_FALLOFF } from "../kernels/scene/material-constants.ts";
import { toLight } from "../math/color.ts";
import { Mat4 } from "../math/mat4.ts";
import { cos } from "../math/trig.ts";
import { Vec3 } from "../math/vec3.ts";
import type { Heap } from "../memory/heap.ts";
import {
  DirectionalLight,
  EnvironmentLight,
  HemisphereLight,
  type Light,
  LocalLight,
  SpotLight,
} from "../scene/lights.ts";
import { MATRIX_BYTES, type View, writeRows } from "./view.ts";
import type { VisibleVolume } from "./volume.ts";

const SHADOW_BYTES = ShadowRecord.BYTES + MATRIX_BYTES;
/** With the filter's border, a map must still be a picture that the kernels can draw. */
const LARGEST_MAP = MAX_TARGET_SIZE - TILE_SIZE;
/** The least cosine over which a spot light's edge fades. */
const SHARPEST_CONE = 1e-6;

export function castsShadows(light: Light): light is DirectionalLight {
  return light instanceof DirectionalLight && light.castsShadows && light.intensity > 0;
}

/** The sizes of the arrays that `Lighting` fills. */
export function lightingParts(lights: readonly Light[]): Record<"distantLights" | "localLights" | "shadows", number> {
  return {
    distantLights: lights.length * LightRecord.BYTES,
    localLights: lights.length * LightRecord.BYTES,
    shadows: lights.filter(castsShadows).length * SHADOW_BYTES,
  };
}

export class Lighting {
  readonly #heap: Heap;
  readonly #lighting: LightingRecord;
  readonly #view: View;
  readonly #turnToView: Mat4;
  readonly #ambient = new Vec3();

  constructor(heap: Heap, lighting: LightingRecord, view: View) {
    this.#heap = heap;
    this.#lighting = lighting;
    this.#view = view;
    this.#turnToView = new Mat4([...view.viewFromWorld.elements.slice(0, 12), 0, 0, 0, 1]);
  }

  /** Distant lights are listed in three runs: those with shadows, the other direct ones, and the indirect ones. */
  write(lights: readonly Light[], at: { shadows: number }, volume: VisibleVolume | undefined): void {
    const lighting = this.#lighting;
    for (const light of lights.filter(castsShadows)) {
      const record = this.#addDirectional(light);
      if (record) record.shadow = this.#writeShadow(light, at.shadows + lighting.shadowCount++ * SHADOW_BYTES);
    }
    const indirect: Light[] = [];
    for (const light of lights) {
      if (light instanceof LocalLight) this.#addLocalLight(light, volume);
      else if (!(light instanceof DirectionalLight)) indirect.push(light);
      else if (!castsShadows(light as Light)) this.#addDirectional(light);
    }
    lighting.directLightCount = lighting.distantLightCount;
    for (const light of indirect) {
      if (light instanceof HemisphereLight) this.#addHemisphere(light);
      else if (!(light instanceof EnvironmentLight)) this.#ambient.add(light.radiance);
    }
    lighting.ambient = this.#ambient.toArray();
  }

  #toView(light: Light, direction: Vec3): Vec3 {
    return direction.clone().rotate(light.worldRotation).transform(this.#turnToView).normalize();
  }

  #addDistant(vector: Vec3, color: number[], leastCosine: number): LightRecord | undefined {
    if (!(vector.length() > 0)) return undefined;
    const lighting = this.#lighting;
    const record = new LightRecord(
      this.#heap,
      lighting.distantLights + lighting.distantLightCount++ * LightRecord.BYTES,
    );
    return Object.assign(record, { vector: vector.toArray(), color, leastCosine });
  }

  #addDirectional(light: DirectionalLight): LightRecord | undefined {
    return this.#addDistant(this.#toView(light, light.direction), light.radiance, 0);
  }

  /** It is the mean of its colours, and half their difference by a cosine that may be negative. */
  #addHemisphere(light: HemisphereLight): void {
    const ground = new Vec3().addScaled(toLight("groundColor", light.groundColor), light.intensity);
    const half = new Vec3().add(light.radiance).subtract(ground).scale(0.5);
    if (this.#addDistant(this.#toView(light, light.direction), half.toArray(), -Infinity)) {
      this.#ambient.add(ground).add(half);
    }
  }

  #addLocalLight(light: LocalLight, volume: VisibleVolume | undefined): void {
    const { worldPosition, range, falloff } = light;
    if (!Number.isFinite(worldPosition.length()) || volume?.touches(worldPosition, range) === false) return;
    const lighting = this.#lighting;
    const record = new LightRecord(this.#heap, lighting.localLights + lighting.localLightCount++ * LightRecord.BYTES);
    record.vector = worldPosition.transform(this.#view.viewFromWorld).toArray();
    record.color = light.radiance;
    record.inverseRange = 1 / range;
    record.decay = falloff === "linear" ? LINEAR_FALLOFF : falloff === "inverse-square" ? 2 : falloff;
    record.coneScale = 0;
    if (!(light instanceof SpotLight)) return;
    record.axis = this.#toView(light, Vec3.Z).toArray();
    record.coneEdge = cos(light.angle);
    record.coneScale = 1 / Math.max(cos(light.angle * (1 - light.penumbra)) - cos(light.angle), SHARPEST_CONE);
  }

  /** The light's space has its origin at the eye, so that single precision serves far from the world's. */
  #writeShadow(light: DirectionalLight, address: number): number {
    const toward = light.direction.clone().normalize();
    const right =
      Math.abs(toward.y) < 0.9999 ? Vec3.Y.clone().cross(toward).normalize() : toward.clone().cross(Vec3.Z).normalize();
    const axes = [right, toward.clone().cross(right), toward];
    const rows = axes.map((axis) => axis.clone().rotate(light.worldRotation));
    const elements = rows.flatMap((row) => [...row.toArray(), -row.dot(this.#view.eye)]);
    const lightFromWorld = new Mat4([...elements, 0, 0, 0, 1]).transpose();
    const record = new ShadowRecord(this.#heap, address);
    record.lightFromWorld = address + ShadowRecord.BYTES;
    writeRows(this.#heap, record.lightFromWorld, lightFromWorld);
    [record.right, record.up, record.toward] = axes.map((axis) => this.#toView(light, axis).toArray());
    record.size = Math.min(light.shadowMapSize, LARGEST_MAP);
    record.softness = light.shadowSoftness;
    const bounds = light.shadowBounds?.clone().transform(lightFromWorld.multiply(light.worldMatrix));
    record.isBounded = bounds !== undefined && bounds.size.x > 0 && bounds.size.y > 0;
    if (bounds) [record.low, record.high] = [bounds.min.toArray(), bounds.max.toArray()];
    return address;
  }
}
