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

  /** Writes four floats. Those that `lanes` lacks are 0. */
  protected setLanes(offset: number, lanes: ArrayLike<number>): void {
    const { view } = this.memory;
    for (let lane = 0; lane < 4; lane++) view.setFloat32(this.address + offset + 4 * lane, lanes[lane] ?? 0, true);
  }
}

/** One of the generated classes. */
export interface RecordKind<View> {
  new (memory: Viewed, address: number): View;
  readonly BYTES: number;
}
