import * as GL from "../../gl-enums/index.ts";
import type { ScalarType } from "../../shader/ir/environment.ts";
import type { DeviceBuffer } from "../device/resources.ts";
import { MAX_ATTRIBUTES, type VertexAttribute } from "../device/state.ts";
import type { Buffer } from "./buffer.ts";
import { GLObject, type Owner } from "./object.ts";

/** The value of an attribute whose array is disabled. It belongs to the context, and not to a vertex array. */
export class CurrentValue {
  scalar: ScalarType = "float";
  readonly floats = Float32Array.of(0, 0, 0, 1);
  readonly words = new Int32Array(this.floats.buffer);
}

export class AttributePointer implements VertexAttribute {
  source: Buffer | null = null;
  /** Each draw sets it from `source`. */
  buffer: DeviceBuffer | undefined;
  offset = 0;
  stride = 16;
  /** As the app gave it: 0 stands for `elementBytes`. */
  givenStride = 0;
  elementBytes = 16;
  size = 4;
  type: number = GL.FLOAT;
  scalar: ScalarType = "float";
  isNormalized = false;
  isInteger = false;
  divisor = 0;
  readonly constant: Int32Array;

  constructor(current: CurrentValue) {
    this.constant = current.words;
  }
}

export class VertexArray extends GLObject {
  readonly pointers: readonly AttributePointer[];
  indices: Buffer | null = null;
  /** A bit for each location whose array is enabled, and for each that has a buffer. */
  enabled = 0;
  sourced = 0;

  constructor(owner: Owner, currentValues: readonly CurrentValue[], isDefault = false) {
    const name = owner.version === 1 ? "WebGLVertexArrayObjectOES" : "WebGLVertexArrayObject";
    super(owner, isDefault ? undefined : name);
    this.pointers = currentValues.map((current) => new AttributePointer(current));
  }

  setSource(location: number, buffer: Buffer | null): void {
    const pointer = this.pointers[location];
    pointer.source = GLObject.exchange(pointer.source, buffer);
    this.sourced = (this.sourced & ~(1 << location)) | (Number(buffer !== null) << location);
  }

  setIndices(buffer: Buffer | null): void {
    this.indices = GLObject.exchange(this.indices, buffer);
  }

  detach(buffer: Buffer): void {
    if (this.indices === buffer) this.setIndices(null);
    for (let location = 0; location < MAX_ATTRIBUTES; location++) {
      if (this.pointers[location].source === buffer) this.setSource(location, null);
    }
  }

  protected override destroy(): void {
    this.setIndices(null);
    for (let location = 0; location < MAX_ATTRIBUTES; location++) this.setSource(location, null);
  }
}
