// Files that come together, in a drop or in an archive. The model among them may refer to the others, and to nothing else.
import { baseName, foldName, likelyPaths } from "../../core/formats/references.ts";
import type { BundledFile, FileLocation } from "./io/platform.ts";

/** What systems add to folders and archives. For each file, macOS adds a `._` file with the same extension. */
export const SYSTEM_FILE = /(^|\/)(\._|__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;
const MAX_NAMED_MODELS = 8;

/** The first of `models`. `absence` is the reason given for a file that the bundle lacks. */
export function locateInBundle(
  [model, ...others]: readonly BundledFile[],
  bundle: readonly BundledFile[],
  absence: string,
): FileLocation {
  const byName = new Map<string, BundledFile[]>();
  for (const file of bundle) {
    const name = foldName(baseName(file.path));
    if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  return {
    ...model,
    bundle,
    warning: others.length > 0 ? otherModelsWarning(model, others) : undefined,
    async openReference(reference, signal) {
      const [path] = likelyPaths(reference, [model.path]);
      const namesakes = byName.get(foldName(baseName(path)));
      if (!namesakes) throw new Error(absence);
      const file = bestMatch(path, namesakes);
      return { ...(await file.open(signal)), shownAs: file.isArchived ? file.name : undefined };
    },
  };
}

function otherModelsWarning(model: BundledFile, others: readonly BundledFile[]): string {
  const named = others
    .slice(0, MAX_NAMED_MODELS)
    .map(({ path }) => path)
    .join(", ");
  const more = others.length > MAX_NAMED_MODELS ? ` and ${others.length - MAX_NAMED_MODELS} more` : "";
  return `There are ${others.length + 1} models among the files. ${model.path} is loaded, and not ${named}${more}`;
}

function commonLength(first: string[], second: string[]): number {
  const difference = first.findIndex((step, at) => step !== second[at]);
  return difference < 0 ? first.length : difference;
}

/** Of files with the right name: the one at the path, or else the one whose path shares most with it, from its end. */
function bestMatch(path: string, namesakes: BundledFile[]): BundledFile {
  const wanted = foldName(path).split("/");
  const scores = namesakes.map((file) => {
    if (file.path === path) return Infinity;
    const steps = foldName(file.path).split("/");
    const tieBreak = commonLength(wanted, steps) / (steps.length + 1);
    return commonLength(wanted.toReversed(), steps.toReversed()) + tieBreak;
  });
  const highest = scores.reduce((most, score) => Math.max(most, score));
  const best = namesakes.filter((_, at) => scores[at] === highest);
  if (best.length === 1) return best[0];
  const hint = best.some((file) => file.path.includes("/"))
    ? `, such as ${best[0].path} and ${best[1].path}`
    : "; open their folder";
  throw new Error(`${best.length} of the files have that name${hint}`);
}
