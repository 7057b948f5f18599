import { checkInteger, checkOptions } from "../check.ts";
import { RastileError } from "../errors.ts";
import { MAX_TEXTURE_SIZE } from "../kernels/scene/material-constants.ts";

/** The most that one load may take. `Infinity` lifts a limit. */
export interface Limits {
  /** Of all its files together, and of what is unpacked from archives; 2 GB by default. */
  bytes?: number | undefined;
  /** What glTF's accessors and compressed data, or a file's voxels, come to in memory; 4 GB by default. */
  unpackedBytes?: number | undefined;
  /** That the model refers to, and that its archives hold; 4096 by default. */
  files?: number | undefined;
  /** Meshes, sets of lines, sets of points and other nodes; 250,000 by default. */
  objects?: number | undefined;
  /** As the file lists them; 50 million by default. */
  vertices?: number | undefined;
  /** A line or a point counts as one; 50 million by default. */
  triangles?: number | undefined;
  /** The longer side of an image; 16,384 by default, which is also the most that a texture can have. */
  textureSize?: number | undefined;
  /** Of all its images together; 2^29 by default, which take 2 GiB. A texel of floats counts as four. */
  texels?: number | undefined;
}

type LimitName = keyof Limits;

const DEFAULTS: Required<Limits> = {
  bytes: 2e9,
  unpackedBytes: 4e9,
  files: 4096,
  objects: 250_000,
  vertices: 50e6,
  triangles: 50e6,
  textureSize: MAX_TEXTURE_SIZE,
  texels: 2 ** 29,
};

const LIMIT_NAMES = Object.keys(DEFAULTS) as LimitName[];

/** One limit, and how much of it is used. Call `spend` before allocating. */
export class Allowance {
  readonly #name: LimitName;
  readonly #limit: number;
  #spent = 0;

  constructor(name: LimitName, limit: number) {
    this.#name = name;
    this.#limit = limit;
  }

  get spent(): number {
    return this.#spent;
  }

  get left(): number {
    return this.#limit - this.#spent;
  }

  /** Throws if `amount` more would pass the limit. */
  check(amount: number, fileName: string): void {
    if (this.#spent + amount > this.#limit) this.#refuse(this.#spent + amount, fileName);
  }

  spend(amount: number, fileName: string): void {
    this.check(amount, fileName);
    this.#spent += amount;
  }

  #refuse(needed: number, fileName: string): never {
    const message = `${fileName} needs limits.${this.#name} to be at least ${needed}, and it is ${this.#limit}`;
    throw new RastileError("limit-exceeded", message);
  }
}

export type Budget = Readonly<Record<LimitName, Allowance>>;

export function createBudget(limits: Limits = {}): Budget {
  checkOptions("limits", limits, LIMIT_NAMES);
  const allowances = LIMIT_NAMES.map((name) => {
    const most = name === "textureSize" ? MAX_TEXTURE_SIZE : Infinity;
    const limit = limits[name] ?? DEFAULTS[name];
    return [name, new Allowance(name, limit === Infinity ? most : checkInteger(`limits.${name}`, limit, 0, most))];
  });
  return Object.fromEntries(allowances);
}
