/** Memory whose view is replaced when it grows. */
export interface Viewed {
  readonly view: DataView;
}

/** The base of the generated views of the kernels' records. Move one along an array by changing its address. */
export class RecordView {
  // Only declared: fields that are defined before they are set are slow in a base class of so many others.
  declare readonly memory: Viewed;
  declare address: number;

  constructor(memory: Viewed, address: number) {
    this.memory = memory;
    this.address = address;
  }
}

export interface RecordKind<View> {
  new (memory: Viewed, address: number): View;
  readonly BYTES: number;
}

/** By a field's type in the kernels. Each names its own methods of the view, so that V8 inlines them. */
const ACCESSORS = {
  u8: (offset) => ({
    get() {
      return this.memory.view.getUint8(this.address + offset);
    },
    set(value) {
      this.memory.view.setUint8(this.address + offset, value);
    },
  }),
  i32: (offset) => ({
    get() {
      return this.memory.view.getInt32(this.address + offset, true);
    },
    set(value) {
      this.memory.view.setInt32(this.address + offset, value, true);
    },
  }),
  u32: (offset) => ({
    get() {
      return this.memory.view.getUint32(this.address + offset, true);
    },
    set(value) {
      this.memory.view.setUint32(this.address + offset, value, true);
    },
  }),
  f32: (offset) => ({
    get() {
      return this.memory.view.getFloat32(this.address + offset, true);
    },
    set(value) {
      this.memory.view.setFloat32(this.address + offset, value, true);
    },
  }),
  f64: (offset) => ({
    get() {
      return this.memory.view.getFloat64(this.address + offset, true);
    },
    set(value) {
      this.memory.view.setFloat64(this.address + offset, value, true);
    },
  }),
  u64: (offset) => ({
    get() {
      return Number(this.memory.view.getBigUint64(this.address + offset, true));
    },
    set(value) {
      this.memory.view.setBigUint64(this.address + offset, BigInt(value), true);
    },
  }),
  bool: (offset) => ({
    get() {
      return this.memory.view.getUint8(this.address + offset) !== 0;
    },
    set(value) {
      this.memory.view.setUint8(this.address + offset, +value);
    },
  }),
  /** Four floats; those that `lanes` lacks are 0. */
  v128: (offset) => ({
    set(lanes: ArrayLike<number>) {
      const { view } = this.memory;
      for (let lane = 0; lane < 4; lane++) view.setFloat32(this.address + offset + 4 * lane, lanes[lane] ?? 0, true);
    },
  }),
} satisfies Record<string, (offset: number) => PropertyDescriptor & ThisType<RecordView>>;

type FieldType = keyof typeof ACCESSORS;

/** A class with an accessor for each field. Written out, the accessors would take a page past its budget of bytes. */
export function recordKind<View extends RecordView>(
  bytes: number,
  offsets: Partial<Record<FieldType, Record<string, number>>>,
): RecordKind<View> {
  class Kind extends RecordView {
    static readonly BYTES = bytes;
  }
  for (const [type, fields] of Object.entries(offsets)) {
    for (const [name, offset] of Object.entries(fields)) {
      Object.defineProperty(Kind.prototype, name, ACCESSORS[type as FieldType](offset));
    }
  }
  return Kind as RecordKind<View>;
}
