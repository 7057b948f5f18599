import * as THREE from "three";
import { Box3 } from "../../core/math/box3.ts";
import {
  AmbientLight,
  DirectionalLight,
  HemisphereLight,
  type Light,
  PointLight,
  SpotLight,
} from "../../core/scene/lights.ts";
import { checkShadow, kindOfLight, type LightKind } from "./allowed/lights.ts";
import { type AllowList, needsWebGL } from "./allowed/list.ts";
import type { Context } from "./context.ts";
import { linearOf } from "./materials.ts";
import { Placement } from "./placement.ts";

/** Every property of every kind of light. Those that its own kind lacks are undefined. */
type AnyLight = THREE.SpotLight & Pick<THREE.HemisphereLight, "groundColor">;

const LIGHTS: Record<LightKind, () => Light> = {
  isAmbientLight: () => new AmbientLight(),
  isHemisphereLight: () => new HemisphereLight(),
  isDirectionalLight: () => new DirectionalLight({ direction: [0, 0, 1] }),
  isSpotLight: () => new SpotLight(),
  isPointLight: () => new PointLight(),
};

const position = new THREE.Vector3();
const target = new THREE.Vector3();
const matrix = new THREE.Matrix4();

/** A three.js light as the engine has it. The engine refuses the values that it cannot draw, such as negative light. */
export class LightMirror {
  readonly placement: Placement<Light>;
  /** If it casts shadows in this frame. */
  shadowCamera: THREE.OrthographicCamera | undefined;
  readonly #source: AnyLight;
  readonly #list: AllowList;

  constructor(source: THREE.Light) {
    const { kind, list } = kindOfLight(source);
    this.#source = source as AnyLight;
    this.#list = list;
    this.placement = new Placement(LIGHTS[kind]());
  }

  follow({ shadowMap }: Context): void {
    const source = this.#source;
    const light = this.placement.node;
    this.#list.check(source);
    light.color = linearOf(source.color);
    light.intensity = source.intensity / Math.PI;
    position.setFromMatrixPosition(source.matrixWorld);

    if (light instanceof HemisphereLight) {
      light.groundColor = linearOf(source.groundColor);
      light.direction = position.toArray();
      return;
    }
    if (source.target) {
      // It looks at its target, as does the camera of its shadow.
      if (target.setFromMatrixPosition(source.target.matrixWorld).equals(position)) needsWebGL("A light at its target");
      matrix.lookAt(position, target, source.shadow.camera.up);
    } else matrix.identity();
    this.placement.moveTo(matrix.setPosition(position).elements);

    const castsShadows = shadowMap !== undefined && Boolean(source.castShadow);
    if (light instanceof DirectionalLight) {
      light.castsShadows = castsShadows;
      const sun = source as THREE.Light as THREE.DirectionalLight;
      this.shadowCamera = castsShadows ? sun.shadow.camera : undefined;
      if (castsShadows) followShadow(light, sun, shadowMap);
    } else if (light instanceof PointLight || light instanceof SpotLight) {
      if (castsShadows) needsWebGL("castShadow");
      light.range = source.distance > 0 ? source.distance : Infinity;
      light.falloff = source.decay;
    }
    if (light instanceof SpotLight) {
      light.angle = source.angle;
      light.penumbra = source.penumbra;
    }
  }
}

function followShadow(light: DirectionalLight, source: THREE.DirectionalLight, shadowMap: THREE.WebGLShadowMap): void {
  checkShadow(source, shadowMap);
  const { shadow } = source;
  // three.js does this once, as it makes the map, and apps count on it.
  if (!light.shadowBounds) shadow.camera.updateProjectionMatrix();
  // For a CameraHelper.
  shadow.updateMatrices(source);
  light.shadowMapSize = shadow.mapSize.x;
  light.shadowSoftness = shadow.radius;
  const view = new THREE.Box3(new THREE.Vector3(-1, -1, -1), new THREE.Vector3(1, 1, 1));
  view.applyMatrix4(shadow.camera.projectionMatrixInverse);
  light.shadowBounds = new Box3(view.min.toArray(), view.max.toArray());
}
