// From accessors, however they are packed, to plain arrays of floats or indices. Every count is checked against its
// view and the limits before memory is taken: a sparse accessor of a few bytes can claim gigabytes.
import type { Budget } from "../limits.ts";
import { SCALARS, type Scalar } from "../scalars.ts";
import type { ViewReader } from "./buffers.ts";
import { type Entry, onceEach } from "./entry.ts";

const INDEX_TYPES = { 5121: SCALARS.uint8, 5123: SCALARS.uint16, 5125: SCALARS.uint32 };
const COMPONENT_TYPES = { 5120: SCALARS.int8, 5122: SCALARS.int16, 5126: SCALARS.float32, ...INDEX_TYPES };
/** Nothing that is drawn takes a MAT2 or a MAT3. */
const WIDTHS = { SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 };

export type ElementType = keyof typeof WIDTHS;
type Numbers = Float32Array | Uint32Array;

export function scalarOf(accessor: Entry): Scalar {
  return accessor.choice("componentType", COMPONENT_TYPES);
}

/** How many numbers each element has. It must be of one of the types that its use allows. */
export function widthOf(accessor: Entry, ...allowed: ElementType[]): number {
  return accessor.choice(
    "type",
    allowed.length > 0 ? Object.fromEntries(allowed.map((type) => [type, WIDTHS[type]])) : WIDTHS,
  );
}

/** In place: integers that stand for fractions become them. The lowest of a signed type is -1, as the next one is. */
export function normalize(values: Float32Array, accessor: Entry): Float32Array {
  if (!accessor.flag("normalized")) return values;
  const { one } = scalarOf(accessor);
  for (let place = 0; place < values.length; place++) values[place] = Math.max(values[place] / one, -1);
  return values;
}

/** Each accessor's floats are cached and shared, so callers must not change them. */
export class Accessors {
  readonly readView: ViewReader;
  readonly #budget: Budget;
  readonly #floats = onceEach((accessor) => normalize(this.#read(accessor, Float32Array), accessor));
  readonly #finiteFloats = onceEach((accessor) => {
    const values = this.#floats(accessor);
    for (let at = 0; at < values.length; at++) {
      if (!Number.isFinite(values[at]))
        accessor.fail(`element ${Math.floor(at / widthOf(accessor))} holds ${values[at]}`);
    }
    return values;
  });

  constructor(readView: ViewReader, budget: Budget) {
    this.readView = readView;
    this.#budget = budget;
  }

  floats(accessor: Entry, ...allowed: ElementType[]): Float32Array {
    widthOf(accessor, ...allowed);
    return this.#floats(accessor);
  }

  /** As `floats`, but refuses NaN and infinity. */
  finiteFloats(accessor: Entry, ...allowed: ElementType[]): Float32Array {
    widthOf(accessor, ...allowed);
    return this.#finiteFloats(accessor);
  }

  /** A new array. */
  indices(accessor: Entry): Uint32Array {
    widthOf(accessor, "SCALAR");
    accessor.choice("componentType", INDEX_TYPES);
    return this.#read(accessor, Uint32Array);
  }

  #read<Values extends Numbers>(accessor: Entry, Kind: new (length: number) => Values): Values {
    const shape = { count: accessor.count("count"), width: widthOf(accessor), scalar: scalarOf(accessor) };
    const allocate = () => new Kind(this.#spend(shape, accessor));
    // Without a view, all is zero but what is sparse.
    const values = accessor.has("bufferView") ? this.#unpack(accessor, shape, allocate) : allocate();
    if (accessor.has("sparse")) this.#applySparse(accessor.child("sparse"), shape, values);
    return values;
  }

  #applySparse(sparse: Entry, whole: Shape, values: Numbers): void {
    const { width } = whole;
    const count = sparse.count("count");
    const indices = sparse.child("indices");
    const read = (source: Entry, shape: Shape) =>
      this.#unpack(source, shape, () => new Float64Array(this.#spend(shape, source)));
    const elements = read(indices, { count, width: 1, scalar: indices.choice("componentType", INDEX_TYPES) });
    const replacements = read(sparse.child("values"), { ...whole, count });
    for (let item = 0; item < count; item++) {
      const element = elements[item];
      if (element >= whole.count) indices.fail(`index ${element} is past the accessor's ${whole.count} elements`);
      for (let part = 0; part < width; part++) values[element * width + part] = replacements[item * width + part];
    }
  }

  /** Checks that the view holds all that `source` claims before anything is allocated. */
  #unpack<Values extends Numbers | Float64Array>(source: Entry, shape: Shape, allocate: () => Values): Values {
    const { count, width, scalar } = shape;
    const view = source.link("bufferView", "bufferViews");
    const bytes = this.readView(view);
    const elementSize = width * scalar.size;
    const stride = view.count("byteStride", 0) || elementSize;
    if (stride < elementSize) source.fail(`its elements take ${elementSize} bytes, and are only ${stride} apart`);
    const start = source.count("byteOffset", 0);
    const end = start + (count === 0 ? 0 : (count - 1) * stride + elementSize);
    if (end > bytes.length)
      source.fail(`its ${count} elements end at byte ${end}, but ${view.path} has ${bytes.length}`);

    const values = allocate();
    const offset = bytes.byteOffset + start;
    if (stride === elementSize && offset % scalar.size === 0) {
      values.set(new scalar.Array(bytes.buffer as ArrayBuffer, offset, values.length));
      return values;
    }
    const data = new DataView(bytes.buffer, offset, end - start);
    for (let element = 0, to = 0; element < count; element++) {
      for (let part = 0; part < width; part++)
        values[to++] = scalar.read(data, element * stride + part * scalar.size, true);
    }
    return values;
  }

  /** Gives how many numbers there are. */
  #spend({ count, width }: Shape, source: Entry): number {
    this.#budget.unpackedBytes.spend(count * width * Float32Array.BYTES_PER_ELEMENT, source.location);
    return count * width;
  }
}

interface Shape {
  count: number;
  width: number;
  scalar: Scalar;
}
