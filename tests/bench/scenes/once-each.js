/** Remembers what `build` made of each part, so that parts shared in a description are shared in the scene. */
export function onceEach(build) {
  const built = new Map();
  return (part) => built.get(part) ?? built.set(part, build(part)).get(part);
}
