import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { inFreshProcess } from "../fresh-process.js";
import { FORMATS, writeSheet } from "../large-files.js";
import { median } from "../statistics.js";
import { against, formatNumber } from "../table.js";
import { interleave } from "../timing.js";

const LARGE_FILES = new URL("../large-files.js", import.meta.url).href;
/** The smaller file is this share of the larger. */
const SHARE = 1 / 4;

/** Files of 100 MB against three.js's loaders, and against smaller ones. Each load has a process of its own. */
export async function loading({ quick, rounds }) {
  const megabytes = quick ? 10 : 100;
  const folder = mkdtempSync(join(tmpdir(), "rastile-loading-"));
  const figures = [];
  try {
    for (const [name, format] of Object.entries(FORMATS)) {
      const [large, small] = ["large", "small"].map((size) => join(folder, size + format.extension));
      writeSheet(large, format, megabytes * 1e6);
      writeSheet(small, format, megabytes * 1e6 * SHARE);
      const loads = [
        ["rastile", large],
        ["three", large],
        ["rastile", small],
      ];
      const samples = await interleave(loads, rounds, (load) => inFreshProcess(LARGE_FILES, "timeLoad", ...load));
      figures.push(...figuresOf(`${megabytes} MB ${name}`, ...samples.map(medians)));
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  return figures;
}

function medians(samples) {
  return Object.fromEntries(Object.keys(samples[0]).map((key) => [key, median(samples.map((sample) => sample[key]))]));
}

function figuresOf(file, ours, theirs, small) {
  const memory = (other) => `${formatNumber(ours.megabytes)} MB against ${formatNumber(other.megabytes)} MB`;
  return [
    {
      label: `${file}: gain on three.js`,
      value: theirs.ms / ours.ms,
      atLeast: 1,
      detail: `${against(ours.ms, theirs.ms)}; CPU ${against(ours.cpuMs, theirs.cpuMs)}; ${memory(theirs)}`,
    },
    {
      label: `${file}: time for each byte, over a quarter's`,
      value: (ours.ms * SHARE) / small.ms,
      atMost: 1.25,
      detail: against(ours.ms, small.ms),
    },
    {
      label: `${file}: memory for each byte, over a quarter's`,
      value: (ours.megabytes * SHARE) / small.megabytes,
      atMost: 1.25,
      detail: memory(small),
    },
  ].map((figure) => ({ ...figure, unit: "x" }));
}
