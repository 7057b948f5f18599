// The figures that the project aims for. They are reported, and a miss is no failure. Together they take long, so they
// run only when --filter asks for them.
import { readdirSync } from "node:fs";
import { inFreshProcess } from "../fresh-process.js";
import { formatNumber, formatTable } from "../table.js";

const ROUNDS = { full: 5, quick: 1 };

/**
 * Each export of the other files here is a target, but for `sample…`, which a target runs in further processes. It runs
 * in a process of its own, takes the settings and `rounds`, and gives a list of
 * `{ label, value, unit, atLeast?, atMost?, detail? }`.
 */
const TARGETS = [];
for (const file of readdirSync(new URL(".", import.meta.url))) {
  if (file === "section.js") continue;
  for (const exportName of Object.keys(await import(new URL(file, import.meta.url)))) {
    if (exportName.startsWith("sample")) continue;
    const name = exportName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
    TARGETS.push({ name: `targets/${name}`, file, exportName, onRequest: true });
  }
}

export function list() {
  return TARGETS;
}

function meetsGoal({ value, atLeast, atMost }) {
  if (atLeast !== undefined) return value >= atLeast;
  return atMost === undefined ? undefined : value <= atMost;
}

export async function run(targets, { settings, progress, attempt }) {
  const options = { ...settings, rounds: settings.quick ? ROUNDS.quick : ROUNDS.full };
  const figures = [];
  for (const [index, { name, file, exportName }] of targets.entries()) {
    progress.show(`${index + 1} of ${targets.length}: ${name}`);
    const own = await attempt(name, () => inFreshProcess(new URL(file, import.meta.url).href, exportName, options));
    figures.push(...(own ?? []).map((figure) => ({ name, ...figure, met: meetsGoal(figure) })));
  }
  return { figures };
}

function formatFigure({ name, label, value, unit, atLeast, atMost, met, detail = "" }, index, figures) {
  const withUnit = (number) => (["x", "%"].includes(unit) ? `${number}${unit}` : `${number} ${unit}`);
  const goal = atLeast === undefined ? `<= ${withUnit(atMost)}` : `>= ${withUnit(atLeast)}`;
  return [
    name === figures[index - 1]?.name ? "" : name.replace("targets/", ""),
    label,
    withUnit(formatNumber(value)),
    ...(met === undefined ? ["", ""] : [goal, met ? "met" : "MISSED"]),
    detail,
  ];
}

export function format({ figures }) {
  return [
    "Targets",
    ...formatTable("llrlll", [["target", "figure", "measured", "goal"], ...figures.map(formatFigure)]),
  ];
}
