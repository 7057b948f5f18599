// Large model files, and one load of each by rastile or by three.js.
import { closeSync, openSync, readFileSync, writeSync } from "node:fs";
import { extname } from "node:path";
import { elapsedMs } from "./timing.js";

const decimals = (numbers) => numbers.map((value) => value.toFixed(6)).join(" ");

/** A vertex of a rippled sheet. */
function vertexAt(number, side) {
  const [u, v] = [(number % side) / side, Math.floor(number / side) / side];
  return { position: [u * 10, Math.sin(u * 40), v * -10], uv: [u, v], normal: [-Math.cos(u * 40), 0.25, 0] };
}

function* trianglesOf(side) {
  for (let corner = 0; corner < side * (side - 1); corner++) {
    if (corner % side === side - 1) continue;
    yield [corner, corner + 1, corner + side + 1];
    yield [corner, corner + side + 1, corner + side];
  }
}

/** `pieces` writes a sheet of that many vertices a side, which takes about `cellBytes` for each of them. */
export const FORMATS = {
  OBJ: {
    extension: ".obj",
    cellBytes: 208,
    *pieces(side) {
      for (let number = 0; number < side * side; number++) {
        const { position, uv, normal } = vertexAt(number, side);
        yield `v ${decimals(position)}\nvt ${decimals(uv)}\nvn ${decimals(normal)}\n`;
      }
      for (const corners of trianglesOf(side))
        yield `f ${corners.map((at) => `${at + 1}/${at + 1}/${at + 1}`).join(" ")}\n`;
    },
  },
  "text STL": {
    extension: ".stl",
    cellBytes: 350,
    *pieces(side) {
      yield "solid sheet\n";
      for (const corners of trianglesOf(side)) {
        const vertices = corners.map((at) => `vertex ${decimals(vertexAt(at, side).position)}\n`).join("");
        yield `facet normal ${decimals([0, 1, 0])}\nouter loop\n${vertices}endloop\nendfacet\n`;
      }
      yield "endsolid sheet\n";
    },
  },
  "binary STL": {
    extension: ".stl",
    cellBytes: 100,
    *pieces(side) {
      yield* [new Uint8Array(80), new Uint8Array(Uint32Array.of(2 * (side - 1) ** 2).buffer)];
      for (const corners of trianglesOf(side)) {
        const floats = Float32Array.of(0, 1, 0, ...corners.flatMap((at) => vertexAt(at, side).position), 0);
        yield new Uint8Array(floats.buffer, 0, 50);
      }
    },
  },
};

export function writeSheet(path, { cellBytes, pieces }, bytes) {
  const file = openSync(path, "w");
  const batch = [];
  const flush = () => writeSync(file, Buffer.concat(batch.splice(0)));
  for (const piece of pieces(Math.ceil(Math.sqrt(bytes / cellBytes))))
    if (batch.push(Buffer.from(piece)) === 10_000) flush();
  flush();
  closeSync(file);
}

const LOADERS = {
  rastile: async () => (await import("rastile/loaders")).loadModel,
  async three(extension) {
    const { OBJLoader } = await import("three/addons/loaders/OBJLoader.js");
    const { STLLoader } = await import("three/addons/loaders/STLLoader.js");
    if (extension === ".obj") return (bytes) => new OBJLoader().parse(new TextDecoder().decode(bytes));
    return (bytes) => new STLLoader().parse(bytes.buffer);
  },
};

const ONE_TRIANGLE = {
  ".obj": "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3",
  ".stl":
    "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a",
};

/**
 * From bytes to geometry. One triangle goes first, so that neither side's imports are timed, though its compiling is.
 * The memory is what the load adds to the bytes.
 */
export async function timeLoad(loader, path) {
  const [load, bytes] = [await LOADERS[loader](extname(path)), readFileSync(path)];
  await load(new TextEncoder().encode(ONE_TRIANGLE[extname(path)]));
  const [cpuBefore, bytesBefore] = [process.cpuUsage(), process.memoryUsage.rss()];
  const ms = await elapsedMs(() => load(bytes));
  const { user, system } = process.cpuUsage(cpuBefore);
  return { ms, cpuMs: (user + system) / 1000, megabytes: (process.resourceUsage().maxRSS * 1024 - bytesBefore) / 1e6 };
}
