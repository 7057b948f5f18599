import { RastileError } from "rastile";
import { expect } from "vitest";

/** Compares lists of numbers, such as vectors and the elements of matrices. */
export function expectClose(actual, expected, tolerance = 1e-12) {
  const [found, wanted] = [[...actual], [...expected]];
  expect(found).toHaveLength(wanted.length);
  const error = Math.max(...found.map((value, index) => Math.abs(value - wanted[index])));
  expect(error, `[${found}] should be [${wanted}]`).toBeLessThanOrEqual(tolerance);
}

function expectError(error, code, words) {
  expect(error).toBeInstanceOf(RastileError);
  expect(error.code, error.message).toBe(code);
  for (const word of words) expect(error.message).toContain(word);
}

/** The call must throw a `RastileError` of that code, whose message has each of the words. */
export function expectRefusal(call, code, ...words) {
  let thrown;
  try {
    call();
  } catch (error) {
    thrown = error;
  }
  expectError(thrown, code, words);
}

/** The same for a call that returns a promise. */
export async function expectRejection(call, code, ...words) {
  let thrown;
  try {
    await call();
  } catch (error) {
    thrown = error;
  }
  expectError(thrown, code, words);
}
