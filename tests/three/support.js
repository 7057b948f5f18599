import { createThreeRenderer } from "rastile/three";
import { onTestFinished, vi } from "vitest";

/** A renderer for one test, with a `warnings` list that takes the console's place. */
export async function adapterForTest(options) {
  const renderer = await createThreeRenderer({ width: 80, height: 60, workers: 0, ...options });
  const warnings = [];
  const spy = vi.spyOn(console, "warn").mockImplementation((text) => warnings.push(text));
  onTestFinished(() => {
    spy.mockRestore();
    return renderer.dispose();
  });
  const draw = async ({ scene, camera }) => {
    const stats = await renderer.render(scene, camera);
    return { ...renderer.readPixels(), stats };
  };
  return { renderer, warnings, draw };
}
