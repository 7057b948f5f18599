// Compares the adapter with WebGLRenderer on every glTF file under a folder, or else on the tests' scenes.
//
//   node tests/three/compare.js [--models FOLDER] [--only PATTERN] [--out FOLDER] [--antialias]
import { readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { comparePictures, writePicture } from "../bench/pictures.js";
import { SCENES } from "./scenes/index.js";
import { drawInPage, startBrowserWithWebGL } from "./webgl.js";

const MODEL_SIZE = { width: 480, height: 360 };

/** WebGL's picture, the adapter's, and their difference four times over. */
function sideBySide(expected, actual) {
  const { width, height } = expected;
  const difference = expected.data.map((byte, at) =>
    at % 4 === 3 ? 255 : Math.min(4 * Math.abs(byte - actual.data[at]), 255),
  );
  const data = new Uint8Array(3 * difference.length);
  [expected.data, actual.data, difference].forEach((bytes, column) => {
    for (let row = 0; row < height; row++)
      data.set(bytes.subarray(4 * width * row, 4 * width * (row + 1)), 4 * width * (3 * row + column));
  });
  return { width: 3 * width, height, data };
}

const {
  models,
  only = "",
  out,
  antialias,
} = parseArgs({
  options: {
    models: { type: "string" },
    only: { type: "string" },
    out: { type: "string" },
    antialias: { type: "boolean" },
  },
}).values;
const names = models
  ? readdirSync(models, { recursive: true }).filter((path) => /\.gl(b|tf)$/i.test(path))
  : Object.keys(SCENES);
const browser = await startBrowserWithWebGL({ publicDir: models && resolve(models) });
try {
  const page = await browser.newPage();
  for (const name of names.filter((name) => new RegExp(only).test(name)).sort()) {
    const call = models ? ["drawModel", encodeURI(`/${name}`), MODEL_SIZE] : ["drawScene", name, antialias];
    const pictures = await drawInPage(page, ...call).catch((error) =>
      console.log(`FAILED   ${name}: ${error.message}`),
    );
    const { meanError, shareOff, agrees } = pictures ? comparePictures(pictures[0], pictures[1]) : {};
    if (!agrees) process.exitCode = 1;
    if (!pictures) continue;
    console.log(
      `${agrees ? "agrees " : "DIFFERS"}  mean ${meanError.toFixed(2)}  off ${(100 * shareOff).toFixed(2)}%  ${name}`,
    );
    if (pictures[2]) console.log(`         WebGL drew it: ${pictures[2]}`);
    for (const message of [...page.warnings.splice(0), ...page.errors.splice(0)]) console.log(`         ${message}`);
    if (out) await writePicture(out, basename(name), sideBySide(...pictures));
  }
} finally {
  await browser.close();
}
