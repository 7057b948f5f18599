import type { LoadableModule } from "../../core/jobs/loadable-module.ts";
import type { LinkedSource, SplitModule } from "../../core/jobs/split-module.ts";
import type { Snapshot } from "../../core/pipeline/snapshot.ts";
import type { Pool } from "../pool/pool.ts";
import type { FrameRequest } from "./frame-request.ts";

/** A module, or the scene's kernels with the parts that have these bits. */
export type Code = LoadableModule | number;

/** Beyond this many, the transient modules that were used longest ago are dropped. */
const MOST_IDLE_MODULES = 32;

function modulesOf({ snapshot, post }: Pick<FrameRequest, "snapshot" | "post">): LoadableModule[] {
  return [...post.modules, ...snapshot.modules.map(({ module }) => module)];
}

/** The code that an engine has in its pool. */
export class EngineModules {
  /** The number of the scene's kernels. It changes only while no other frame runs. */
  kernels: number;
  /** The kernels with all parts that this engine's frames have asked for. */
  newest: LinkedSource;
  readonly #pool: Pool;
  readonly #sceneKernels: SplitModule;
  /** Those that a frame used last come last. */
  readonly #numbers = new Map<LoadableModule, number>();
  /** What `kernels` is. There is nothing if there was no memory for the newest. */
  #listed: LinkedSource | undefined;

  constructor(pool: Pool, sceneKernels: SplitModule, source: LinkedSource) {
    this.#pool = pool;
    this.#sceneKernels = sceneKernels;
    this.kernels = pool.addModule(source);
    this.#listed = this.newest = source;
  }

  /** Of one that is loaded. */
  numberOf(module: LoadableModule): number {
    return this.#numbers.get(module) as number;
  }

  /** What must be loaded before the frame can start. */
  lackedBy(request: FrameRequest): Code[] {
    const lacked: Code[] = modulesOf(request).filter((module) => !this.#numbers.has(module));
    const { kernelParts } = request.snapshot.frame;
    return kernelParts & ~this.newest.parts ? [...lacked, kernelParts] : lacked;
  }

  async load(code: Code, stallTimeout: number): Promise<void> {
    const pool = this.#pool;
    const { isShared } = pool;
    const { unpack } = pool.settings.platform;
    if (typeof code === "number") {
      const source = await this.#sceneKernels.compile(code, isShared, unpack);
      if (source.parts & ~this.newest.parts) this.newest = source;
      return;
    }
    const number = await code({
      isShared,
      unpack,
      addModule: (source) => pool.addModule(source),
      addScript: (source) => pool.addScript(source, stallTimeout),
    });
    this.#numbers.set(code, number);
  }

  /** Such a frame must run alone. Old and new kernels side by side would take twice the scratch memory. */
  changesKernels({ frame }: Snapshot): boolean {
    return !this.#listed || (frame.kernelParts & ~this.#listed.parts) !== 0;
  }

  /** Call as a frame starts. It must lack nothing. */
  link({ snapshot, post }: FrameRequest): void {
    if (this.changesKernels(snapshot)) {
      this.#dropKernels();
      this.kernels = this.#pool.addModule(this.newest);
      this.#listed = this.newest;
    }
    snapshot.frame.kernels = this.kernels;
    for (const { module, link } of snapshot.modules) link(this.numberOf(module));
    for (const module of modulesOf({ snapshot, post })) {
      const number = this.numberOf(module);
      this.#numbers.delete(module);
      this.#numbers.set(module, number);
    }
  }

  /** `requests` are all the frames that run or wait. */
  dropIdle(requests: readonly FrameRequest[]): void {
    if (this.#numbers.size <= MOST_IDLE_MODULES) return;
    const needed = new Set(requests.flatMap(modulesOf));
    const idle = [...this.#numbers].filter(([module]) => module.isTransient && !needed.has(module));
    for (const [module, number] of idle.slice(0, -MOST_IDLE_MODULES)) {
      this.#pool.dropModule(number);
      this.#numbers.delete(module);
    }
  }

  dispose(): void {
    this.#dropKernels();
    for (const number of this.#numbers.values()) this.#pool.dropModule(number);
  }

  #dropKernels(): void {
    if (this.#listed) this.#pool.dropModule(this.kernels);
    this.#listed = undefined;
  }
}
