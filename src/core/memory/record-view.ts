/** Memory whose view is replaced when it grows. */
export interface Viewed {
  readonly view: DataView;
}

/** The base of the generated views of `kernels/records.ts`. Move one along an array by changing its address. */
export class RecordView {
  // Only declared: fields that are defined before they are set are slow in a base class of so many others.
  declare protected readonly memory: Viewed;
  declare address: number;

  constructor(memory: Viewed, address: number) {
    this.memory = memory;
    this.address = address;
  }
}

/** Four floats; those that `lanes` lacks are 0. */
export function writeVector(view: DataView, address: number, lanes: ArrayLike<number>): void {
  for (let lane = 0; lane < 4; lane++) view.setFloat32(address + 4 * lane, lanes[lane] ?? 0, true);
}
