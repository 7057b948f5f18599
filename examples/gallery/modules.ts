/** The modules of a folder in the order of their file names, each under its name without the number in front. */
export function byFileName<Module>(modules: Record<string, Module>): Map<string, Module> {
  return new Map(
    Object.keys(modules)
      .sort((left, right) => left.localeCompare(right, "en", { numeric: true }))
      .map((path) => [path.replace(/^.*\/(\d+-)?|\.\w+$/g, ""), modules[path]]),
  );
}
