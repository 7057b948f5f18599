import { RastileError } from "../../core/errors.ts";
import { createBoardWords, JobBoard, type Membership } from "../../core/jobs/board.ts";
import { ModuleDirectory, type ModuleSource, type ScriptSource } from "../../core/jobs/module-directory.ts";
import type { InstantiateScript } from "../../core/jobs/module-instances.ts";
import { CALLER } from "../../core/jobs/step.ts";
import { TaskQueue } from "../../core/jobs/task-queue.ts";
import { createMemory } from "../../core/memory/create-memory.ts";
import { Heap } from "../../core/memory/heap.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Platform } from "./platform.ts";
import { messageOf } from "./remote-worker.ts";
import { refusalOfWorkers, warnOfOneThread } from "./thread-support.ts";
import { Watchdog } from "./watchdog.ts";
import { WorkerGroup } from "./worker-group.ts";

export interface PoolSettings {
  platform: Platform;
  /** As `usableWorkers` gives it. With none, the memory is not shared. */
  workers: number;
  /** A whole number of pages. */
  memoryLimit: number;
  workerUrl: string | undefined;
}

const pools = new Map<string, Pool>();
const keyOf = ({ workers, memoryLimit, workerUrl }: PoolSettings): string => `${workers} ${memoryLimit} ${workerUrl}`;

/** A memory, and the threads that run tasks in it. Users with the same settings share one. */
export class Pool {
  readonly settings: PoolSettings;
  readonly heap: Heap;
  /** As many as the settings ask for, or none once those have failed to start. */
  workers: number;
  /** Why it can run no more tasks. */
  failure: unknown;
  readonly #key: string;
  readonly #modules: ModuleDirectory;
  readonly #scripts = new Map<number, { url: string; instantiate: InstantiateScript }>();
  /** Modules that go when the tasks up to that serial number have ended. */
  readonly #pendingDrops: { module: number; serial: number }[] = [];
  /** The stall timeouts of the scripts that are loading. */
  readonly #loading: number[] = [];
  readonly #dispatcher: Dispatcher;
  readonly #watchdog: Watchdog;
  #membership!: Membership;
  #board!: JobBoard;
  /** After a fault or a rest there are none, until a task needs them. */
  #group: WorkerGroup | undefined;
  #starting: Promise<void> | undefined;
  #lastFault: RastileError | undefined;
  #users = 0;

  /**
   * It can be used at once: the caller runs jobs alone until the workers join in. `modules` are added first, so that a
   * new pool's workers get them compiled.
   */
  static acquire(settings: PoolSettings, modules: readonly ModuleSource[] = []): Pool {
    const key = keyOf(settings);
    const pool = pools.get(key) ?? new Pool(settings, key);
    for (const source of modules) pool.addModule(source);
    pools.set(key, pool);
    pool.#users++;
    void pool.ready();
    return pool;
  }

  /** The one that `acquire` would give, if it exists. */
  static find(settings: PoolSettings): Pool | undefined {
    return pools.get(keyOf(settings));
  }

  private constructor(settings: PoolSettings, key: string) {
    const { platform, workers, memoryLimit } = settings;
    this.settings = settings;
    this.workers = workers;
    this.heap = new Heap(createMemory(memoryLimit, this.isShared), memoryLimit);
    this.#key = key;
    this.#modules = new ModuleDirectory(this.heap, this.threadCount);
    this.#dispatcher = new Dispatcher({
      platform,
      heap: this.heap,
      threadCount: this.threadCount,
      board: () => this.#board,
      hasWorkers: () => this.workers > 0,
      onTasksChanged: () => this.#review(),
      onFault: (cause) => this.#recover(cause),
    });
    this.#watchdog = new Watchdog(platform, {
      checkPulses: () => this.#group?.checkPulses((thread) => this.#dispatcher.pulse(thread)) ?? 0,
      timeout: () => (this.#group ? Math.max(this.#dispatcher.stallTimeout, ...this.#loading) : 0),
      onStall: (reason) => this.#recover(reason),
    });
    this.#createBoard();
  }

  /** Whether its memory is shared between threads. */
  get isShared(): boolean {
    return this.settings.workers > 0;
  }

  /** Every thread's number is below this. */
  get threadCount(): number {
    return 1 + this.settings.workers;
  }

  /** Resolves when the workers have joined, or have failed to and `workers` is 0. */
  async ready(): Promise<void> {
    if (!this.#group && this.workers > 0 && !this.failure) this.#startWorkers();
    await this.#starting;
  }

  /** The last user to leave ends the workers. Its tasks must have ended. */
  async release(): Promise<void> {
    if (--this.#users === 0) await this.#close(new RastileError("disposed", "The pool was disposed"));
  }

  /** Ends the workers if they have nothing to do. The next task or user starts others. */
  async rest(): Promise<void> {
    if (!this.#group || this.#hasWork) return;
    const ending = this.#endWorkers();
    // They take a while to end, and must not see the next task.
    this.#createBoard();
    await ending;
  }

  /** A queue holds nothing while it is empty, and needs no disposal. */
  createQueue(): TaskQueue {
    return new TaskQueue(this.#dispatcher);
  }

  /** Returns its number, which is the same for the same `source` object until that is dropped. */
  addModule(source: ModuleSource): number {
    return this.#modules.add(source);
  }

  /** Resolves with its number once every thread has loaded it. It rejects with `worker-failed` after a fault. */
  async addScript({ url, load }: ScriptSource, stallTimeout: number): Promise<number> {
    const module = this.#modules.reserve();
    const faultBefore = this.#lastFault;
    this.#loading.push(stallTimeout);
    try {
      this.#review();
      await this.ready();
      const [own, workers] = await Promise.allSettled([load(), this.#group?.addScript(module, url)]);
      if (this.failure || this.#lastFault !== faultBefore) throw this.failure ?? this.#lastFault;
      if (own.status === "rejected") throw own.reason;
      if (workers.status === "rejected") throw workers.reason;
      this.#scripts.set(module, { url, instantiate: own.value });
      this.#board.modules.addScript(module, own.value);
      return module;
    } catch (error) {
      this.#modules.drop(module);
      throw error;
    } finally {
      this.#loading.splice(this.#loading.indexOf(stallTimeout), 1);
      this.#review();
    }
  }

  /** The tasks that were submitted before this call can still use it. */
  dropModule(module: number): void {
    this.#modules.retire(module);
    this.#pendingDrops.push({ module, serial: this.#dispatcher.lastSerial });
    this.#review();
  }

  get #hasWork(): boolean {
    return this.#dispatcher.oldestSerial < Infinity || this.#loading.length > 0;
  }

  /** Brings the workers, the watchdog and the modules in line with the work that there is. */
  #review(): void {
    const { oldestSerial } = this.#dispatcher;
    const hasWork = this.#hasWork;
    if (hasWork && this.failure) this.#dispatcher.failTasks(this.failure);
    if (hasWork && !this.#group && this.workers > 0) void this.ready();
    this.#group?.keepAlive(hasWork || this.#starting !== undefined);
    this.#watchdog.watch();
    if (this.#pendingDrops[0]?.serial < oldestSerial) this.#dropModulesBefore(oldestSerial);
  }

  #dropModulesBefore(serial: number): void {
    const stillUsed = this.#pendingDrops.findIndex((drop) => drop.serial >= serial);
    for (const { module } of this.#pendingDrops.splice(0, stillUsed < 0 ? Infinity : stillUsed)) {
      this.#modules.drop(module);
      this.#scripts.delete(module);
    }
    this.#board.modules.evictDropped();
    this.#board.announce();
  }

  #createBoard(): void {
    const { words: directory, compiled } = this.#modules;
    const words = createBoardWords(this.threadCount);
    this.#membership = { thread: CALLER, memory: this.heap.memory, words, directory, compiled };
    this.#board = new JobBoard(this.#membership, () => this.#dispatcher.workSoon());
    for (const [module, { instantiate }] of this.#scripts) this.#board.modules.addScript(module, instantiate);
  }

  #startWorkers(): void {
    const { platform, workerUrl } = this.settings;
    const events = { onMessage: () => this.#dispatcher.work(), onError: (cause: unknown) => this.#recover(cause) };
    const group = new WorkerGroup({ platform, workerUrl, board: this.#board, events });
    const scripts = [...this.#scripts].map(([module, { url }]): [number, string] => [module, url]);
    const goOnAlone = (cause: unknown): void => {
      if (this.#group !== group) return;
      warnOfOneThread(refusalOfWorkers(platform, cause));
      this.workers = 0;
      void this.#endWorkers();
      this.#dispatcher.workSoon();
    };
    this.#group = group;
    this.#starting = group
      .start(this.#membership, this.workers, scripts)
      .catch(goOnAlone)
      .then(() => {
        if (this.#group === group) this.#starting = undefined;
        this.#review();
      });
  }

  async #endWorkers(): Promise<void> {
    const group = this.#group;
    this.#group = this.#starting = undefined;
    await group?.terminate();
  }

  /**
   * A thread has trapped, died or hung, and every task fails. Workers may go on writing for a while after they are
   * terminated, so the heap moves to a memory that they cannot reach.
   */
  #recover(cause: unknown): void {
    const reason = `A rendering thread failed: ${messageOf(cause)}`;
    this.#lastFault = new RastileError("worker-failed", reason, { cause });
    void this.#endWorkers();
    this.#dispatcher.failTasks(this.#lastFault);
    try {
      this.heap.moveTo(createMemory(this.heap.limit, this.isShared));
    } catch {
      void this.#close(this.#lastFault);
      return;
    }
    this.#modules.clearWorkspaces();
    this.#createBoard();
    console.warn(`rastile is starting its threads again. ${reason}`);
  }

  async #close(failure: unknown): Promise<void> {
    if (this.failure) return;
    this.failure = failure;
    pools.delete(this.#key);
    this.#watchdog.stop();
    if (this.#dispatcher.oldestSerial < Infinity) this.#dispatcher.failTasks(failure);
    await this.#endWorkers();
  }
}
