// The timed cases, which the baseline keeps.
import { readdirSync } from "node:fs";
import { compareWithBaseline, saveBaseline } from "../baseline.js";
import { inFreshProcess } from "../fresh-process.js";
import { describeMachine } from "../machine.js";
import { median, spread } from "../statistics.js";
import { formatNumber, formatTable } from "../table.js";
import { interleave } from "../timing.js";

/**
 * Each other file in this folder is a kind of case, with its `url`, the `unit` of its times, `list(settings)`, which gives
 * `{ name, revision, parameters }` for each case, and `measure(name, parameters, options)`, which gives one time.
 * Raise a case's revision when its work changes, so that it is not compared with older baselines.
 */
const KINDS = {};
for (const file of readdirSync(new URL(".", import.meta.url))) {
  if (file !== "section.js") KINDS[file.replace(".js", "")] = await import(new URL(file, import.meta.url));
}
const ROUNDS = { full: 10, quick: 3 };

export function list(settings) {
  return Object.entries(KINDS).flatMap(([kindName, kind]) =>
    kind.list(settings).map(({ name: caseName, revision, parameters = {} }) => {
      const name = `${kindName}/${caseName}`;
      const key = [name, ...Object.entries(parameters).map((pair) => pair.join("="))].join(" ");
      return { name, key, revision, parameters, kind, caseName };
    }),
  );
}

async function sampleCases(cases, { settings, progress, attempt }) {
  const rounds = settings.quick ? ROUNDS.quick : ROUNDS.full;
  const failed = new Set();
  const samples = await interleave(cases, rounds, async ({ key, kind, caseName, parameters }, round) => {
    if (failed.has(key)) return;
    progress.show(`round ${round + 1} of ${rounds}: ${key}`);
    const options = { pictures: round === 0 ? settings.pictures : undefined };
    const time = await attempt(key, () => inFreshProcess(kind.url, "measure", caseName, parameters, options));
    if (time === undefined) failed.add(key);
    return time;
  });
  return cases
    .map(({ name, key, revision, parameters, kind }, index) => {
      const times = samples[index];
      return { name, key, revision, parameters, unit: kind.unit, median: median(times), samples: times };
    })
    .filter(({ key }) => !failed.has(key));
}

export async function run(cases, context) {
  const { settings, baseline, machine, attempt } = context;
  const results = await sampleCases(cases, context);
  const save = async () => {
    saveBaseline(settings.baseline, results, machine);
    return settings.baseline;
  };
  const savedTo = settings.save && results.length > 0 ? await attempt("--save", save) : undefined;
  return { results: compareWithBaseline(results, baseline, machine), cores: machine.cores, savedTo };
}

const asChange = (ratio) => `${ratio < 1 ? "-" : "+"}${Math.abs(100 * (ratio - 1)).toFixed(1)}%`;

function formatResult({ name, parameters, unit, median, samples, change }, results) {
  const alone = results.find((other) => other.name === name && other.parameters.threads === 1);
  return [
    name,
    String(parameters.threads ?? ""),
    `${formatNumber(median)} ${unit}`,
    `±${(100 * spread(samples)).toFixed(1)}%`,
    alone && parameters.threads > 1 ? `${(alone.median / median).toFixed(2)}x` : "",
    change.ratio ? asChange(change.ratio) : "",
    change.interval?.map(asChange).join(" to ") ?? "",
    change.verdict,
  ];
}

function* notesOn({ results, cores, savedTo }) {
  const raster = results.find(({ parameters }) => parameters.raster)?.parameters.raster;
  if (raster) yield `Render cases use raster "${raster}".`;
  if (results.some(({ parameters }) => parameters.threads > cores)) {
    yield `Cases with more threads than this machine's cores (${cores}) share them, and cannot show scaling.`;
  }
  const otherMachines = results.flatMap(({ change }) => (change.machine ? describeMachine(change.machine) : []));
  for (const machine of new Set(otherMachines)) {
    yield `The baseline is from another machine (${machine}), so a change says nothing about the code.`;
    yield "Make one of your own with --save --baseline FILE.";
  }
  if (savedTo) yield `Saved to ${savedTo}`;
}

export function format(data) {
  const header = ["case", "threads", "median", "spread", "speed-up", "change", "interval", "verdict"];
  const rows = data.results.map((result) => formatResult(result, data.results));
  const table = formatTable("lrrrrrrl", [header, ...rows]);
  return ["Timed cases, against the baseline", ...table, ...[...notesOn(data)].map((note) => `  ${note}`)];
}
