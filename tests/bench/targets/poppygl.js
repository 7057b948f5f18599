// From GLB bytes to PNG bytes, against poppygl. BENCH_MODELS may list files, parted as in PATH, to time in place of
// the generated ones.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { basename, delimiter, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import jpeg from "jpeg-js";
import { renderFile } from "rastile/node";
import { glbOf } from "../../command/models.js";
import { runInstaller } from "../../support/programs.js";
import { BenchError } from "../errors.js";
import { Random } from "../scenes/random.js";
import { trefoil } from "../scenes/shapes.js";
import { marble } from "../scenes/textures.js";
import { against } from "../table.js";
import { timeInTurns } from "../timing.js";

const SIDE = 1024;
/** A lap calls most functions only once, so the usual half second leaves both sides cold. */
const WARM_UP_LAPS = 4;
/** poppygl asks for an older TypeScript than the project's, so it is installed apart, when it is first needed. */
const PACKAGES = ["poppygl@0.0.38", "@tscircuit/alphabet"];
const PEER_FOLDER = new URL("../../../node_modules/.cache/rastile/poppygl/", import.meta.url);
/** The most of poppygl's time that two of Khronos's sample models should take. */
const GOALS = { "CesiumMan.glb": 0.2, "MetalRoughSpheresNoTextures.glb": 0.5 };

async function importPeer() {
  const entry = new URL("entry.mjs", PEER_FOLDER);
  if (!existsSync(entry)) {
    await mkdir(PEER_FOLDER, { recursive: true });
    const install = ["npm", "install", "--prefix", ".", "--ignore-scripts", "--legacy-peer-deps", ...PACKAGES];
    if (!runInstaller(install, fileURLToPath(PEER_FOLDER))) throw new BenchError("poppygl could not be installed");
    await writeFile(entry, 'export * from "poppygl";\n');
  }
  return import(entry);
}

async function generateModels(seed) {
  const random = new Random(seed);
  const image = { bytes: jpeg.encode(marble(SIDE, [0x2050a0, 0xffffff], random), 90).data, type: "image/jpeg" };
  return [
    ["5,000 triangles and a JPEG", await glbOf(trefoil(125, 20, random), { image })],
    ["a million triangles", await glbOf(trefoil(2500, 200, random), { color: [0.8, 0.5, 0.1] })],
  ];
}

function readModels(list) {
  const paths = list.split(delimiter).map((path) => resolve(process.env.INIT_CWD ?? "", path));
  return Promise.all(paths.map(async (path) => [basename(path), await readFile(path)]));
}

export async function poppygl({ seed, rounds, quick }) {
  const { renderGLTFToPNGFromGLB } = await importPeer();
  const { BENCH_MODELS } = process.env;
  const figures = [];
  for (const [name, bytes] of await (BENCH_MODELS ? readModels(BENCH_MODELS) : generateModels(seed))) {
    const laps = [
      () => renderFile(bytes, { size: SIDE, antialias: "ssaa" }),
      () => renderGLTFToPNGFromGLB(bytes, { width: SIDE, height: SIDE, supersampling: 2 }),
    ];
    for (let turn = 0; turn < WARM_UP_LAPS && !quick; turn++) for (const lap of laps) await lap();
    const [ownMs, peerMs] = await timeInTurns(laps, rounds);
    const label = `${name}: share of poppygl's time`;
    figures.push({ label, value: ownMs / peerMs, unit: "x", atMost: GOALS[name], detail: against(ownMs, peerMs) });
  }
  return figures;
}
