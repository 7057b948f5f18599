import { checkBoolean, checkInstance, describe, orDefault } from "../check.ts";
import { RastileError } from "../errors.ts";
import { Box3 } from "../math/box3.ts";
import { Mat4 } from "../math/mat4.ts";
import { Quat, type QuatLike } from "../math/quat.ts";
import { toVec3, Vec3, type Vec3Like } from "../math/vec3.ts";
import type { Slot } from "../memory/table.ts";
import { newId } from "../memory/tracked-array.ts";
import { ChildList } from "./child-list.ts";
import { ColumnQuat, ColumnVec3 } from "./column-views.ts";
import { FIRST_LAYER, Layers, maskOf } from "./layers.ts";
import { nodeColumns, nodeTable, resetRow } from "./node-table.ts";
import { isShownBy } from "./placement.ts";
import { Rotation } from "./rotation.ts";
import { isWithin, search } from "./tree.ts";

const NO_CHILDREN: readonly SceneNode[] = Object.freeze([]);

/** Ticks whenever a `structureVersion` is read, so that the next change gives a new one. */
let structureClock = 1;

/** A place in the scene's tree. Its transform lives in shared columns, and every change shows in the next frame. */
export abstract class SceneNode {
  /** No other node has it, and it is never 0. Effects know nodes by it. */
  readonly id: number = newId();
  name = "";
  /** @internal */
  readonly slot: Slot = nodeTable.claim(this);
  /** @internal */
  placeInParent = 0;
  #structureVersion = 0;
  #parent: SceneNode | null = null;
  #children: ChildList<SceneNode> | undefined;
  #visible = true;
  #layers?: Layers;
  #position?: ColumnVec3;
  #quaternion?: ColumnQuat;
  #rotation?: Rotation;
  #scale?: ColumnVec3;

  constructor() {
    resetRow(this.slot.row);
  }

  get position(): Vec3 {
    this.#position ??= new ColumnVec3(this, nodeColumns.positions);
    return this.#position;
  }
  set position(position: Vec3Like) {
    this.position.copy(position);
  }

  get quaternion(): Quat {
    this.#quaternion ??= new ColumnQuat(this);
    return this.#quaternion;
  }
  set quaternion(quaternion: QuatLike) {
    this.quaternion.copy(quaternion);
  }

  get rotation(): Rotation {
    this.#rotation ??= new Rotation(this.quaternion as ColumnQuat);
    return this.#rotation;
  }
  set rotation(angles: Rotation | Vec3Like) {
    this.rotation.copy(angles);
  }

  get scale(): Vec3 {
    this.#scale ??= new ColumnVec3(this, nodeColumns.scales);
    return this.#scale;
  }
  set scale(scale: Vec3Like) {
    this.scale.copy(scale);
  }

  /** An invisible node hides everything under it, lights included, and costs a frame nothing. */
  get visible(): boolean {
    return this.#visible;
  }
  set visible(visible: boolean | undefined) {
    if (checkBoolean("visible", orDefault(visible, true)) === this.#visible) return;
    this.#visible = !this.#visible;
    this.restructure();
  }

  /** Only cameras and queries that share one of them see the node. Its children have their own. */
  get layers(): Layers {
    this.#layers ??= Object.assign(new Layers(), { onChange: () => this.restructure() });
    return this.#layers;
  }
  set layers(layers: Layers | undefined) {
    this.layers.mask = layers === undefined ? FIRST_LAYER : maskOf(layers);
  }

  /** @internal */
  get layerMask(): number {
    return this.#layers?.mask ?? FIRST_LAYER;
  }

  get parent(): SceneNode | null {
    return this.#parent;
  }

  get children(): readonly SceneNode[] {
    return this.#children?.view ?? NO_CHILDREN;
  }

  /** @internal `children` as a plain array, which is faster to read but holds only until the next removal. */
  get childArray(): readonly SceneNode[] {
    return this.#children?.array ?? NO_CHILDREN;
  }

  /** @internal Differs from what it last was if what is drawn under this node has changed; moving does not count. */
  get structureVersion(): number {
    structureClock++;
    return this.#structureVersion;
  }

  /** A new matrix, always up to date. */
  get worldMatrix(): Mat4 {
    const ancestry: SceneNode[] = [];
    for (let node: SceneNode | null = this; node; node = node.#parent) ancestry.push(node);
    return ancestry.reduceRight((matrix, node) => matrix.multiply(node.#localMatrix()), new Mat4());
  }

  /** The node's -Z axis in the world, as a new unit vector. */
  get forward(): Vec3 {
    return new Vec3(0, 0, -1).rotate(this.worldRotation);
  }

  get right(): Vec3 {
    return new Vec3(1, 0, 0).rotate(this.worldRotation);
  }

  get up(): Vec3 {
    return new Vec3(0, 1, 0).rotate(this.worldRotation);
  }

  /** @internal The turns of the node and its ancestors, whatever their scales. */
  get worldRotation(): Quat {
    let rotation = this.quaternion.clone();
    for (let node = this.#parent; node; node = node.#parent) rotation = node.quaternion.clone().multiply(rotation);
    return rotation.normalize();
  }

  /** @internal */
  get worldPosition(): Vec3 {
    return new Vec3().transform(this.worldMatrix);
  }

  /** Takes the nodes from their former parents. If any of them is refused, none is added. */
  add(...nodes: SceneNode[]): this {
    this.checkAlive();
    for (const node of nodes) {
      checkInstance("A child", node, SceneNode, "a node, such as a Mesh, a Group or a light").checkAlive();
      if (isWithin<SceneNode>(this, node)) {
        throw new RastileError("invalid-argument", `${node.#label()} cannot be added to itself or to a node under it`);
      }
    }
    this.#children ??= new ChildList();
    for (const node of nodes) {
      node.#parent?.remove(node);
      node.#parent = this;
      this.#children.add(node);
    }
    this.restructure();
    return this;
  }

  /** Nodes that are not children of this one are left where they are. */
  remove(...nodes: SceneNode[]): this {
    for (const node of nodes) checkInstance("A child", node, SceneNode, "a node");
    for (const node of nodes) {
      if (node.#parent !== this) continue;
      this.#children?.remove(node);
      node.#parent = null;
    }
    this.restructure();
    return this;
  }

  /** Points `forward` at a point in the world. A target at the node itself leaves it as it is. */
  lookAt(target: Vec3Like, up: Vec3Like = Vec3.Y): this {
    const direction = toVec3(target, "The target of lookAt").clone().subtract(this.worldPosition);
    if (direction.length() === 0) return this;
    const inWorld = new Quat().setLookDirection(direction, up);
    this.quaternion = this.#parent ? this.#parent.worldRotation.invert().multiply(inWorld) : inWorld;
    return this;
  }

  /** Moves along the node's own axes: `translate([0, 0, -1])` is one unit forward. */
  translate(offset: Vec3Like): this {
    this.position.add(toVec3(offset, "The offset of translate").clone().rotate(this.quaternion));
    return this;
  }

  /** Turns about one of the node's own axes. */
  rotate(axis: Vec3Like, angle: number): this {
    this.quaternion.multiply(new Quat().setAxisAngle(axis, angle)).normalize();
    return this;
  }

  /** Visits this node and all under it, parents first. */
  traverse(visit: (node: SceneNode) => void): void {
    search<SceneNode>(this, (node) => void visit(node));
  }

  /** The first node of that name, in the order of `traverse`. */
  find(name: string): SceneNode | null {
    return search<SceneNode>(this, (node) => node.name === name);
  }

  /** A copy of the subtree that shares its geometry and materials. */
  clone(): this {
    this.checkAlive();
    const copies = new Map<SceneNode | null, SceneNode>();
    this.traverse((node) => {
      const copy = node.cloneContent();
      copy.name = node.name;
      copy.visible = node.visible;
      if (node.#layers) copy.layers = node.#layers;
      copy.position = node.position;
      copy.scale = node.scale;
      if (node.#rotation) copy.rotation = node.#rotation;
      if (node.quaternion.toArray().join() !== copy.quaternion.toArray().join()) copy.quaternion = node.quaternion;
      copies.get(node.#parent)?.add(copy);
      copies.set(node, copy);
    });
    this.traverse((node) => node.relinkClone(copies.get(node) as SceneNode, copies));
    return copies.get(this) as this;
  }

  /** The box in the world around everything visible in the subtree. */
  getBounds(): Box3 {
    const bounds = new Box3();
    const pending: [SceneNode, Mat4][] = [[this, this.worldMatrix]];
    for (const [node, worldFromNode] of pending) {
      if (node.showsAt(worldFromNode)) node.includeContent(bounds, worldFromNode);
      for (const child of node.childArray) {
        if (child.#visible) pending.push([child, worldFromNode.clone().multiply(child.#localMatrix())]);
      }
    }
    return bounds;
  }

  /** Takes the subtree out of its scene and frees it, with the geometry and textures that no other node uses. */
  dispose(): void {
    this.#parent?.remove(this);
    const subtree: SceneNode[] = [];
    this.traverse((node) => subtree.push(node));
    for (const node of subtree) {
      if (node.slot.row !== 0) node.releaseContent();
      node.#parent = null;
      node.#children = undefined;
      nodeTable.release(node.slot);
    }
    this.restructure();
  }

  /** @internal Tells the scene that its list of draws is out of date. A node with the newest version has told it already. */
  restructure(): void {
    for (let node: SceneNode | null = this; node && node.#structureVersion !== structureClock; node = node.#parent) {
      node.#structureVersion = structureClock;
    }
  }

  /** @internal */
  checkAlive(): void {
    if (this.slot.row === 0) throw new RastileError("disposed", `${this.#label()} was disposed and cannot be used`);
  }

  /** A new node of the same kind with the same content, and no transform or children. */
  protected abstract cloneContent(): SceneNode;

  /** Points the node's copy at the copies of other nodes that it refers to. */
  protected relinkClone(_copy: SceneNode, _copies: ReadonlyMap<SceneNode | null, SceneNode>): void {}

  protected showsAt(worldFromNode: Mat4): boolean {
    return isShownBy(worldFromNode);
  }

  protected includeContent(_bounds: Box3, _worldFromNode: Mat4): void {}

  protected releaseContent(): void {}

  #localMatrix(): Mat4 {
    return new Mat4().compose(this.position, this.quaternion, this.scale);
  }

  #label(): string {
    return this.name ? `The node ${describe(this.name)}` : `This ${this.constructor.name}`;
  }
}

/** Moves, hides and disposes of its children together. */
export class Group extends SceneNode {
  protected cloneContent(): SceneNode {
    return new Group();
  }
}
