// The packed package in Node, and in the eyes of the tools that check packages.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { publint } from "publint";
import { formatMessage } from "publint/utils";
import { expect, inject, test } from "vitest";
import { PROJECT, run } from "./install.js";
import { APP, CUBE, INSTALLED } from "./installed.js";

const node = (...parameters) => run(APP, process.execPath, ...parameters);
const { exports } = JSON.parse(await readFile(join(INSTALLED, "package.json"), "utf8"));
const ENTRIES = Object.entries(exports).filter(([, targets]) => targets.types);

test("a script draws with threads, and exits by itself", async () => {
  const { stdout, stderr } = await node("script.js");
  expect(JSON.parse(stdout)).toEqual({ workers: 2, data: [...CUBE.data] });
  expect(stderr).toBe("");
});

test("every entry can be imported on a server, and starts nothing", async () => {
  const names = ENTRIES.map(([path]) => `rastile${path.slice(1)}`);
  // Bundlers for servers that are not Node pick the browser's files.
  const browserFiles = ENTRIES.map(([, targets]) => `./node_modules/rastile/${targets.default}`);
  const { stdout, stderr } = await node("server.js", ...names, ...browserFiles);
  expect(JSON.parse(stdout)).toEqual({ workers: 0, globals: [], html: "<canvas></canvas>" });
  expect(stderr).toBe("");
});

test("Node and browsers get the same names, as the one set of types says", async () => {
  const withNodeBuild = ENTRIES.filter(([, targets]) => targets.node);
  const namesIn = async (condition) => {
    const files = withNodeBuild.map(([, targets]) => `./node_modules/rastile/${targets[condition]}`);
    const script = `for (const file of ${JSON.stringify(files)}) console.log(Object.keys(await import(file)).join())`;
    const { stdout } = await node("--input-type=module", "--eval", script);
    // In Node, these two let the root stand in for headless-gl.
    return stdout
      .replace(/,(default|module\.exports)\b/g, "")
      .trimEnd()
      .split("\n");
  };
  const inNode = await namesIn("node");
  expect(inNode).toHaveLength(withNodeBuild.length);
  expect(inNode).toEqual(await namesIn("default"));
});

test("the entries share one copy of each class, which keeps its name", async () => {
  const script = `
    import { Mesh, RastileError } from "rastile";
    import { loadModel } from "rastile/loaders";
    import { renderFile } from "rastile/node";
    const model = await loadModel(new TextEncoder().encode("v 0 0 0\\nv 1 0 0\\nv 0 1 0\\nf 1 2 3"));
    const meshes = [];
    model.traverse((node) => node instanceof Mesh && meshes.push(node.constructor.name));
    console.log(meshes.join(), (await renderFile("missing.obj").catch((error) => error)) instanceof RastileError);`;
  expect((await node("--input-type=module", "--eval", script)).stdout).toBe("Mesh true\n");
});

test("publint has nothing to say", async () => {
  const tarball = new Uint8Array(await readFile(inject("tarball"))).buffer;
  const { messages, pkg } = await publint({ pack: { tarball }, strict: true });
  expect(messages.map((message) => formatMessage(message, pkg, { color: false }))).toEqual([]);
});

test.each([
  ["preserve", "false"],
  ["nodenext", "true"],
])("the types resolve, and are sound, with module %s and exactOptionalPropertyTypes %s", async (module, isExact) => {
  const flags = ["--strict", "--noEmit", "--target", "es2022", "--module", module, "--skipLibCheck", "false"];
  flags.push("--exactOptionalPropertyTypes", isExact);
  const { stdout } = await node(join(PROJECT, "node_modules/typescript/bin/tsc"), ...flags, "types.ts", "src/sky.ts");
  expect(stdout).toBe("");
});
