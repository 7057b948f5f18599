// The file of earlier timings that a run is compared with. Every later release must read each version of it, so a
// change of meaning takes a new version and a conversion from the old one. New fields need neither.
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { BenchError } from "./errors.js";
import { isSameMachine } from "./machine.js";
import { judgeChange } from "./statistics.js";

const FORMAT = "rastile-bench-baseline";
const VERSION = 1;
const MAX_SAMPLES = 100;

const isRecord = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const isText = (value) => typeof value === "string";
const isTime = (value) => Number.isFinite(value) && value > 0;

const FIELD_CHECKS = {
  revision: Number.isInteger,
  unit: isText,
  samples: (times) => Array.isArray(times) && times.length > 0 && times.length <= MAX_SAMPLES && times.every(isTime),
  machine: (machine) =>
    isRecord(machine) &&
    [machine.cpu, machine.system, machine.node].every(isText) &&
    [machine.cores, machine.memoryGiB].every(Number.isFinite),
};

function findFault(baseline) {
  if (baseline?.format !== FORMAT) return `its "format" is not "${FORMAT}"`;
  if (baseline.version !== VERSION) {
    return `it has version ${JSON.stringify(baseline.version)}, and this release reads up to version ${VERSION}`;
  }
  if (!isRecord(baseline.cases)) return 'it has no "cases"';
  for (const [key, entry] of Object.entries(baseline.cases)) {
    const field = Object.keys(FIELD_CHECKS).find((name) => !FIELD_CHECKS[name](entry?.[name]));
    if (field) return `the case ${JSON.stringify(key)} has no valid "${field}"`;
  }
}

function refuse(path, fault) {
  throw new BenchError(
    `Cannot use the baseline ${path}: ${fault}.\nIt is left as it is. Restore or move it, or name another with --baseline.`,
  );
}

/** A file that is not there is an empty baseline. One that cannot be understood is an error. */
export function readBaseline(path) {
  let baseline;
  try {
    baseline = JSON.parse(new TextDecoder().decode(readFileSync(path)));
  } catch (error) {
    if (error.code === "ENOENT") return { format: FORMAT, version: VERSION, cases: {} };
    refuse(path, error instanceof SyntaxError ? `it is not JSON (${error.message})` : error.message);
  }
  const fault = findFault(baseline);
  return fault ? refuse(path, fault) : baseline;
}

/** Indented JSON with each list of samples on one line. */
function serialize(baseline) {
  const oneLine = (_, numbers) => `"samples": [${numbers.trim().replace(/\s+/g, " ")}]`;
  return `${JSON.stringify(baseline, null, 2).replace(/"samples": \[([^\]"]*)\]/g, oneLine)}\n`;
}

/** Adds or replaces the results' cases, and keeps all else that the file has. */
export function saveBaseline(path, results, machine, date = new Date()) {
  const baseline = readBaseline(path);
  for (const { key, revision, unit, samples } of results) {
    const rounded = samples.map((time) => Number(time.toPrecision(5)));
    baseline.cases[key] = { revision, unit, samples: rounded, date: date.toISOString(), machine };
  }
  const fault = findFault(baseline);
  if (fault) throw new BenchError(`The results were not saved: ${fault}`);
  // Renaming is atomic, so a full disk or an interruption cannot leave half a file.
  const draft = `${path}.${process.pid}.tmp`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(draft, serialize(baseline));
    renameSync(draft, path);
  } catch (error) {
    throw new BenchError(`Cannot save the baseline ${path}: ${error.message}`);
  }
}

/** Gives each result a `change` against the baseline. */
export function compareWithBaseline(results, { cases }, machine) {
  const isComparable = ({ key, revision, unit }) => cases[key]?.revision === revision && cases[key].unit === unit;
  const caseCount = results.filter(isComparable).length;
  const changeOf = (result) => {
    const saved = cases[result.key];
    if (!isComparable(result)) return { verdict: saved ? "case changed" : "no baseline" };
    const change = judgeChange(saved.samples, result.samples, caseCount);
    if (isSameMachine(saved.machine, machine)) return change;
    return { ...change, verdict: "other machine", machine: saved.machine };
  };
  return results.map((result) => ({ ...result, change: changeOf(result) }));
}
