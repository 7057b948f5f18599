import fc from "fast-check";
import { Random } from "./random.js";

/** Fixed, so that every run tries the same cases. `SEED=7 npx vitest run` tries others. */
const SEED = Number(process.env.SEED ?? 1);

/** Evenly spread, where `fc.double` crowds around zero. */
export function between(min, max) {
  return fc.integer({ min: 0, max: 1e6 }).map((step) => min + ((max - min) * step) / 1e6);
}

export function vectors(reach) {
  return fc.tuple(between(-reach, reach), between(-reach, reach), between(-reach, reach));
}

/** Runs `check(values, random)` on records of the given arbitraries. `random` supplies the bulk: vertices, texels. */
export function forAll(arbitraries, check, numRuns = 100) {
  const cases = fc.record({ ...arbitraries, seed: fc.noShrink(fc.noBias(fc.integer())) });
  const property = fc.asyncProperty(cases, async (values) => void (await check(values, new Random(values.seed))));
  return fc.assert(property, { seed: SEED, numRuns });
}
