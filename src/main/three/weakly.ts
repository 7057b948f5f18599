/**
 * A listener that does not keep `listener` alive. An app's geometries and textures outlive its renderers, and would
 * otherwise hold each one's copies of themselves until they are disposed of.
 */
export function weakly<Event>(listener: (event: Event) => void): (event: Event) => void {
  const reference = new WeakRef(listener);
  return (event) => reference.deref()?.(event);
}
