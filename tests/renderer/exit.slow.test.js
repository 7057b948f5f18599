// Node lives as long as a frame needs it, and no longer.
import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

/** Runs against the built package, with a renderer that is never disposed. A hang ends in the timeout. */
async function outputOf(options, program) {
  const source = `
    import { createRenderer, PerspectiveCamera, Scene } from "rastile";
    const [scene, camera] = [new Scene(), new PerspectiveCamera()];
    const renderer = await createRenderer({ width: 2000, height: 2000, ...${JSON.stringify(options)} });
    ${program}`;
  const where = { cwd: fileURLToPath(new URL("../..", import.meta.url)), timeout: 30_000 };
  return promisify(execFile)(process.execPath, ["--input-type=module", "--eval", source], where);
}

test("a renderer that never drew", async () => {
  expect(await outputOf({ workers: 2 }, "")).toEqual({ stdout: "", stderr: "" });
});

test.each(["main", "shared", "workers"])("frames that nobody awaits, with raster %j", async (raster) => {
  const program = `for (const name of "ab") renderer.capture(scene, camera).then(() => console.log(name));`;
  expect(await outputOf({ workers: 2, raster }, program)).toEqual({ stdout: "a\nb\n", stderr: "" });
});

test("a loop that stops itself", async () => {
  const program = `
    let count = 0;
    const stop = renderer.loop(scene, camera, () => ++count === 3 && stop());
    process.on("exit", () => console.log(String(count)));`;
  expect(await outputOf({ workers: 2 }, program)).toEqual({ stdout: "3\n", stderr: "" });
});
