// `npm run bench`. docs/benchmarks.md explains the method.
import { readBaseline } from "./baseline.js";
import { BenchError } from "./errors.js";
import { HELP, parseFlags, select } from "./flags.js";
import { describeMachine, thisMachine } from "./machine.js";
import { Progress } from "./progress.js";

/**
 * A section has `list(settings)`, which gives its benchmarks, `run(benchmarks, context)`, which gives plain data, and
 * `format(data)`, which gives lines of text. They load late so that a slip in the flags shows without a build.
 */
async function loadSections({ peers }) {
  return {
    cases: await import("./cases/section.js"),
    scaling: await import("./scaling/section.js"),
    targets: await import("./targets/section.js"),
    ...(peers && { peers: await import("./peers/section.js") }),
  };
}

function listBenchmarks(sections, settings) {
  const all = Object.values(sections).flatMap((section) =>
    section.list(settings).map((item) => ({ ...item, section })),
  );
  const chosen = settings.list && settings.filter.length === 0 ? all : select(all, settings.filter);
  const lacks = (name) => !chosen.some(({ section }) => section === sections[name]);
  if (settings.save && lacks("cases"))
    throw new BenchError("--save has nothing to save: --filter leaves no timed case");
  if (settings.peers && lacks("peers")) throw new BenchError("--peers has nothing to draw: --filter leaves no scene");
  return chosen;
}

function createContext(settings, baseline) {
  const progress = new Progress();
  const failures = [];
  const fail = (name, message) => {
    progress.clear();
    console.error(`${name} failed: ${message}`);
    failures.push({ name, message });
  };
  /** One benchmark's failure must not lose the others' results. */
  const attempt = (name, measure) => measure().catch((error) => fail(name, explain(error)));
  return { settings, baseline, machine: thisMachine(), progress, failures, fail, attempt };
}

async function runSections(sections, benchmarks, context) {
  const { settings, machine, progress, failures } = context;
  const { size, seed, quick } = settings;
  const print = (lines) => settings.json || console.log(`${lines.join("\n")}\n`);
  const report = { format: "rastile-bench-report", version: 1, date: new Date(), machine, size, seed, quick, failures };
  print([
    describeMachine(machine),
    `${size.width}x${size.height}, seed ${seed}${quick ? ", quick: rough figures" : ""}`,
  ]);
  for (const [name, section] of Object.entries(sections)) {
    const own = benchmarks.filter((benchmark) => benchmark.section === section);
    if (own.length === 0) continue;
    report[name] = await context.attempt(name, () => section.run(own, context));
    progress.clear();
    if (report[name]) print(section.format(report[name]));
  }
  if (settings.json) console.log(JSON.stringify(report, null, 2));
  if (failures.length > 0) process.exitCode = 1;
}

async function main() {
  const settings = parseFlags(process.argv.slice(2));
  if (settings.help) return console.log(HELP);
  const baseline = readBaseline(settings.baseline);
  const sections = await loadSections(settings);
  const benchmarks = listBenchmarks(sections, settings);
  if (settings.list) return console.log([...new Set(benchmarks.map(({ name }) => name))].join("\n"));
  await runSections(sections, benchmarks, createContext(settings, baseline));
}

function explain(error) {
  return error instanceof BenchError ? error.message : error.stack;
}

main().catch((error) => {
  console.error(explain(error));
  process.exitCode = 2;
});
