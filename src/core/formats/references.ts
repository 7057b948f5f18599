// The names by which one file refers to another.

/** A scheme of one letter is a drive. */
export function isUrl(reference: string): boolean {
  return /^[a-z][a-z\d+.-]+:(\/\/|[^ ]*,)/i.test(reference);
}

/** Windows and macOS overlook letter case and how accents are composed, so models made there do too. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

function normalize(path: string): string {
  const kept: string[] = [];
  for (const step of path.split("/")) {
    if (step === ".." && kept.length > 0 && kept.at(-1) !== ".." && kept.at(-1) !== "") kept.pop();
    else if (step !== "." && (step !== "" || kept.length === 0)) kept.push(step);
  }
  return kept.join("/");
}

/**
 * Where a file may be, from the model's folder, best first. Exporters write the paths of the artist's own disk, so
 * after the path as written come its last steps: beside the file that names it, and beside the model.
 */
export function likelyPaths(reference: string, referrer = ""): string[] {
  if (/^data:/i.test(reference)) return [reference];
  // A backslash parts folders, unless it escapes a space.
  const path = reference.replaceAll("\\ ", " ").replaceAll("\\", "/");
  const folders = [referrer.slice(0, referrer.lastIndexOf("/") + 1), ""];
  const within = (relative: string) =>
    folders.map((folder) => (isUrl(folder) ? folder + relative : normalize(folder + relative)));
  const asWritten = isUrl(path) || /^([a-z]:)?\//i.test(path) ? [path] : within(path);
  const steps = path.split("/").filter((step) => !/^\.{0,2}$|:/.test(step));
  return [...new Set([...asWritten, ...within(steps.slice(-2).join("/")), ...within(baseName(path))])];
}
