// `node.position` and its kin: ordinary vectors on the outside, whose components live in the node's row.
// They hold the node and not only its slot, so that the row cannot be collected under them.
import { Quat } from "../math/quat.ts";
import { Vec3 } from "../math/vec3.ts";
import type { Slot } from "../memory/table.ts";
import type { TrackedArray } from "../memory/tracked-array.ts";
import { nodeColumns, writeQuadruple, writeTriple } from "./node-table.ts";

/** The method by which Node's `console.log` shows an object. Without it, that is the whole column and no component. */
export const INSPECT: unique symbol = Symbol.for("nodejs.util.inspect.custom");

interface Owner {
  readonly slot: Slot;
}

export class ColumnVec3 extends Vec3 {
  private readonly owner: Owner;
  private readonly column: TrackedArray<Float64Array>;

  constructor(owner: Owner, column: TrackedArray<Float64Array>) {
    super();
    this.owner = owner;
    this.column = column;
  }

  override get x(): number {
    return this.column.data[this.owner.slot.row * 3];
  }
  override set x(value: number) {
    this.write(0, value);
  }
  override get y(): number {
    return this.column.data[this.owner.slot.row * 3 + 1];
  }
  override set y(value: number) {
    this.write(1, value);
  }
  override get z(): number {
    return this.column.data[this.owner.slot.row * 3 + 2];
  }
  override set z(value: number) {
    this.write(2, value);
  }

  override set(x: number, y: number, z: number): this {
    // The base constructor calls this before there is an owner, and must not clear the row.
    if (this.owner) writeTriple(this.column, this.owner.slot.row, x, y, z);
    return this;
  }

  [INSPECT](): Vec3 {
    return this.clone();
  }

  private write(component: number, value: number): void {
    const { row } = this.owner.slot;
    this.column.data[row * 3 + component] = value;
    this.column.touch(row);
  }
}

export class ColumnQuat extends Quat {
  private readonly owner: Owner;
  /** Counts writes, so that `Rotation` can tell when its angles are out of date. */
  writeCount = 0;

  constructor(owner: Owner) {
    super();
    this.owner = owner;
  }

  override get x(): number {
    return this.read(0);
  }
  override set x(value: number) {
    this.set(value, this.y, this.z, this.w);
  }
  override get y(): number {
    return this.read(1);
  }
  override set y(value: number) {
    this.set(this.x, value, this.z, this.w);
  }
  override get z(): number {
    return this.read(2);
  }
  override set z(value: number) {
    this.set(this.x, this.y, value, this.w);
  }
  override get w(): number {
    return this.read(3);
  }
  override set w(value: number) {
    this.set(this.x, this.y, this.z, value);
  }

  override set(x: number, y: number, z: number, w: number): this {
    if (!this.owner) return this;
    writeQuadruple(nodeColumns.quaternions, this.owner.slot.row, x, y, z, w);
    this.writeCount++;
    return this;
  }

  [INSPECT](): Quat {
    return this.clone();
  }

  private read(component: number): number {
    return nodeColumns.quaternions.data[this.owner.slot.row * 4 + component];
  }
}
