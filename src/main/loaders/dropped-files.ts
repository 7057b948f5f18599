// Files that a user has dropped or picked. The model among them may refer to the others, and to nothing else.
import { refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { baseName, foldName, likelyPaths } from "../../core/formats/references.ts";
import { FORMAT_LIST, hasModelExtension } from "./formats.ts";
import type { FileLocation, Platform } from "./io/platform.ts";
import { isKind, locationOf } from "./source.ts";

/** What systems add to folders and archives. For each file, macOS adds a `._` file with the same extension. */
const SYSTEM_FILE = /(^|\/)(\._|__MACOSX\/|\.DS_Store$|Thumbs\.db$|desktop\.ini$)/i;
const MAX_NAMED_MODELS = 8;

export function isFileList(source: unknown): source is FileList | readonly File[] {
  return Array.isArray(source) ? typeof source[0] !== "number" : isKind(source, "FileList");
}

/** Only the files of a folder know their paths. */
function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

function withoutSystemFiles(files: FileList | readonly File[]): File[] {
  for (const file of files) if (!isKind(file, "File")) refuse("Each of a list of files", "a File", file);
  return [...files].filter((file) => !SYSTEM_FILE.test(pathOf(file)));
}

/**
 * The models among dropped or picked files. `loadModel` loads the first. A lone file counts whatever its name.
 *
 * @example
 * document.title = modelFiles(files)[0]?.name ?? "No model";
 */
export function modelFiles(files: FileList | readonly File[]): File[] {
  const own = withoutSystemFiles(files);
  return own.length === 1 ? own : own.filter(({ name }) => hasModelExtension(name));
}

export function droppedLocation(list: FileList | readonly File[], platform: Platform): FileLocation {
  const files = withoutSystemFiles(list);
  const [model, ...others] = modelFiles(files);
  if (!model) {
    const reason = files.length > 0 ? `None of the ${files.length} files is a model` : "There is no file to load";
    throw new RastileError("unsupported", `${reason} (${FORMAT_LIST})`);
  }
  const byName = new Map<string, File[]>();
  for (const file of files) {
    const name = foldName(baseName(file.name));
    if (!byName.get(name)?.push(file)) byName.set(name, [file]);
  }
  return {
    ...locationOf(model, "The model", platform),
    warning: others.length > 0 ? otherModelsWarning(model, others) : undefined,
    async openReference(reference, signal) {
      const [path] = likelyPaths(reference, [pathOf(model)]);
      const file = bestMatch(path, byName.get(foldName(baseName(path))) ?? []);
      return locationOf(file, reference, platform).open(signal);
    },
  };
}

function otherModelsWarning(model: File, others: File[]): string {
  const named = others.slice(0, MAX_NAMED_MODELS).map(pathOf).join(", ");
  const more = others.length > MAX_NAMED_MODELS ? ` and ${others.length - MAX_NAMED_MODELS} more` : "";
  return `There are ${others.length + 1} models among the files. ${pathOf(model)} is loaded, and not ${named}${more}`;
}

function commonLength(first: string[], second: string[]): number {
  const difference = first.findIndex((step, at) => step !== second[at]);
  return difference < 0 ? first.length : difference;
}

/** Of files with the right name: the one at the path, or else the one whose path shares most with it, from its end. */
function bestMatch(path: string, namesakes: File[]): File {
  if (namesakes.length === 0) throw new Error("it is not among the files; open it together with the model");
  const wanted = foldName(path).split("/");
  const scores = namesakes.map((file) => {
    if (pathOf(file) === path) return Infinity;
    const steps = foldName(pathOf(file)).split("/");
    const tieBreak = commonLength(wanted, steps) / (steps.length + 1);
    return commonLength(wanted.toReversed(), steps.toReversed()) + tieBreak;
  });
  const highest = scores.reduce((most, score) => Math.max(most, score));
  const best = namesakes.filter((_, at) => scores[at] === highest);
  if (best.length === 1) return best[0];
  const hint = best[0].webkitRelativePath
    ? `, such as ${pathOf(best[0])} and ${pathOf(best[1])}`
    : "; open their folder";
  throw new Error(`${best.length} of the files have that name${hint}`);
}
