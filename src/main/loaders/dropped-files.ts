// Files that a user has dropped or picked. The model among them may refer to the others, and to nothing else.
import { checkInstance } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { baseName, foldName, likelyPaths } from "../../core/formats/references.ts";
import { FORMAT_LIST, hasModelExtension } from "./formats.ts";
import type { Place, Platform } from "./platform.ts";
import { placeOf } from "./source.ts";

export function isFileList(source: unknown): source is FileList | readonly File[] {
  return Array.isArray(source)
    ? typeof source[0] !== "number"
    : Object.prototype.toString.call(source) === "[object FileList]";
}

/** Only the files of a picked folder know their paths. */
function pathOf(file: File): string {
  return file.webkitRelativePath || file.name;
}

/** The model is the first file that has a model's extension, or else the only file. */
export function droppedPlace(files: File[], platform: Platform): Place {
  for (const file of files) checkInstance("Each of a list of files", file, File, "a File");
  const model = files.length === 1 ? files[0] : files.find(({ name }) => hasModelExtension(name));
  if (!model) throw new RastileError("unsupported", `None of the ${files.length} files is a model (${FORMAT_LIST})`);
  const byPath = new Map(files.map((file) => [foldName(pathOf(file)), file]));
  const byName = new Map(files.map((file) => [foldName(baseName(file.name)), file]));
  return {
    ...placeOf(model, "The model", platform),
    async openNeighbour(path, signal) {
      const file = byPath.get(foldName(likelyPaths(path, pathOf(model))[0])) ?? byName.get(foldName(baseName(path)));
      if (!file) throw new Error("it is not among the files");
      return placeOf(file, path, platform).open(signal);
    },
  };
}
