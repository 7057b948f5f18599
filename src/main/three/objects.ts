import type * as THREE from "three";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { type Drawable, Lines, Mesh, Points } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import type { Material } from "../../core/scene/material.ts";
import type { AllowList } from "./allowed/list.ts";
import { Primitive } from "./allowed/materials.ts";
import { type AnyObject, checkCallbacks, checkCaster, kindOf, type ObjectKind } from "./allowed/objects.ts";
import type { Context } from "./context.ts";
import { Draw } from "./draw.ts";
import type { Corners } from "./geometries.ts";
import type { MaterialMirror } from "./materials.ts";
import { SkinMirror } from "./skins.ts";
import { spriteMatrix } from "./sprites.ts";
import { weakly } from "./weakly.ts";

function primitiveOf({ isMesh, isSprite, isLine }: AnyObject): number {
  return isMesh ? Primitive.Triangles : isSprite ? Primitive.Sprite : isLine ? Primitive.Lines : Primitive.Points;
}

/** A three.js mesh, line, cloud of points or sprite as the engine has it: a node for each of its draws. */
export class ObjectMirror {
  readonly corners: Corners;
  readonly primitive: number;
  readonly source: AnyObject;
  /** In this frame. */
  castsShadows = false;
  /** Most objects keep their one material, and this saves looking it up. */
  lastMaterial: MaterialMirror | undefined;
  readonly #kind: ObjectKind;
  /** Most kinds have no property that needs checking. */
  readonly #list: AllowList | undefined;
  readonly #onDispose: (() => void) | undefined;
  #firstDraw: Draw | undefined;
  /** The draw that was last given out in this frame. */
  #lastDraw: Draw | undefined;
  #matrix: readonly number[] = [];
  #skin: SkinMirror | undefined;
  #capacity = 0;

  constructor(source: AnyObject) {
    const { kind, list } = kindOf(source);
    this.source = source;
    this.#kind = kind;
    this.#list = list.isEmpty ? undefined : list;
    this.primitive = primitiveOf(source);
    this.corners = source.isMesh || source.isSprite ? 3 : source.isLineSegments ? 2 : 1;
    if (!source.isInstancedMesh) return;
    this.#onDispose = () => this.#dropDraws();
    (source as THREE.Object3D as THREE.InstancedMesh).addEventListener("dispose", weakly(this.#onDispose));
  }

  /** Starts a frame, with what all of the object's draws share. */
  follow({ camera, shadowMap }: Context): void {
    const source: THREE.Object3D = this.source;
    checkCallbacks(source);
    this.#list?.check(source);
    this.castsShadows = shadowMap !== undefined && Boolean(source.castShadow) && this.#kind !== "isSprite";
    if (this.castsShadows) checkCaster(this.source);
    this.#lastDraw = undefined;
    this.#matrix =
      this.#kind === "isSprite" ? spriteMatrix(source as THREE.Sprite, camera) : source.matrixWorld.elements;
    if (this.#kind === "isSkinnedMesh") this.#followSkin(source as THREE.SkinnedMesh);
    if (this.#kind !== "isInstancedMesh") return;
    const { instanceMatrix } = source as THREE.InstancedMesh;
    if (instanceMatrix.count !== this.#capacity) this.#dropDraws();
    this.#capacity = instanceMatrix.count;
  }

  /** Brings the object's next draw up to date. */
  nextDraw(geometry: Geometry, material: Material, { shadowMap }: Context): Draw {
    const source = this.source;
    const draw = (this.#lastDraw ? this.#lastDraw.next : this.#firstDraw) ?? this.#addDraw(geometry, material);
    this.#lastDraw = draw;
    const { node } = draw;
    draw.moveTo(this.#matrix);
    draw.show(geometry, material);
    if (shadowMap) {
      node.castsShadows = this.castsShadows;
      node.receivesShadows = Boolean(source.receiveShadow);
    }
    draw.instances?.follow(source as THREE.Object3D as THREE.InstancedMesh);
    if (this.#kind === "isSkinnedMesh") node.skin = this.#skin?.skin ?? null;
    const influences = source.morphTargetInfluences;
    if (influences) {
      const weights = node.morphWeights;
      for (let target = 0; target < geometry.morphCount; target++) weights[target] = influences[target] ?? 0;
    }
    return draw;
  }

  #followSkin(source: THREE.SkinnedMesh): void {
    const boneCount = source.skeleton?.bones.length ?? 0;
    if (boneCount !== (this.#skin?.boneCount ?? 0)) this.#skin = boneCount > 0 ? new SkinMirror(boneCount) : undefined;
    this.#skin?.follow(source);
  }

  #addDraw(geometry: Geometry, material: Material): Draw {
    const draw = new Draw(this.source, this.#createNode(geometry, material));
    if (this.#lastDraw) this.#lastDraw.next = draw;
    else this.#firstDraw = draw;
    return draw;
  }

  #createNode(geometry: Geometry, material: Material): Drawable {
    switch (this.#kind) {
      case "isInstancedMesh":
        return new InstancedMesh(geometry, material, this.#capacity);
      case "isLineSegments":
        return new Lines(geometry, material, { mode: "pairs" });
      case "isLineLoop":
        return new Lines(geometry, material, { mode: "loop" });
      case "isLine":
        return new Lines(geometry, material, { mode: "strip" });
      case "isPoints":
        return new Points(geometry, material);
      default:
        return new Mesh(geometry, material);
    }
  }

  #dropDraws(): void {
    for (let draw = this.#firstDraw; draw; draw = draw.next) draw.root.dispose();
    this.#firstDraw = this.#lastDraw = undefined;
  }
}
