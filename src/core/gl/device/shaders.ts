// The modules that a device has compiled: one for each routine and each state that it was drawn with.
import { Fragment } from "../../generated/gl-records.ts";
import type { Executable } from "../../shader/ir/environment.ts";
import { type Routine, type Statement, walk } from "../../shader/ir/nodes.ts";
import { type CompileOptions, compileRoutine } from "../../shader/wasm/compile.ts";
import { buildFragmentRoutine, type FragmentKey, type FragmentRoutine } from "../stages/fragment.ts";
import { buildOutputRoutine, type OutputKey } from "../stages/output.ts";
import { buildVertexRoutines, VARYINGS_OFFSET, type VertexKey } from "../stages/vertex.ts";
import type { DeviceHost } from "./host.ts";

export interface Shader {
  /** 0 if there is nothing to run. */
  module: number;
  invariantBytes: number;
}

export type FragmentShader = Shader & Omit<FragmentRoutine, "routine">;

export interface VertexShaders {
  position: Shader;
  varying: Shader;
  storesVaryingsFirst: boolean;
  vertexBytes: number;
}

interface Variant<Compiled> {
  compiled: Compiled;
  modules: number[];
  /** The fence of the last batch that used it. */
  lastUsed: number;
}

/** Beyond this many variants, those that have gone unused for longest are dropped, down to half as many. */
const MOST_VARIANTS = 768;
/** Four quads in flight hide more latency than two, but double the code. Past this cost, that gains too little. */
const MOST_COST_FOR_FOUR = 1200;
/** A loop of arithmetic takes most of its shader's time, and each trip waits for the last. */
const MOST_COST_FOR_FOUR_IN_LOOPS = 6000;
/** Four words of a list of vertices. */
const VERTEX_RECORD_BYTES = 16;

/** A texture lookup takes its addresses out of their lanes. */
function isArithmeticLoop(loop: Statement): boolean {
  let isArithmetic = loop.kind === "loop";
  if (isArithmetic)
    walk([loop], (inner) => (isArithmetic &&= inner.kind !== "value" || inner.op !== "i32x4.extract_lane"));
  return isArithmetic;
}

function quadsInFlight({ body, privateBytes }: Routine, cost: number): 2 | 4 {
  if (privateBytes || cost > MOST_COST_FOR_FOUR_IN_LOOPS) return 2;
  let isWorthIt = cost <= MOST_COST_FOR_FOUR;
  walk(body, (statement) => (isWorthIt ||= isArithmeticLoop(statement)));
  return isWorthIt ? 4 : 2;
}

export class ShaderCache {
  /** Counts evictions. Whoever remembers a shader must ask again when this changes. */
  generation = 0;
  /** The fence of the batch that is being recorded. */
  now = 0;
  readonly #host: DeviceHost;
  readonly #variants = new Map<string, Variant<unknown>>();
  /** With the names of its variants. */
  readonly #programs = new WeakMap<Executable, { number: number; names: Set<string> }>();
  #programCount = 0;

  constructor(host: DeviceHost) {
    this.#host = host;
  }

  fragment(executable: Executable, key: FragmentKey): FragmentShader {
    return this.#variant(this.#nameOf(executable, "f", key), (modules) => {
      const { routine, ...traits } = buildFragmentRoutine(executable, key);
      const vectors = routine ? quadsInFlight(routine, traits.cost) : 2;
      return { ...traits, ...this.#compile(routine, traits.quadBytes, vectors, modules) };
    });
  }

  vertex(executable: Executable, key: VertexKey): VertexShaders {
    return this.#variant(this.#nameOf(executable, "v", key), (modules) => {
      const { position, varying, storesVaryingsFirst } = buildVertexRoutines(executable, key);
      return {
        position: this.#compile(position, VERTEX_RECORD_BYTES, 2, modules),
        varying: this.#compile(varying, VERTEX_RECORD_BYTES, 2, modules),
        storesVaryingsFirst,
        vertexBytes: VARYINGS_OFFSET + 16 * Math.ceil(((key.varyings?.lastIndexOf(true) ?? -1) + 1) / 4),
      };
    });
  }

  output(key: OutputKey): Shader {
    return this.#variant(JSON.stringify(key), (modules) =>
      this.#compile(buildOutputRoutine(key), Fragment.BYTES, 1, modules),
    );
  }

  get isFull(): boolean {
    return this.#variants.size > MOST_VARIANTS;
  }

  /** Every batch that uses them must have been submitted. */
  evict(kept = MOST_VARIANTS / 2): void {
    this.generation++;
    const byAge = [...this.#variants].sort(([, a], [, b]) => b.lastUsed - a.lastUsed);
    for (const [name] of byAge.slice(kept)) this.#drop(name);
  }

  /** For a program that will never be drawn again. Every batch that uses it must have been submitted. */
  forget(executable: Executable): void {
    for (const name of this.#programs.get(executable)?.names ?? []) this.#drop(name);
  }

  #drop(name: string): void {
    for (const module of this.#variants.get(name)?.modules ?? []) this.#host.dropModule(module);
    this.#variants.delete(name);
  }

  #nameOf(executable: Executable, stage: "v" | "f", key: object): string {
    const program = this.#programs.get(executable) ?? { number: ++this.#programCount, names: new Set<string>() };
    const name = stage + program.number + JSON.stringify(key);
    program.names.add(name);
    this.#programs.set(executable, program);
    return name;
  }

  #variant<Compiled>(name: string, build: (modules: number[]) => Compiled): Compiled {
    let variant = this.#variants.get(name) as Variant<Compiled> | undefined;
    if (!variant) {
      const modules: number[] = [];
      try {
        variant = { compiled: build(modules), modules, lastUsed: 0 };
      } catch (error) {
        for (const module of modules) this.#host.dropModule(module);
        throw error;
      }
      this.#variants.set(name, variant);
    }
    variant.lastUsed = this.now;
    return variant.compiled;
  }

  #compile(
    routine: Routine | undefined,
    recordBytes: number,
    vectors: CompileOptions["vectors"],
    modules: number[],
  ): Shader {
    if (!routine) return { module: 0, invariantBytes: 0 };
    const { bytes, invariantBytes } = compileRoutine(routine, { recordBytes, vectors, isShared: this.#host.isShared });
    const module = this.#host.addModule({ bytes });
    modules.push(module);
    return { module, invariantBytes };
  }
}
