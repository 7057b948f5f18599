import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { BenchError } from "./errors.js";

const MAX_THREADS = 64;
const MIN_SIDE = 64;
const MAX_SIDE = 8192;
const RASTER_MODES = ["main", "shared", "workers"];
const COMMITTED_BASELINE = fileURLToPath(new URL("baseline.json", import.meta.url));

export const HELP = `Usage: npm run bench -- [flags]

  --filter a,b      Run only the benchmarks whose names contain one of these, such as render, city or targets
                    (default: the timed cases and the modelled scaling)
  --threads 1,2,4   Thread counts of the render cases (default: one, and every core)
  --size WxH        Size of the picture (default: 1920x1080)
  --raster MODE     Who draws the tiles of the render cases and peers: main, shared (default) or workers
  --seed N          Seed of the scenes (default: 1)
  --peers           Also time three.js on llvmpipe and SwiftShader against rastile, in Chromium
  --quick           Fewer rounds: rough figures, sooner
  --save            Write the cases that ran into the baseline, and keep its other cases
  --baseline FILE   The baseline to compare with and save to (default: tests/bench/baseline.json)
  --pictures DIR    Write a PNG of each scene that the render cases and peers draw
  --json            Print the results as JSON; run as npm run -s bench to leave out npm's banner
  --list            Print the benchmarks' names
  --help            Print this

docs/benchmarks.md explains the figures.`;

const OPTIONS = {
  filter: { type: "string", multiple: true },
  threads: { type: "string" },
  size: { type: "string", default: "1920x1080" },
  raster: { type: "string", default: "shared" },
  seed: { type: "string", default: "1" },
  peers: { type: "boolean", default: false },
  quick: { type: "boolean", default: false },
  save: { type: "boolean", default: false },
  baseline: { type: "string" },
  pictures: { type: "string" },
  json: { type: "boolean", default: false },
  list: { type: "boolean", default: false },
  help: { type: "boolean", short: "h", default: false },
};

function refuse(flag, expected, text) {
  throw new BenchError(`--${flag} must be ${expected}, not ${JSON.stringify(text)}`);
}

const isInteger = (text, min, max) => /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
const splitList = (text) => text.split(",").map((item) => item.trim());
const ascending = (counts) => [...new Set(counts)].sort((a, b) => a - b);

function parseThreads(text, cores) {
  if (text === undefined) return ascending([1, Math.min(cores, MAX_THREADS)]);
  const counts = splitList(text);
  if (!counts.every((count) => isInteger(count, 1, MAX_THREADS))) {
    refuse("threads", `whole numbers from 1 to ${MAX_THREADS}, such as 1,2,4`, text);
  }
  return ascending(counts.map(Number));
}

function parseSize(text) {
  const sides = text.split(/x/i);
  if (sides.length !== 2 || !sides.every((side) => isInteger(side, MIN_SIDE, MAX_SIDE))) {
    refuse("size", `WxH with sides from ${MIN_SIDE} to ${MAX_SIDE}, such as 1280x720`, text);
  }
  return { width: Number(sides[0]), height: Number(sides[1]) };
}

function parseFilter(text) {
  const parts = splitList(text.toLowerCase());
  if (parts.includes("")) refuse("filter", "parts of names, such as render,math/quat", text);
  return parts;
}

function parsePath(flag, text) {
  if (text === "") refuse(flag, "a path", text);
  // npm runs scripts in the package's folder, and tells where the command was typed.
  return text && resolve(process.env.INIT_CWD ?? "", text);
}

function readValues(args) {
  try {
    return parseArgs({ args, options: OPTIONS }).values;
  } catch (error) {
    throw new BenchError(`${error.message}\nnpm run bench -- --help lists the flags.`);
  }
}

/** The settings of a run. They are plain data, so that they can be sent to other processes and to pages. */
export function parseFlags(args, cores = availableParallelism()) {
  const values = readValues(args);
  if (!RASTER_MODES.includes(values.raster)) refuse("raster", `one of ${RASTER_MODES.join(", ")}`, values.raster);
  if (!isInteger(values.seed, 0, 2 ** 32 - 1)) refuse("seed", `a whole number from 0 to ${2 ** 32 - 1}`, values.seed);
  return {
    ...values,
    filter: (values.filter ?? []).flatMap(parseFilter),
    threads: parseThreads(values.threads, cores),
    size: parseSize(values.size),
    seed: Number(values.seed),
    baseline: parsePath("baseline", values.baseline) ?? COMMITTED_BASELINE,
    pictures: parsePath("pictures", values.pictures),
  };
}

/**
 * The benchmarks that the filter names; without one, all but those that run `onRequest`. A part that names none is a
 * slip, and would silently measure less.
 */
export function select(benchmarks, filter) {
  if (filter.length === 0) return benchmarks.filter(({ onRequest }) => !onRequest);
  for (const part of filter) {
    if (benchmarks.some(({ name }) => name.includes(part))) continue;
    const hint = part.startsWith("peers") ? "The peers run only with --peers." : "--list prints the names.";
    throw new BenchError(`--filter ${JSON.stringify(part)} is in no benchmark's name. ${hint}`);
  }
  return benchmarks.filter(({ name }) => filter.some((part) => name.includes(part)));
}
