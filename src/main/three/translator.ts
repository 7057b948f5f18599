import * as THREE from "three";
import { RastileError } from "../../core/errors.ts";
import { MatrixCamera } from "../../core/scene/cameras.ts";
import { EnvironmentLight } from "../../core/scene/lights.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { Scene } from "../../core/scene/scene.ts";
import { followCamera } from "./camera.ts";
import { Context } from "./context.ts";
import type { Draw } from "./draw.ts";
import { type GeometryMirror, NO_GROUP } from "./geometries.ts";
import { countDraw } from "./info.ts";
import { LightMirror } from "./lights.ts";
import { type MaterialMirror, Materials, type SidePass } from "./materials.ts";
import { type AnyObject, ObjectMirror } from "./objects.ts";
import { orderDraws } from "./order.ts";
import { Placement } from "./placement.ts";
import { followSceneSettings, type OutputSettings } from "./scene-settings.ts";

/** What a translation reads of the renderer, which objects' callbacks are also given. */
interface RendererState extends OutputSettings {
  readonly shadowMap: { enabled: boolean };
  readonly sortObjects: boolean;
  getPixelRatio(): number;
}

const ONE_PASS: SidePass[] = ["whole"];
const TWO_PASSES: SidePass[] = ["back", "front"];
const { onBeforeRender: IDLE_BEFORE, onAfterRender: IDLE_AFTER } = THREE.Object3D.prototype;

/** Replaces a scene's children only if they differ, since that makes the engine list its draws again. */
function setChildren(scene: Scene, nodes: readonly SceneNode[]): void {
  const children = scene.childArray;
  if (children.length === nodes.length && nodes.every((node, index) => node === children[index])) return;
  for (const child of children.toReversed()) scene.remove(child);
  for (const node of nodes) scene.add(node);
}

/**
 * Turns a three.js scene into one of the engine's, a flat list of nodes placed by world matrices. It walks the whole
 * scene for each frame, as `WebGLRenderer` does, and writes only what changed. Its mirrors are held weakly, so that
 * they go when three's objects go.
 */
export class Translator {
  readonly context = new Context();
  readonly camera = new MatrixCamera();
  readonly #cameraPlacement = new Placement(this.camera);
  readonly #renderer: RendererState;
  readonly #materials = new Materials();
  readonly #scenes = new WeakMap<THREE.Object3D, Scene>();
  readonly #objects = new WeakMap<THREE.Object3D, ObjectMirror>();
  readonly #lights = new WeakMap<THREE.Object3D, LightMirror>();
  readonly #environment = new EnvironmentLight();
  // Of the present frame.
  #source!: THREE.Scene;
  readonly #met: ObjectMirror[] = [];
  #metCount = 0;
  #nodes: SceneNode[] = [];
  #opaque: Draw[] = [];
  #transparent: Draw[] = [];

  constructor(renderer: RendererState) {
    this.#renderer = renderer;
  }

  translate(source: THREE.Scene, camera: THREE.Camera): Scene {
    const { context } = this;
    const renderer = this.#renderer;
    const scene = this.#scenes.get(source) ?? new Scene();
    this.#scenes.set(source, scene);
    context.frame++;
    context.camera = camera;
    context.pixelRatio = renderer.getPixelRatio();
    context.drawsShadows = renderer.shadowMap.enabled;
    [this.#source, this.#nodes, this.#opaque, this.#transparent] = [source, [], [], []];
    this.#metCount = 0;

    followSceneSettings(scene, source, renderer, context.warnings);
    if (source.environment) this.#addEnvironment(source);
    if (this.#followCamera(camera)) this.#visit(source, 0);
    this.#met.length = this.#metCount;
    orderDraws(this.#opaque, this.#transparent, camera, renderer.sortObjects);
    setChildren(scene, this.#nodes);
    return scene;
  }

  /** An aspect of 0 / 0, from a hidden container, must not end an app's loop. The background alone is drawn. */
  #followCamera(camera: THREE.Camera): boolean {
    try {
      followCamera(this.#cameraPlacement, camera);
      return true;
    } catch (error) {
      this.#report(camera, error, "sees nothing");
      return false;
    }
  }

  #report(object: THREE.Object3D, error: unknown, outcome: string): void {
    if (!(error instanceof RastileError)) throw error;
    this.context.warnings.invalid(object, error, outcome);
  }

  #addEnvironment(source: THREE.Scene): void {
    this.context.warnings.unsupported(source, "scene.environment", "A plain studio lights the scene in its place");
    this.#environment.intensity = Math.max(source.environmentIntensity, 0);
    this.#nodes.push(this.#environment);
  }

  #visit(source: THREE.Object3D, groupOrder: number): void {
    if (source.visible === false) return;
    const { camera } = this.context;
    const object = source as AnyObject;
    if (object.layers.test(camera.layers)) {
      try {
        if (object.isMesh || object.isLine || object.isPoints || object.isSprite) this.#addObject(object, groupOrder);
        else if (object.isGroup) groupOrder = object.renderOrder;
        else if (object.isLight) this.#addLight(source as THREE.Light);
        else if (object.isLOD && (source as THREE.LOD).autoUpdate) (source as THREE.LOD).update(camera);
      } catch (error) {
        // WebGL draws the rest of a scene in which one object has gone wrong.
        this.#report(object, error, "is not drawn");
      }
    }
    const { children } = object;
    for (let index = 0; index < children.length; index++) this.#visit(children[index], groupOrder);
  }

  #addLight(source: THREE.Light): void {
    const mirror = this.#lights.get(source) ?? new LightMirror(source);
    this.#lights.set(source, mirror);
    mirror.follow(this.context);
    if (mirror.placement) this.#nodes.push(mirror.placement.root);
  }

  #addObject(object: AnyObject, groupOrder: number): void {
    const { context } = this;
    if (object.isBatchedMesh || (object.geometry as THREE.InstancedBufferGeometry).isInstancedBufferGeometry) {
      const feature = object.isBatchedMesh ? "BatchedMesh" : "InstancedBufferGeometry";
      context.warnings.unsupported(object, feature, "The object is left out");
      return;
    }
    if (object.onBeforeRender !== IDLE_BEFORE) this.#call(object, "onBeforeRender");
    const geometry = context.geometries.get(object.geometry, context.frame);
    if (!geometry) return;
    const mirror = this.#mirrorOf(object);
    mirror.follow(context);

    const { material } = object;
    if (Array.isArray(material)) {
      object.geometry.groups.forEach(({ materialIndex = 0 }, group) => {
        this.#addDraws(mirror, geometry, group, material[materialIndex], groupOrder);
      });
    } else {
      this.#addDraws(mirror, geometry, NO_GROUP, material, groupOrder);
    }
    if (object.onAfterRender !== IDLE_AFTER) this.#call(object, "onAfterRender");
  }

  /** Most frames meet the objects in the order of the last one, and that guess is far quicker than the map. */
  #mirrorOf(object: AnyObject): ObjectMirror {
    const place = this.#metCount++;
    if (place < this.#met.length && this.#met[place].source === object) return this.#met[place];
    const mirror = this.#objects.get(object) ?? new ObjectMirror(object);
    this.#objects.set(object, mirror);
    this.#met[place] = mirror;
    return mirror;
  }

  #addDraws(
    mirror: ObjectMirror,
    geometry: GeometryMirror,
    group: number,
    own: THREE.Material | undefined,
    groupOrder: number,
  ): void {
    const part = own?.visible && geometry.part(group, mirror.corners);
    if (!part) return;
    const { overrideMaterial } = this.#source;
    const source = overrideMaterial && own.allowOverride !== false ? overrideMaterial : own;
    const isTwoSided = mirror.corners === 3 && source.side === THREE.DoubleSide;
    const passes = source.transparent && isTwoSided && !source.forceSinglePass ? TWO_PASSES : ONE_PASS;
    for (let index = 0; index < passes.length; index++) {
      const pass = passes[index];
      const { material, needsItsTurn, isWireframe } = this.#followMaterial(mirror, source, pass);
      if (!source.colorWrite) return;
      const draw = mirror.nextDraw(part, material, this.context);
      draw.needsItsTurn = needsItsTurn;
      draw.groupOrder = groupOrder;
      draw.objectOrder = mirror.source.renderOrder;
      draw.materialId = (own as THREE.Material & { id: number }).id;
      const isTransparent = own.transparent || (own as THREE.MeshPhysicalMaterial).transmission > 0;
      (isTransparent ? this.#transparent : this.#opaque).push(draw);
      this.#nodes.push(draw.root);
      countDraw(this.context.info, draw, isWireframe);
    }
  }

  #followMaterial(owner: ObjectMirror, source: THREE.Material, pass: SidePass): MaterialMirror {
    if (!owner.lastMaterial?.isOf(source, pass)) {
      owner.lastMaterial = this.#materials.get(source, pass);
    }
    const mirror = owner.lastMaterial;
    if (mirror.frame !== this.context.frame) mirror.follow(owner.source, this.context);
    return mirror;
  }

  /** An object's callback runs once for the whole object, and may change it for this frame. */
  #call(object: AnyObject, name: "onBeforeRender" | "onAfterRender"): void {
    const parameters = [this.#renderer, this.#source, this.context.camera, object.geometry, object.material, null];
    Reflect.apply(object[name], object, parameters);
  }
}
