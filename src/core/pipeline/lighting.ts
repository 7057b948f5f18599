// The lights of a frame, in view space. One that a NaN has hit is left out, as a mesh would be.
import { RastileError } from "../errors.ts";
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
  DirectLight,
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

const MAX_LOCAL_SHADOWS = 64;

export function castsShadows(light: Light): light is DirectLight {
  return light instanceof DirectLight && light.castsShadows && light.intensity > 0;
}

/** The sizes of the arrays that `Lighting` fills. */
export function lightingParts(lights: readonly Light[]): Record<"distantLights" | "localLights" | "shadows", number> {
  const casting = lights.filter(castsShadows);
  const localCount = casting.filter((light) => light instanceof LocalLight).length;
  if (localCount > MAX_LOCAL_SHADOWS) {
    const limit = `${MAX_LOCAL_SHADOWS} point and spot lights that cast shadows`;
    throw new RastileError("limit-exceeded", `A scene can have no more than ${limit}, not ${localCount}`);
  }
  return {
    distantLights: lights.length * LightRecord.BYTES,
    localLights: lights.length * LightRecord.BYTES,
    shadows: MATRIX_BYTES + casting.length * SHADOW_BYTES,
  };
}

export class Lighting {
  readonly #heap: Heap;
  readonly #lighting: LightingRecord;
  readonly #view: View;
  readonly #turnToView: Mat4;
  readonly #ambient = new Vec3();
  #nextShadow = 0;

  constructor(heap: Heap, lighting: LightingRecord, view: View) {
    this.#heap = heap;
    this.#lighting = lighting;
    this.#view = view;
    this.#turnToView = new Mat4([...view.viewFromWorld.elements.slice(0, 12), 0, 0, 0, 1]);
  }

  /** Distant lights are listed in three runs: those with shadows, the other direct ones, and the indirect ones. */
  write(lights: readonly Light[], at: { shadows: number }, volume: VisibleVolume | undefined): void {
    const lighting = this.#lighting;
    lighting.clipFromView = at.shadows;
    this.#nextShadow = at.shadows + MATRIX_BYTES;
    for (const light of lights) {
      if (light instanceof DirectionalLight && castsShadows(light)) this.#addShadowedDirectional(light);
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
    if (lighting.hasShadows) writeRows(this.#heap, at.shadows, this.#view.clipFromView);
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
    if (!Number.isFinite(worldPosition.length())) return;
    const lighting = this.#lighting;
    lighting.hasLocalLights = true;
    if (volume?.touches(worldPosition, range) === false) return;
    const record = new LightRecord(this.#heap, lighting.localLights + lighting.localLightCount++ * LightRecord.BYTES);
    record.shadow = castsShadows(light) ? this.#addLocalShadow(light).address : 0;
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

  /** `axes` are those of the light's space, in the world. */
  #addShadow(light: DirectLight, axes: Vec3[], origin: Vec3): [ShadowRecord, lightFromWorld: Mat4] {
    const elements = axes.flatMap((axis) => [...axis.toArray(), -axis.dot(origin)]);
    const lightFromWorld = new Mat4([...elements, 0, 0, 0, 1]).transpose();
    const record = new ShadowRecord(this.#heap, this.#nextShadow);
    this.#nextShadow += SHADOW_BYTES;
    this.#lighting.hasShadows = true;
    record.lightFromWorld = record.address + ShadowRecord.BYTES;
    writeRows(this.#heap, record.lightFromWorld, lightFromWorld);
    [record.right, record.up, record.toward] = axes.map((axis) => axis.transform(this.#turnToView).toArray());
    record.size = Math.min(light.shadowMapSize, LARGEST_MAP);
    record.softness = light.shadowSoftness;
    return [record, lightFromWorld];
  }

  /** A point light's cube does not turn with it, which would only make its shadows shimmer. */
  #addLocalShadow(light: LocalLight): ShadowRecord {
    const axes = [Vec3.X, Vec3.Y, Vec3.Z].map((axis) => axis.clone());
    if (light instanceof SpotLight) for (const axis of axes) axis.rotate(light.worldRotation);
    return this.#addShadow(light, axes, light.worldPosition)[0];
  }

  /** The light's space has its origin at the eye, so that single precision serves far from the world's. */
  #addShadowedDirectional(light: DirectionalLight): void {
    const record = this.#addDirectional(light);
    if (!record) return;
    const toward = light.direction.clone().normalize();
    const right =
      Math.abs(toward.y) < 0.9999 ? Vec3.Y.clone().cross(toward).normalize() : toward.clone().cross(Vec3.Z).normalize();
    const axes = [right, toward.clone().cross(right), toward].map((axis) => axis.rotate(light.worldRotation));
    const [shadow, lightFromWorld] = this.#addShadow(light, axes, this.#view.eye);
    const bounds = light.shadowBounds?.clone().transform(lightFromWorld.multiply(light.worldMatrix));
    shadow.isBounded = bounds !== undefined && bounds.size.x > 0 && bounds.size.y > 0;
    if (bounds) [shadow.low, shadow.high] = [bounds.min.toArray(), bounds.max.toArray()];
    record.shadow = shadow.address;
    this.#lighting.shadowCount++;
  }
}
