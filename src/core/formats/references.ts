// The names by which one file refers to another.

/** A scheme of one letter, as in `C:`, is a Windows drive and no URL. */
export function isUrl(reference: string): boolean {
  return /^[a-z][a-z\d+.-]+:(\/\/|[^ ]*,)/i.test(reference);
}

/** Windows and macOS overlook letter case and how accents are composed, so models made there do too. */
export function foldName(name: string): string {
  return name.normalize().toLowerCase();
}

/** For messages, which end up in logs: without any user name, password or query. */
export function displayName(reference: string): string {
  if (/^data:/i.test(reference)) return "A data URL";
  const name = reference.replace(/^((?:[a-z][a-z\d+.-]+:)?\/\/)[^/]*@/i, "$1");
  // A question mark may also be part of a file's name.
  const hasQuery = isUrl(name) || /\?(.*=|[^.]*$)/s.test(name);
  return hasQuery ? name.replace(/\?.*/s, "") : name;
}

/** `name` with another extension, which starts with a dot. */
export function withExtension(name: string, extension: string): string {
  return name.replace(/\.[^.]*$/, "") + extension;
}

/** Unlike `decodeURIComponent`, it leaves a stray `%` as it is. */
export function percentDecode(text: string): string {
  return text.replace(/(%[\da-f]{2})+/gi, (run) => new URLSearchParams(`text=${run}`).get("text") as string);
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function normalizePath(path: string): string {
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
export function likelyPaths(reference: string, referrers: readonly string[] = []): string[] {
  if (/^data:/i.test(reference)) return [reference];
  // A backslash separates folders, unless it escapes a space.
  const path = reference.replaceAll("\\ ", " ").replaceAll("\\", "/");
  const folders = [...referrers.map((referrer) => referrer.slice(0, referrer.lastIndexOf("/") + 1)), ""];
  const within = (relative: string) =>
    folders.map((folder) => (isUrl(folder) ? folder + relative : normalizePath(folder + relative)));
  const asWritten = isUrl(path) || /^([a-z]:)?\//i.test(path) ? [path] : within(path);
  const steps = path.split("/").filter((step) => !/^\.{0,2}$|:/.test(step));
  return [...new Set([...asWritten, ...within(steps.slice(-2).join("/")), ...within(baseName(path))])];
}
