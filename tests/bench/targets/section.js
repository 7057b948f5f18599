// The figures that the project aims for. They are reported, and a miss is no failure.
import { inFreshProcess } from "../fresh-process.js";
import { formatNumber, formatTable } from "../table.js";

/**
 * Each target is an export of a module here. It runs in a process of its own, takes the settings and `rounds`, and
 * gives a list of `{ label, value, unit, atLeast?, atMost?, detail? }`.
 */
const TARGETS = {
  "two-threads": ["threads.js", "twoThreads"],
  "serial-share": ["threads.js", "serialShare"],
  "giant-mesh": ["threads.js", "giantMesh"],
  "crowded-tile": ["threads.js", "crowdedTile"],
  "main-loop": ["main-loop.js", "mainLoop"],
  snapshot: ["crowds.js", "snapshot"],
  hidden: ["crowds.js", "hidden"],
  "off-screen": ["crowds.js", "offScreen"],
  memory: ["memory.js", "memory"],
  garbage: ["memory.js", "garbage"],
  "start-up": ["cold-start.js", "startUp"],
  "first-frame": ["cold-start.js", "firstFrame"],
  lod: ["lod.js", "lod"],
};
const ROUNDS = { full: 5, quick: 1 };

export function list() {
  return Object.entries(TARGETS).map(([name, [file, exportName]]) => ({ name: `targets/${name}`, file, exportName }));
}

function meetsGoal({ value, atLeast, atMost }) {
  if (atLeast !== undefined) return value >= atLeast;
  return atMost === undefined ? undefined : value <= atMost;
}

export async function run(targets, { settings, progress, attempt }) {
  const options = { ...settings, rounds: settings.quick ? ROUNDS.quick : ROUNDS.full };
  const figures = [];
  for (const { name, file, exportName } of targets) {
    progress.show(name);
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
