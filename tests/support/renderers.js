import { createRenderer } from "rastile";
import { afterAll, onTestFinished } from "vitest";

const DEFAULTS = { width: 128, height: 128, workers: 2 };

/** A renderer for all the tests of a file. */
export async function rendererForFile(options) {
  const renderer = await createRenderer({ ...DEFAULTS, ...options });
  afterAll(() => renderer.dispose());
  return renderer;
}

/** A renderer that lasts as long as the test that asks for it. */
export async function rendererForTest(options) {
  const renderer = await createRenderer({ ...DEFAULTS, ...options });
  onTestFinished(() => renderer.dispose());
  return renderer;
}
