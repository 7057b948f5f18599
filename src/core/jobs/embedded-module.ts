import { RastileError } from "../errors.ts";
import type { ModuleSource } from "./module-directory.ts";

const HAS_MAXIMUM = 1;

/** Turns base64 of deflated bytes into those bytes. */
export type Unpack = (base64: string) => Promise<Uint8Array<ArrayBuffer>>;

/** A module that the build compiled, as the files of `generated` hold it. */
export class EmbeddedModule {
  readonly #base64: string;
  readonly #memoryFlagsAt: number;
  readonly #workspaceBytes: number;
  readonly #sources = new Map<boolean, Promise<ModuleSource>>();

  constructor(base64: string, memoryFlagsAt: number, workspaceBytes = 0) {
    this.#base64 = base64;
    this.#memoryFlagsAt = memoryFlagsAt;
    this.#workspaceBytes = workspaceBytes;
  }

  /** It is compiled once for a memory that is shared, and once for one that is not. */
  compile(isShared: boolean, unpack: Unpack): Promise<ModuleSource> {
    const source = this.#sources.get(isShared) ?? this.#compile(isShared, unpack);
    this.#sources.set(isShared, source);
    source.catch(() => this.#sources.delete(isShared));
    return source;
  }

  async #compile(isShared: boolean, unpack: Unpack): Promise<ModuleSource> {
    const bytes = await unpack(this.#base64);
    // A module that asks for shared memory refuses any other, and that flag is all that differs.
    if (!isShared) bytes[this.#memoryFlagsAt] = HAS_MAXIMUM;
    try {
      return { bytes, compiled: await WebAssembly.compile(bytes), workspaceBytes: this.#workspaceBytes };
    } catch (cause) {
      const needs = "WebAssembly with SIMD, and under a Content Security Policy 'wasm-unsafe-eval' in script-src";
      const message = `rastile needs ${needs}. It could not be compiled here: ${(cause as Error).message}`;
      throw new RastileError("unsupported", message, { cause });
    }
  }
}
