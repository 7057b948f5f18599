import type * as THREE from "three";
import type { Geometry } from "../../core/geometry/geometry.ts";
import type { Reading } from "../../core/geometry/topology.ts";
import type { Drawable } from "../../core/scene/drawables.ts";
import { InstancedMesh } from "../../core/scene/instanced-mesh.ts";
import type { Material } from "../../core/scene/material.ts";
import { InstancesMirror } from "./instances.ts";
import { Placement } from "./placement.ts";

/**
 * What would be one draw call in WebGL: an object, or one group or one pass of it. It remembers what its node was
 * last told, so that a frame which changes none of that does not bring the node into the cache.
 */
export class Draw extends Placement<Drawable> {
  readonly object: THREE.Mesh;
  readonly reading: Reading;
  readonly instances: InstancesMirror | undefined;
  /** The same object's next draw. */
  next: Draw | undefined;
  // The keys of its turn.
  needsItsTurn = false;
  groupOrder = 0;
  objectOrder = 0;
  materialId = 0;
  depth = 0;
  #geometry: Geometry;
  #material: Material;
  #turn = 0;

  constructor(object: THREE.Mesh, node: Drawable) {
    super(node);
    this.object = object;
    this.reading = node.reading;
    this.instances = node instanceof InstancedMesh ? new InstancesMirror(node) : undefined;
    this.#geometry = node.geometry;
    this.#material = node.material;
  }

  /** Of all of its instances. */
  get vertexCount(): number {
    return (this.#geometry.indices as Uint32Array).length * (this.instances ? (this.node as InstancedMesh).count : 1);
  }

  show(geometry: Geometry, material: Material): void {
    if (geometry !== this.#geometry) this.node.geometry = geometry;
    this.#geometry = geometry;
    if (material !== this.#material) this.node.material = material;
    this.#material = material;
  }

  takeTurn(turn: number): void {
    if (turn !== this.#turn) this.node.renderOrder = turn;
    this.#turn = turn;
  }
}
