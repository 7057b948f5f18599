// Times loadModel against three.js's OBJLoader, from bytes to meshes, each run in a process of its own.
// After `npm run build`: node tests/loaders/speed.js [FILE.obj...]
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";

const RUNS = 3;

const LOADERS = {
  rastile: async () => (await import("rastile/loaders")).loadModel,
  async three() {
    const { OBJLoader } = await import("three/addons/loaders/OBJLoader.js");
    return (bytes) => new OBJLoader().parse(new TextDecoder().decode(bytes));
  },
};

/** A rippled sheet of triangles with UVs and normals. */
function writeSheet(path, side) {
  const lines = [];
  const add = (keyword, ...numbers) => lines.push(`${keyword} ${numbers.map((value) => value.toFixed(6)).join(" ")}`);
  const face = (...corners) => lines.push(`f ${corners.map((index) => `${index}/${index}/${index}`).join(" ")}`);
  for (let vertex = 0; vertex < side * side; vertex++) {
    const [u, v] = [(vertex % side) / side, Math.floor(vertex / side) / side];
    add("v", u * 10, Math.sin(u * 40), v * -10);
    add("vt", u, v);
    add("vn", -Math.cos(u * 40), 0.25, 0);
  }
  for (let corner = 1; corner < side * (side - 1); corner++) {
    if (corner % side === 0) continue;
    face(corner, corner + 1, corner + side + 1);
    face(corner, corner + side + 1, corner + side);
  }
  writeFileSync(path, lines.join("\n"));
  return path;
}

/** The first load also pays for imports and for compiling, which the third no longer does. */
async function timeLoads(loader, path) {
  const [load, bytes] = [await LOADERS[loader](), readFileSync(path)];
  const time = async () => {
    const start = performance.now();
    await load(bytes);
    return performance.now() - start;
  };
  const firstMs = await time();
  const peakMb = process.resourceUsage().maxRSS / 1000;
  await time();
  console.log(JSON.stringify({ firstMs, thirdMs: await time(), peakMb }));
}

function compare(path) {
  const command = (loader) => [fileURLToPath(import.meta.url), "--child", loader, path];
  const run = (loader) => ({ loader, ...JSON.parse(execFileSync(process.execPath, command(loader))) });
  const runs = Array.from({ length: RUNS }, () => Object.keys(LOADERS).map(run)).flat();
  const medians = Object.keys(LOADERS).map((name) => {
    const own = runs.filter(({ loader }) => loader === name);
    const median = (key) => Math.round(own.map((each) => each[key]).sort((a, b) => a - b)[RUNS >> 1]);
    return `${name} first ${median("firstMs")} ms, third ${median("thirdMs")} ms, peak ${median("peakMb")} MB`;
  });
  console.log(`${basename(path)} (${(statSync(path).size / 1e6).toFixed(1)} MB): ${medians.join("; ")}`);
}

const parameters = process.argv.slice(2);
if (parameters[0] === "--child") {
  await timeLoads(parameters[1], parameters[2]);
} else if (parameters.length > 0) {
  parameters.forEach(compare);
} else {
  const folder = mkdtempSync(join(tmpdir(), "rastile-speed-"));
  try {
    for (const side of [143, 680]) compare(writeSheet(join(folder, `${2 * (side - 1) ** 2}-triangles.obj`), side));
  } finally {
    rmSync(folder, { recursive: true });
  }
}
