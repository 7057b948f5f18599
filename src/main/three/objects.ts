import type * as THREE from "three";
import type { Geometry } from "../../core/geometry/geometry.ts";
import { type Drawable, Lines, Mesh, Points } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import type { Material } from "../../core/scene/material.ts";
import type { Context } from "./context.ts";
import type { Corners } from "./geometries.ts";
import { InstancesMirror } from "./instances.ts";
import { Placement } from "./placement.ts";
import { SkinMirror } from "./skins.ts";
import { spriteMatrix } from "./sprites.ts";

/** Every property of every kind of object that draws. Those that its own kind lacks are undefined. */
export type AnyObject = THREE.Mesh & Record<`is${string}`, boolean | undefined>;

/** What would be one draw call in WebGL: an object, or one group or one pass of it. */
export interface Draw {
  readonly object: AnyObject;
  readonly placement: Placement<Drawable>;
  readonly instances: InstancesMirror | undefined;
  // The keys of its turn.
  needsItsTurn: boolean;
  groupOrder: number;
  materialId: number;
  depth: number;
}

const KINDS = [
  "isInstancedMesh",
  "isSkinnedMesh",
  "isSprite",
  "isMesh",
  "isLineSegments",
  "isLineLoop",
  "isLine",
  "isPoints",
] as const;

/** A three.js mesh, line, cloud of points or sprite as the engine has it: a node for each of its draws. */
export class ObjectMirror {
  readonly corners: Corners;
  readonly source: AnyObject;
  readonly #kind: (typeof KINDS)[number] | undefined;
  readonly #draws: Draw[] = [];
  #nextDraw = 0;
  #matrix: readonly number[] = [];
  #skin: SkinMirror | undefined;
  #capacity = 0;

  constructor(source: AnyObject) {
    this.source = source;
    this.#kind = KINDS.find((flag) => source[flag]);
    this.corners = source.isMesh || source.isSprite ? 3 : source.isLineSegments ? 2 : 1;
    if (source.isInstancedMesh)
      (source as THREE.Object3D as THREE.InstancedMesh).addEventListener("dispose", () => this.#dropDraws());
  }

  /** Starts a frame, with what all of the object's draws share. */
  follow({ camera, warnings }: Context): void {
    const source: THREE.Object3D = this.source;
    this.#nextDraw = 0;
    this.#matrix =
      this.#kind === "isSprite" ? spriteMatrix(source as THREE.Sprite, camera) : source.matrixWorld.elements;
    if (this.#kind === "isSkinnedMesh") this.#followSkin(source as THREE.SkinnedMesh);
    if (this.#kind !== "isInstancedMesh") return;
    const { instanceMatrix, morphTexture } = source as THREE.InstancedMesh;
    if (morphTexture) warnings.unsupported(source, "morphTexture");
    if (instanceMatrix.count !== this.#capacity) this.#dropDraws();
    this.#capacity = instanceMatrix.count;
  }

  /** Brings the object's next draw up to date. */
  nextDraw(geometry: Geometry, material: Material, { drawsShadows, warnings }: Context): Draw {
    const source = this.source;
    this.#draws[this.#nextDraw] ??= this.#createDraw(geometry, material);
    const draw = this.#draws[this.#nextDraw++];
    const { node } = draw.placement;
    draw.placement.moveTo(this.#matrix);
    node.geometry = geometry;
    node.material = material;
    if (drawsShadows) {
      node.castsShadows = Boolean(source.castShadow) && this.#kind !== "isSprite";
      node.receivesShadows = Boolean(source.receiveShadow);
    }
    draw.instances?.follow(source as THREE.Object3D as THREE.InstancedMesh);
    if (this.#kind === "isSkinnedMesh") node.skin = this.#skin?.skin ?? null;
    const influences = source.morphTargetInfluences;
    if (influences) {
      const weights = node.morphWeights;
      for (let target = 0; target < geometry.morphCount; target++) weights[target] = influences[target] ?? 0;
      if (source.geometry.morphAttributes.color) warnings.unsupported(source, "morphAttributes.color");
    }
    return draw;
  }

  #followSkin(source: THREE.SkinnedMesh): void {
    const boneCount = source.skeleton?.bones.length ?? 0;
    if (boneCount !== (this.#skin?.boneCount ?? 0)) this.#skin = boneCount > 0 ? new SkinMirror(boneCount) : undefined;
    this.#skin?.follow(source);
  }

  #createDraw(geometry: Geometry, material: Material): Draw {
    const node = this.#createNode(geometry, material);
    const instances = node instanceof InstancedMesh ? new InstancesMirror(node) : undefined;
    const placement = new Placement(node);
    return { object: this.source, placement, instances, needsItsTurn: false, groupOrder: 0, materialId: 0, depth: 0 };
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
    for (const { placement } of this.#draws.splice(0)) placement.root.dispose();
  }
}
