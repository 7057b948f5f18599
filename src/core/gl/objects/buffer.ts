import * as GL from "../../gl-enums/index.ts";
import type { DeviceBuffer } from "../device/resources.ts";
import { GLObject, type Owner, StorageObject } from "./object.ts";

export class Buffer extends StorageObject {
  /** Missing while its size is 0. */
  storage: DeviceBuffer | undefined;
  size = 0;
  usage: number = GL.STATIC_DRAW;
  /** Its first binding decides this for good. */
  holdsIndices = false;
  /** How many transform feedback objects are active with it. */
  feedbackUsers = 0;

  constructor(owner: Owner) {
    super(owner, "WebGLBuffer");
  }

  /** Recorded draws keep the former storage. */
  allocate(size: number): void {
    const storage = size > 0 ? this.adopt(this.owner.device.createBuffer(size)) : undefined;
    this.release(this.storage);
    this.storage = storage;
    this.size = size;
  }

  write(offset: number, bytes: Uint8Array): void {
    if (this.storage && bytes.length > 0) this.owner.device.writeBuffer(this.storage, offset, bytes);
  }

  /** A view that is good until the device next allocates. */
  read(): Uint8Array {
    return this.storage ? this.owner.device.readBuffer(this.storage) : new Uint8Array(0);
  }
}

/** An indexed binding, for a uniform block or for transform feedback. */
export class BufferRange {
  buffer: Buffer | null = null;
  offset = 0;
  /** 0 for the whole buffer, whatever its size at the time. */
  size = 0;

  get availableBytes(): number {
    return Math.max(Math.min(this.size || Infinity, (this.buffer?.size ?? 0) - this.offset), 0);
  }

  bind(buffer: Buffer | null, offset = 0, size = 0): void {
    this.buffer = GLObject.exchange(this.buffer, buffer);
    this.offset = offset;
    this.size = size;
  }
}
