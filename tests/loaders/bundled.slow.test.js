import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { expect, test } from "vitest";
import { folderOf } from "./helpers.js";
import { IMAGE_CASES } from "./image-files.js";

const LOADERS = fileURLToPath(new URL("../../src/main/loaders/index.node.ts", import.meta.url));

test("a bundled server decodes every type of image, with no node_modules beside it and no new global", async () => {
  const images = ["PNG in", "JPEG in", "lossless WebP", "TGA", "BMP"].map((kind) =>
    IMAGE_CASES.find(({ name }) => name.startsWith(kind)),
  );
  const root = await folderOf({
    "server.js": `import { loadTexture } from ${JSON.stringify(LOADERS)};
      const before = Object.getOwnPropertyNames(globalThis);
      const textures = await Promise.all(process.argv.slice(2).map((text) => loadTexture(Buffer.from(text, "hex"))));
      const added = Object.getOwnPropertyNames(globalThis).filter((name) => !before.includes(name));
      console.log(JSON.stringify({ widths: textures.map(({ width }) => width), added }));`,
  });
  await build({ root, configFile: false, logLevel: "error", ssr: { noExternal: true }, build: { ssr: "server.js" } });
  const script = [join(root, "dist/server.mjs"), ...images.map(({ bytes }) => bytes.toString("hex"))];
  const output = execFileSync(process.execPath, script, { encoding: "utf8" });
  expect(JSON.parse(output)).toEqual({ widths: images.map(({ width }) => width), added: [] });
});
