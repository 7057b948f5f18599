// Finds the model in a zip. Zips inside it are opened only while no model has turned up, and their files join the rest:
// Sketchfab, for one, puts the model in source/NAME.zip and its textures beside that folder.
import { RastileError } from "../../core/errors.ts";
import { isPackage } from "../../core/formats/3mf/package.ts";
import type { SourceFile } from "../../core/formats/format.ts";
import { baseName } from "../../core/formats/references.ts";
import { readDirectory, type ZipEntry } from "../../core/formats/zip/directory.ts";
import { entryName, extract } from "../../core/formats/zip/extract.ts";
import { locateInBundle, SYSTEM_FILE } from "./bundles.ts";
import { FORMAT_LIST, hasModelExtension, hasZipExtension, rankByExtension } from "./formats.ts";
import type { BundledFile, FileLocation, Platform } from "./io/platform.ts";
import type { Load } from "./load.ts";

/** A zip can be made to hold itself. */
const MAX_ARCHIVES = 16;
const MAX_NAMED_FILES = 4;

export interface FoundModel {
  location: FileLocation;
  file: SourceFile;
}

export async function findInArchive(first: FoundModel, load: Load, platform: Platform): Promise<FoundModel> {
  const pause = () => load.pause(platform.nextTask);
  const bundle = [...(first.location.bundle ?? [])];
  const unopened = bundle.filter(({ path }) => hasZipExtension(path) && path !== first.location.path);
  const archived: BundledFile[] = [];
  let { location, file } = first;
  for (let opened = 1; ; opened++) {
    const entries = readDirectory(file, load.budget);
    if (isPackage(entries) && !entries.some(({ path }) => hasModelExtension(path))) return { location, file };
    load.budget.files.check(archived.length + entries.length, first.file.name);
    const folder = location.path ? `${location.path}/` : "";
    const own = entries.filter(({ path }) => !SYSTEM_FILE.test(path));
    const files = own.map((entry) => locateEntry(file, entry, folder, pause)).sort(compareByMerit);
    for (const each of files) for (const list of [bundle, archived]) list.push(each);
    const isLone = archived.length === 1 && !/\.\w+$/.test(archived[0].path);
    const models = files.filter(({ path }) => isLone || hasModelExtension(path));
    if (models.length > 0) {
      location = locateInBundle(models, bundle, `it is not in ${first.file.name}`);
      if (opened === 1) location.warning ??= first.location.warning;
      return { location, file: await load.read(location) };
    }
    unopened.push(...files.filter(({ path }) => hasZipExtension(path)).slice(0, MAX_ARCHIVES));
    const next = unopened.shift();
    if (!next) throw noModelIn(first.file.name, archived);
    if (opened === MAX_ARCHIVES) {
      throw new RastileError("limit-exceeded", `${first.file.name} has no model in its first ${MAX_ARCHIVES} zips`);
    }
    [location, file] = [next, await load.read(next)];
  }
}

function locateEntry(archive: SourceFile, entry: ZipEntry, folder: string, pause: () => Promise<void>): BundledFile {
  // Nothing is unpacked until the size has passed the limits.
  async function* chunks(): AsyncIterable<Uint8Array> {
    yield await extract(archive, entry, pause);
  }
  return {
    name: entryName(archive, entry),
    fileName: baseName(entry.path),
    path: folder + entry.path,
    isArchived: true,
    open: async () => ({ size: entry.size, chunks: chunks() }),
  };
}

/** The order in a zip means nothing. The least nested come first, so a model wins over its own parts. */
function compareByMerit({ path: first }: BundledFile, { path: second }: BundledFile): number {
  const depth = first.split("/").length - second.split("/").length;
  return depth || rankByExtension(first) - rankByExtension(second) || (first < second ? -1 : 1);
}

function noModelIn(name: string, files: readonly BundledFile[]): RastileError {
  const named = files.slice(0, MAX_NAMED_FILES).map(({ fileName }) => fileName);
  const more = files.length > named.length ? ` and ${files.length - named.length} more` : "";
  const content = files.length > 0 ? `it holds ${named.join(", ")}${more}` : "it is empty";
  return new RastileError("unsupported", `${name} has no model that can be loaded (${FORMAT_LIST}): ${content}`);
}
