// Files that a user has dropped or picked.
import { refuse } from "../../core/check.ts";
import { RastileError } from "../../core/errors.ts";
import { locateInBundle, SYSTEM_FILE } from "./bundles.ts";
import { FORMAT_LIST, hasModelExtension, hasZipExtension } from "./formats.ts";
import type { FileLocation, Platform } from "./io/platform.ts";
import { isKind, locationOf } from "./source.ts";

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
 * The models among dropped or picked files. `loadModel` loads the first. A lone file counts whatever its name, and
 * zips count if there is no other model.
 *
 * @example
 * document.title = modelFiles(files)[0]?.name ?? "No model";
 */
export function modelFiles(files: FileList | readonly File[]): File[] {
  const own = withoutSystemFiles(files);
  const models = own.length === 1 ? own : own.filter(({ name }) => hasModelExtension(name));
  return models.length > 0 ? models : own.filter(({ name }) => hasZipExtension(name));
}

export function droppedLocation(list: FileList | readonly File[], platform: Platform): FileLocation {
  const files = withoutSystemFiles(list);
  const models = modelFiles(files);
  if (models.length === 0) {
    const reason = files.length > 0 ? `None of the ${files.length} files is a model` : "There is no file to load";
    throw new RastileError("unsupported", `${reason} (${FORMAT_LIST})`);
  }
  const bundled = (file: File) => ({ ...locationOf(file, "The model", platform), path: pathOf(file) });
  const absence = "it is not among the files; open it together with the model";
  return locateInBundle(models.map(bundled), files.map(bundled), absence);
}
