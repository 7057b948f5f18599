// From a drop on a page to files that know their paths.

interface FoundFile {
  file: File;
  path: string;
}

async function filesUnder(entry: FileSystemEntry): Promise<FoundFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
    return [{ file, path: entry.fullPath.slice(1) }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const entries: FileSystemEntry[] = [];
  // A folder is read in batches, until one is empty.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (batch.length === 0) break;
    entries.push(...batch);
  }
  // One that cannot be read, such as a broken link, counts as missing if the model needs it.
  return (await Promise.all(entries.map((each) => filesUnder(each).catch(() => [])))).flat();
}

/** Folders list their files in no fixed order. The least nested come first, so a model wins over its own parts. */
function compareByPath(first: FoundFile, second: FoundFile): number {
  return first.path.split("/").length - second.path.split("/").length || (first.path < second.path ? -1 : 1);
}

/**
 * The files of a drop, with those inside any folders, each with its `webkitRelativePath`. Call it while the event is
 * being handled: after an `await`, the browser has emptied the `DataTransfer`.
 *
 * @example
 * canvas.ondrop = async (event) => {
 *   event.preventDefault();
 *   scene.add(await loadModel(await droppedFiles(event.dataTransfer)));
 * };
 */
export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some(({ isDirectory }) => isDirectory)) return [...files];
  const found = (await Promise.all(entries.map(filesUnder))).flat().sort(compareByPath);
  return found.map(({ file, path }) => Object.defineProperty(file, "webkitRelativePath", { value: path }));
}
