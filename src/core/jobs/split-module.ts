// A module that was compiled whole, and then had the bodies of its optional functions cut out into parts, with stubs
// left in their place (see scripts/split-module.js). With the bodies back, it is the code that was compiled: calls are
// direct, and nothing is paid at run time.
import { compileModule, type EmbeddedModule, onceFor, type Unpack } from "./embedded-module.ts";
import { importCode } from "./import-code.ts";
import type { ModuleSource } from "./module-directory.ts";

const STUB_BYTES = 4;
const PATCH_HEADER_BYTES = 8;
const SIZE_BYTES = 5;

export interface SplitCode extends EmbeddedModule {
  CODE_SECTION: { sizeAt: number; size: number };
}

/** The `import()` of each part, by its name. The first has bit 0. */
export type PartImports = Record<string, () => Promise<{ PART_BASE64: string }>>;

export interface LinkedSource extends ModuleSource {
  /** A bit for each part that it has. */
  parts: number;
}

/** `bodies` are by the place of their stubs. */
function splice(
  core: Uint8Array,
  { sizeAt, size }: SplitCode["CODE_SECTION"],
  bodies: Map<number, Uint8Array>,
): Uint8Array<ArrayBuffer> {
  const growth = [...bodies.values()].reduce((sum, body) => sum + body.length - STUB_BYTES, 0);
  const bytes = new Uint8Array(core.length + growth);
  let [from, to] = [0, 0];
  for (const [stubAt, body] of [...bodies].sort(([a], [b]) => a - b)) {
    bytes.set(core.subarray(from, stubAt), to);
    to += stubAt - from;
    bytes.set(body, to);
    to += body.length;
    from = stubAt + STUB_BYTES;
  }
  bytes.set(core.subarray(from), to);
  // In LEB128, every byte but the last has its top bit set.
  for (let index = 0; index < SIZE_BYTES; index++) {
    bytes[sizeAt + index] = (((size + growth) >> (7 * index)) & 0x7f) | (index < SIZE_BYTES - 1 ? 0x80 : 0);
  }
  return bytes;
}

export class SplitModule {
  readonly #code: SplitCode;
  readonly #imports: PartImports;
  readonly #workspaceBytes: number;
  readonly #loads = new Map<string, Promise<void>>();
  readonly #bodies = new Map<number, Uint8Array>();
  #loadedParts = 0;
  /** With the loaded parts, for a memory that is shared and for one that is not. */
  #sources = new Map<boolean, Promise<LinkedSource>>();

  constructor(code: SplitCode, imports: PartImports, workspaceBytes: number) {
    this.#code = code;
    this.#imports = imports;
    this.#workspaceBytes = workspaceBytes;
  }

  /** The module with these parts, and with any others that were loaded before. */
  async compile(parts: number, isShared: boolean, unpack: Unpack): Promise<LinkedSource> {
    const loads = Object.keys(this.#imports).map(
      (name, index) => parts & (1 << index) && onceFor(this.#loads, name, () => this.#load(name, 1 << index, unpack)),
    );
    await Promise.all(loads);
    return onceFor(this.#sources, isShared, () => this.#link(isShared, unpack));
  }

  async #load(name: string, part: number, unpack: Unpack): Promise<void> {
    const bytes = await unpack((await importCode(name, this.#imports[name])).PART_BASE64);
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    for (let at = 0; at < bytes.length; ) {
      const [stubAt, start] = [view.getUint32(at, true), at + PATCH_HEADER_BYTES];
      at = start + view.getUint32(at + 4, true);
      this.#bodies.set(stubAt, bytes.subarray(start, at));
    }
    this.#loadedParts |= part;
    this.#sources = new Map();
  }

  async #link(isShared: boolean, unpack: Unpack): Promise<LinkedSource> {
    const { KERNELS_BASE64, MEMORY_FLAGS_AT, CODE_SECTION } = this.#code;
    const core = await unpack(KERNELS_BASE64);
    const parts = this.#loadedParts;
    const source = await compileModule(splice(core, CODE_SECTION, this.#bodies), MEMORY_FLAGS_AT, isShared);
    return { ...source, workspaceBytes: this.#workspaceBytes, parts };
  }
}
