import { refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import type { LongDecode, SourceFile } from "../../core/formats/format.ts";
import { type Budget, createBudget, type Limits } from "../../core/formats/limits.ts";
import type { ByteStream, FileLocation, Platform } from "./io/platform.ts";
import { readFailure } from "./io/streams.ts";
import { isKind } from "./source.ts";

export interface LoadProgress {
  /** Each file is read, and the model's own is then parsed. */
  stage: "read" | "parse";
  file: string;
  /** Bytes of this file, in this stage. */
  loaded: number;
  /** Unknown until the end if a server does not tell it. */
  total: number | undefined;
}

export interface LoadOptions {
  signal?: AbortSignal | undefined;
  onProgress?: ((progress: LoadProgress) => void) | undefined;
  limits?: Limits | undefined;
}

/** What the command and `renderFile` need of a load, beyond its options. */
export interface LoadHooks {
  /** For each file that the model names, read or not: where it may be, from the model's folder, best first. */
  onReference?(paths: readonly string[]): void;
  /** Awaited before the load takes more memory. `comingBytes` are those of a file that is about to be read. */
  reserve?(budget: Budget, comingBytes: number): Promise<void>;
}

/** How long parsing keeps the thread before other tasks get a turn. */
const SLICE_MS = 12;

export const LOAD_OPTION_NAMES = ["signal", "onProgress", "limits"] as const;

export function checkCallback(name: string, callback: unknown): void {
  if (callback !== undefined && typeof callback !== "function") refuse(name, "a function", callback);
}

/** One call of a loader: its budget, its progress reports and its abort signal. */
export class Load {
  readonly budget: Budget;
  readonly hooks: LoadHooks;
  readonly #options: LoadOptions;
  /** Aborted when the load ends in any way, which stops what is still being read. */
  readonly #ending = new AbortController();
  #sliceStart = performance.now();

  constructor(options: LoadOptions, hooks: LoadHooks = {}) {
    const { signal } = options;
    if (signal !== undefined && !isKind(signal, "AbortSignal")) refuse("signal", "an AbortSignal", signal);
    checkCallback("onProgress", options.onProgress);
    this.budget = createBudget(options.limits);
    this.#options = options;
    this.hooks = hooks;
  }

  /** Rejects as soon as the caller aborts, whatever `work` is waiting for. */
  run<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const { signal } = this.#options;
    return new Promise<Result>((resolve, reject) => {
      const abort = () => {
        const error = new RastileError("aborted", `The load of ${name} was aborted`, { cause: signal?.reason });
        this.#ending.abort(error);
        reject(error);
      };
      if (signal?.aborted) return abort();
      signal?.addEventListener("abort", abort);
      this.#ending.signal.addEventListener("abort", () => signal?.removeEventListener("abort", abort));
      work().then(resolve, reject);
    }).finally(() => this.#ending.abort());
  }

  throwIfEnded(): void {
    this.#ending.signal.throwIfAborted();
  }

  /** Waits until the caller has room for all that the budget has spent. */
  async reserve(comingBytes = 0): Promise<void> {
    this.throwIfEnded();
    await this.hooks.reserve?.(this.budget, comingBytes);
  }

  report(progress: LoadProgress): void {
    this.throwIfEnded();
    this.#options.onProgress?.(progress);
  }

  /** Lets other tasks run if the thread has been kept for long, and then does as `reserve`. */
  async pause(nextTask: () => Promise<void>): Promise<void> {
    if (performance.now() - this.#sliceStart > SLICE_MS) {
      await nextTask();
      this.#sliceStart = performance.now();
    }
    await this.reserve();
  }

  /** For `LoadContext.offload`. */
  async offload<Result>({ offload }: Platform, decode: LongDecode): Promise<Result | undefined> {
    return offload?.<Result>(decode, this.#ending.signal);
  }

  async read(location: FileLocation): Promise<SourceFile> {
    this.throwIfEnded();
    const opening = location.open(this.#ending.signal);
    const stream = await opening.catch((error) => Promise.reject(readFailure(location.name, error)));
    const { size, chunks, redirectedTo, shownAs: name = location.name } = stream;
    this.budget.bytes.check(size ?? 0, name);
    await this.reserve(size);
    const pieces: Uint8Array[] = [];
    let loaded = 0;
    for await (const chunk of namingFailures(name, chunks)) {
      this.budget.bytes.spend(chunk.length, name);
      await this.reserve();
      pieces.push(chunk);
      loaded += chunk.length;
      // A cross-origin response hides its Content-Encoding, so it may outgrow its Content-Length.
      this.report({ stage: "read", file: name, loaded, total: size && loaded <= size ? size : undefined });
    }
    if (loaded !== size) this.report({ stage: "read", file: name, loaded, total: loaded });
    return { name: location.name, bytes: join(pieces, loaded), redirectedTo };
  }
}

async function* namingFailures(name: string, chunks: ByteStream["chunks"]): AsyncIterable<Uint8Array> {
  try {
    yield* chunks;
  } catch (error) {
    throw readFailure(name, error);
  }
}

/** Gives a plain array, never a Node Buffer, whose `slice` does not copy. */
function join(pieces: Uint8Array[], length: number): Uint8Array {
  if (pieces.length === 1) return new Uint8Array(pieces[0].buffer, pieces[0].byteOffset, length);
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const piece of pieces) {
    bytes.set(piece, offset);
    offset += piece.length;
  }
  return bytes;
}
