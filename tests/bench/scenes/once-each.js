/** Remembers what `build` made of each part, so that parts shared in a description are shared in the scene. */
export function onceEach(build) {
  const built = new Map();
  return (part) => built.get(part) ?? built.set(part, build(part)).get(part);
}

/** A material's options, with what `toTexture` makes of each of its maps. */
export function withTextures(material, toTexture) {
  return Object.fromEntries(
    Object.entries(material).map(([name, value]) => [name, value?.data ? toTexture(value) : value]),
  );
}
