import { expect, test } from "vitest";
import { Random, times } from "../../support/random.js";
import { runBoth } from "./differential.js";
import { randomShader } from "./generator.js";
import { compile, ES3, lower, range, tryLink } from "./harness.js";

test.each(range(8))("random shaders give what a scalar evaluator gives, batch %i", (batch) => {
  let compared = 0;
  for (const seed of times(25, (index) => 25 * batch + index)) {
    const source = randomShader(new Random(seed));
    const { compiled, evaluated } = runBoth(source, new Random(seed));
    expect(compiled, `seed ${seed}:\n${source}`).toEqual(evaluated);
    compared += evaluated.length;
  }
  expect(compared).toBeGreaterThan(500);
});

const FRAGMENTS =
  String.raw`# #if #ifdef #else #elif #endif #define #undef #line #extension defined __LINE__ \ /* */ // ( ) [ ] { }
  [] [2] ; , . ? : = ++ void struct const uniform in out inout flat invariant layout(location=1) precision highp main
  sampler2D texture length length() modf inverse mat2x3 bvec2 uint S big gs g switch case default for while do return
  discard 0 1u 1.0 1e99 0x 4294967295 -1 true gl_FragCoord gl_FragDepth __proto__ constructor toString é "`.split(
    /\s+/,
  );

function mutate(source, random) {
  const tokens = source.match(/\w+|\s+|./g);
  for (const _ of range(random.integer(1, 3))) {
    const at = random.integer(6, tokens.length - 1);
    const fragment = random.chance() ? random.pick(FRAGMENTS) : random.pick(tokens);
    tokens.splice(at, random.integer(0, 2), fragment.startsWith("#") ? `\n${fragment} ` : fragment);
  }
  return tokens.join("");
}

test("a damaged shader gets a log, or else links and lowers", () => {
  const vertex = `${ES3}flat out ivec4 n; out vec4 x; void main() {}`;
  const outcomes = { refused: 0, lowered: 0 };
  for (const seed of range(100)) {
    const random = new Random(seed);
    const source = randomShader(random);
    for (const fragment of times(25, () => mutate(source, random))) {
      const { log, shader } = compile("fragment", fragment);
      const program = shader && tryLink({ vertex, fragment }).program;
      if (program) lower(program, "fragment");
      if (!shader) expect(log, fragment).toMatch(/^ERROR: 0:-?\d+: '.*' : .+\n$/m);
      outcomes[program ? "lowered" : "refused"]++;
    }
  }
  expect(Math.min(outcomes.refused, outcomes.lowered)).toBeGreaterThan(50);
});
