// The kinds of number that binary files hold.

export interface Scalar {
  /** In bytes. */
  size: number;
  /** The value that means 1 when the type is normalized, as for a colour. */
  one: number;
  Array: new (buffer: ArrayBuffer, byteOffset: number, length: number) => ArrayLike<number>;
  read(view: DataView, offset: number, isLittleEndian: boolean): number;
}

export const SCALARS = {
  int8: { size: 1, one: 0x7f, Array: Int8Array, read: (view, offset) => view.getInt8(offset) },
  uint8: { size: 1, one: 0xff, Array: Uint8Array, read: (view, offset) => view.getUint8(offset) },
  int16: { size: 2, one: 0x7fff, Array: Int16Array, read: (view, offset, order) => view.getInt16(offset, order) },
  uint16: { size: 2, one: 0xffff, Array: Uint16Array, read: (view, offset, order) => view.getUint16(offset, order) },
  int32: { size: 4, one: 0x7fffffff, Array: Int32Array, read: (view, offset, order) => view.getInt32(offset, order) },
  uint32: {
    size: 4,
    one: 0xffffffff,
    Array: Uint32Array,
    read: (view, offset, order) => view.getUint32(offset, order),
  },
  float32: { size: 4, one: 1, Array: Float32Array, read: (view, offset, order) => view.getFloat32(offset, order) },
  float64: { size: 8, one: 1, Array: Float64Array, read: (view, offset, order) => view.getFloat64(offset, order) },
} satisfies Record<string, Scalar>;
