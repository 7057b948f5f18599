// Runs a shader from `randomShader` in WebAssembly and in the evaluator, on the same random inputs.
import { times } from "../../support/random.js";
import { Discarded, evaluator } from "./evaluator.js";
import { basic, NotFinite } from "./evaluator-values.js";
import { ES3, floatsOf, link, run, wordsOf } from "./harness.js";

const vertex = `${ES3}flat out ivec4 n; out vec4 x; void main() {}`;

/** -0 and 0 are one number to GLSL. */
const withoutSignedZeros = (numbers) => numbers.map((number) => number + 0);

/** Gives the results of each, for the invocations whose floats stay finite. */
export function runBoth(fragment, random, invocations = 24) {
  const integers = () => times(4, () => random.integer(-3, 12));
  const floats = (count) => random.numbers(count, -2, 2).map(Math.fround);
  const [un, ux] = [integers(), times(3, () => floats(3))];
  const inputs = times(invocations, () => [integers(), floats(4)]);
  const words = inputs.map(([n, x]) => [...n, ...wordsOf(x)]);
  const outputs = run(link({ vertex, fragment }), "fragment", words, Int32Array.from([...un, ...wordsOf(ux.flat())]));
  const evaluate = evaluator(fragment);
  const uniforms = { un: basic("int", un), ux: { items: ux.map((items) => basic("float", items)) } };
  const [compiled, evaluated] = [[], []];
  for (const [index, [n, x]] of inputs.entries()) {
    try {
      const read = evaluate({ ...uniforms, n: basic("int", n), x: basic("float", x) });
      evaluated.push(withoutSignedZeros([...read("whole").items, ...read("real").items]));
    } catch (error) {
      if (error instanceof NotFinite) continue;
      if (!(error instanceof Discarded)) throw error;
      evaluated.push("discarded");
    }
    const output = outputs[index];
    compiled.push(
      output[8] ? withoutSignedZeros([...output.slice(0, 4), ...floatsOf(output.slice(4, 8))]) : "discarded",
    );
  }
  return { compiled, evaluated };
}
