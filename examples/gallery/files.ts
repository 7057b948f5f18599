import { element } from "./dom.ts";

/** The modules of a folder in the order of their file names, each under its name without the number in front. */
export function byFileName<Module>(modules: Record<string, Module>): Map<string, Module> {
  return new Map(
    Object.keys(modules)
      .sort((left, right) => left.localeCompare(right, "en", { numeric: true }))
      .map((path) => [path.replace(/^.*\/(\d+-)?|\.ts$/g, ""), modules[path]]),
  );
}

/** Hands a file to the browser's downloads. */
export function download(name: string, contents: Blob): void {
  const href = URL.createObjectURL(contents);
  element("a", { download: name, href }).click();
  URL.revokeObjectURL(href);
}
