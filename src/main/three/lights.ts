import * as THREE from "three";
import { MAX_TARGET_SIZE } from "../../core/kernels/raster/constants.ts";
import { MAX_SHADOW_SOFTNESS } from "../../core/kernels/scene/material-constants.ts";
import { Box3 } from "../../core/math/box3.ts";
import {
  AmbientLight,
  DirectionalLight,
  HemisphereLight,
  type Light,
  PointLight,
  SpotLight,
} from "../../core/scene/lights.ts";
import type { Context } from "./context.ts";
import { linearOf } from "./materials.ts";
import { Placement } from "./placement.ts";

/** Every property of every kind of light. Those that its own kind lacks are undefined. */
type AnyLight = THREE.SpotLight &
  Pick<THREE.HemisphereLight, "groundColor"> &
  Record<`is${string}`, boolean | undefined>;

const { clamp } = THREE.MathUtils;
const LEAST_SHADOW_MAP = 64;

const position = new THREE.Vector3();
const target = new THREE.Vector3();
const matrix = new THREE.Matrix4();

function createLight(source: AnyLight): Light | undefined {
  if (source.isAmbientLight) return new AmbientLight();
  if (source.isHemisphereLight) return new HemisphereLight();
  if (source.isDirectionalLight) return new DirectionalLight({ direction: [0, 0, 1] });
  if (source.isSpotLight) return new SpotLight();
  return source.isPointLight ? new PointLight() : undefined;
}

/** A three.js light as the engine has it. */
export class LightMirror {
  /** Undefined for a kind of light that the engine lacks. */
  readonly placement: Placement<Light> | undefined;
  readonly #source: AnyLight;

  constructor(source: THREE.Light) {
    this.#source = source as AnyLight;
    const light = createLight(this.#source);
    this.placement = light && new Placement(light);
  }

  follow({ warnings, drawsShadows }: Context): void {
    const source = this.#source;
    if (!this.placement) {
      warnings.unsupported(source, "This kind of light", "It gives no light");
      return;
    }
    const light = this.placement.node;
    light.color = linearOf(source.color);
    light.intensity = Math.max(source.intensity, 0) / Math.PI;
    position.setFromMatrixPosition(source.matrixWorld);

    if (light instanceof HemisphereLight) {
      light.groundColor = linearOf(source.groundColor);
      light.direction = position.lengthSq() > 0 ? position.toArray() : [0, 1, 0];
      return;
    }
    // It looks at its target, as does the camera of its shadow.
    if (source.target)
      matrix.lookAt(position, target.setFromMatrixPosition(source.target.matrixWorld), source.shadow.camera.up);
    else matrix.identity();
    this.placement.moveTo(matrix.setPosition(position).elements);

    const castsShadows = drawsShadows && Boolean(source.castShadow);
    if (light instanceof DirectionalLight) {
      light.castsShadows = castsShadows;
      if (castsShadows) this.#followShadow(light, source.shadow as unknown as THREE.DirectionalLightShadow);
    } else if (light instanceof PointLight || light instanceof SpotLight) {
      light.range = source.distance > 0 ? source.distance : Infinity;
      light.falloff = source.decay;
      if (castsShadows) warnings.unsupported(source, "castShadow", "Only directional lights cast shadows");
    }
    if (light instanceof SpotLight) {
      light.angle = Math.min(source.angle, Math.PI / 2);
      light.penumbra = clamp(source.penumbra, 0, 1);
      if (source.map) warnings.unsupported(source, "light.map");
    }
  }

  #followShadow(light: DirectionalLight, { camera, mapSize, radius }: THREE.DirectionalLightShadow): void {
    // three.js does this once, as it makes the map, and apps count on it.
    if (!light.shadowBounds) camera.updateProjectionMatrix();
    light.shadowMapSize = clamp(Math.round(Math.max(mapSize.x, mapSize.y)), LEAST_SHADOW_MAP, MAX_TARGET_SIZE);
    light.shadowSoftness = clamp(radius, 1, MAX_SHADOW_SOFTNESS);
    const view = new THREE.Box3(new THREE.Vector3(-1, -1, -1), new THREE.Vector3(1, 1, 1));
    view.applyMatrix4(camera.projectionMatrixInverse);
    light.shadowBounds = new Box3(view.min.toArray(), view.max.toArray());
  }
}
