/** A fault that the person who runs the benchmarks can put right. It is shown without a stack. */
export class BenchError extends Error {
  name = "BenchError";
}
