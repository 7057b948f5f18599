import * as THREE from "three";
import { describe } from "../../core/check.ts";
import { MatrixCamera } from "../../core/scene/cameras.ts";
import type { SceneNode } from "../../core/scene/node.ts";
import { Scene } from "../../core/scene/scene.ts";
import { FoggedLight } from "./allowed/fog.ts";
import { ATTRIBUTE_BITS } from "./allowed/geometries.ts";
import { needsWebGL } from "./allowed/list.ts";
import { Primitive } from "./allowed/materials.ts";
import type { AnyObject } from "./allowed/objects.ts";
import { checkShadowRange } from "./allowed/shadow-range.ts";
import { followCamera } from "./camera.ts";
import { Context } from "./context.ts";
import type { Draw } from "./draw.ts";
import { type GeometryMirror, NO_GROUP } from "./geometries.ts";
import { DrawCounts } from "./info.ts";
import { LightMirror } from "./lights.ts";
import { type MaterialMirror, Materials, type SidePass } from "./materials.ts";
import { ObjectMirror } from "./objects.ts";
import { MaterialOrder, orderDraws } from "./order.ts";
import { Placement } from "./placement.ts";
import { followSceneSettings } from "./scene-settings.ts";

const ONE_PASS: SidePass[] = ["whole"];
const TWO_PASSES: SidePass[] = ["back", "front"];

const viewport = new THREE.Vector4();

function labelOf({ name, type, parent }: THREE.Object3D): string {
  if (name) return `the ${type} ${describe(name)}`;
  while (parent && !parent.name) parent = parent.parent;
  return `an unnamed ${type}${parent ? ` under ${describe(parent.name)}` : ""}`;
}

function blame(object: THREE.Object3D, error: unknown): never {
  needsWebGL(`${(error as Error).message}, of ${labelOf(object)}`);
}

/** Each of the two may be allowed, and still not along with the other. */
function checkPairing(object: ObjectMirror, attributes: number, material: MaterialMirror, context: Context): void {
  if (!(material.primitives & object.primitive)) needsWebGL("A material for another kind of object");
  const lacking = material.attributes & ~attributes;
  if (lacking) {
    const [name] = Object.entries(ATTRIBUTE_BITS).find(([, bit]) => lacking & bit) ?? [];
    needsWebGL(`A material that reads the missing attribute ${name}`);
  }
  if (object.castsShadows && !material.castsAsInThree) needsWebGL("castShadow with this material");
  // Its colour may exceed its alpha, which a picture with straight alpha cannot hold.
  if (material.isAdditive && !context.hasOpaqueBackground) needsWebGL("AdditiveBlending over a transparent background");
  if (object.primitive === Primitive.Points && attributes & ATTRIBUTE_BITS.uv && material.material.map) {
    needsWebGL("A map on points that have UVs");
  }
  if (
    attributes & ATTRIBUTE_BITS.tangent &&
    material.material.normalMap &&
    object.source.matrixWorld.determinant() < 0
  ) {
    needsWebGL("A normal map along mirrored tangents");
  }
  if (object.primitive === Primitive.Lines && material.isWireframe) needsWebGL("material.wireframe on lines");
}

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
 * they go when three's objects go. At the first thing that is not allowed it throws, and is of no more use.
 */
export class Translator {
  readonly context: Context;
  readonly camera = new MatrixCamera();
  readonly #cameraPlacement = new Placement(this.camera);
  readonly #renderer: THREE.WebGLRenderer;
  readonly #materials = new Materials();
  readonly #scenes = new WeakMap<THREE.Object3D, Scene>();
  readonly #objects = new WeakMap<THREE.Object3D, ObjectMirror>();
  readonly #lights = new WeakMap<THREE.Object3D, LightMirror>();
  readonly #byMaterial = new MaterialOrder();
  // Of the present frame.
  #overrideMaterial: THREE.Material | null = null;
  #counts = new DrawCounts();
  #foggedLight: FoggedLight | undefined;
  #shadowCameras: THREE.OrthographicCamera[] = [];
  readonly #met: ObjectMirror[] = [];
  #metCount = 0;
  #nodes: SceneNode[] = [];
  #opaque: Draw[] = [];
  #transparent: Draw[] = [];

  constructor(renderer: THREE.WebGLRenderer) {
    this.#renderer = renderer;
    this.context = new Context(renderer.info.memory);
  }

  translate(root: THREE.Object3D, camera: THREE.Camera, size: { width: number; height: number }): Scene {
    const { context } = this;
    const renderer = this.#renderer;
    const source = "isScene" in root ? (root as THREE.Scene) : undefined;
    const scene = this.#scenes.get(root) ?? Object.assign(new Scene(), { followsThree: true });
    this.#scenes.set(root, scene);
    context.frame++;
    context.camera = camera;
    context.pixelRatio = renderer.getPixelRatio();
    context.shadowMap = renderer.shadowMap.enabled ? renderer.shadowMap : undefined;
    context.hasOpaqueBackground = followSceneSettings(scene, source, renderer);
    [this.#nodes, this.#opaque, this.#transparent, this.#counts] = [[], [], [], new DrawCounts()];
    this.#overrideMaterial = source?.overrideMaterial ?? null;
    this.#foggedLight = source?.fog ? new FoggedLight() : undefined;
    this.#shadowCameras = [];
    this.#metCount = 0;

    const { z: width, w: height } = renderer.getCurrentViewport(viewport);
    if (followCamera(this.#cameraPlacement, camera, width / size.width, height / size.height)) this.#visit(root, 0);
    this.#met.length = this.#metCount;
    this.#checkLighting();
    const opaque = renderer.sortObjects ? this.#byMaterial.sorted(this.#opaque) : this.#opaque;
    for (const draws of [opaque, this.#transparent]) for (const draw of draws) this.#nodes.push(draw.root);
    orderDraws(this.#opaque, this.#transparent, camera, renderer.sortObjects);
    setChildren(scene, this.#nodes);
    this.#counts.addTo(renderer.info);
    return scene;
  }

  /** What can be told only once all lights and objects are known. */
  #checkLighting(): void {
    this.#foggedLight?.check();
    for (const camera of this.#shadowCameras) {
      for (const { source } of this.#met) {
        try {
          if (source.isMesh) checkShadowRange(source, camera);
        } catch (error) {
          blame(source, error);
        }
      }
    }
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
        blame(object, error);
      }
    }
    const { children } = object;
    for (let index = 0; index < children.length; index++) this.#visit(children[index], groupOrder);
  }

  #addLight(source: THREE.Light): void {
    const mirror = this.#lights.get(source) ?? new LightMirror(source);
    this.#lights.set(source, mirror);
    mirror.follow(this.context);
    this.#nodes.push(mirror.placement.root);
    this.#foggedLight?.addLight(source);
    if (mirror.shadowCamera) this.#shadowCameras.push(mirror.shadowCamera);
  }

  #addObject(object: AnyObject, groupOrder: number): void {
    const { context } = this;
    const mirror = this.#mirrorOf(object);
    mirror.follow(context);
    const geometry = context.geometries.get(object.geometry, context.frame);
    if (!geometry) return;

    const { material } = object;
    if (Array.isArray(material)) {
      object.geometry.groups.forEach(({ materialIndex = 0 }, group) => {
        this.#addDraws(mirror, geometry, group, material[materialIndex], groupOrder);
      });
    } else {
      this.#addDraws(mirror, geometry, NO_GROUP, material, groupOrder);
    }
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
    const overrideMaterial = this.#overrideMaterial;
    const source = overrideMaterial && own.allowOverride !== false ? overrideMaterial : own;
    if (source !== own && mirror.castsShadows) needsWebGL("castShadow with scene.overrideMaterial");
    // Lines and points have no sides, and so come out twice.
    const isTwoSided = source.side === THREE.DoubleSide;
    const passes = source.transparent && isTwoSided && !source.forceSinglePass ? TWO_PASSES : ONE_PASS;
    for (let index = 0; index < passes.length; index++) {
      const pass = passes[index];
      const material = this.#followMaterial(mirror, source, pass);
      checkPairing(mirror, geometry.vertices.attributes, material, this.context);
      const draw = mirror.nextDraw(part, material.material, this.context);
      if (draw.instances && material.needsItsTurn && (!material.isAdditive || source.depthWrite)) {
        // The engine draws them from back to front, and three.js as they come.
        needsWebGL("Instances that blend or skip the depth buffer");
      }
      // The engine draws what blends after all that does not.
      if (!own.transparent && (material.isAdditive || source.transparent)) needsWebGL("Blending without transparent");
      draw.needsItsTurn = material.needsItsTurn;
      draw.groupOrder = groupOrder;
      draw.objectOrder = mirror.source.renderOrder;
      draw.materialId = (own as THREE.Material & { id: number }).id;
      (own.transparent ? this.#transparent : this.#opaque).push(draw);
      this.#counts.count(draw, material.isWireframe);
    }
  }

  #followMaterial(owner: ObjectMirror, source: THREE.Material, pass: SidePass): MaterialMirror {
    if (!owner.lastMaterial?.isOf(source, pass)) {
      owner.lastMaterial = this.#materials.get(source, pass);
    }
    const mirror = owner.lastMaterial;
    if (mirror.frame === this.context.frame) return mirror;
    mirror.follow(this.context);
    this.#foggedLight?.addMaterial(source, this.#renderer);
    return mirror;
  }
}
