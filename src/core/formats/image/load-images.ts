import { RastileError } from "../../errors.ts";
import { type Image, type LoadContext, type SourceFile, unavailable } from "../format.ts";

/** As many requests as a browser sends to one server at a time. */
const IMAGES_AT_ONCE = 6;

/** Decodes a model's images. One that cannot be read or decoded is left out of the result, with a warning. */
export async function loadImages<Key>(
  keys: Iterable<Key>,
  open: (key: Key) => Promise<SourceFile>,
  context: LoadContext,
): Promise<Map<Key, Image>> {
  const images = new Map<Key, Image>();
  const wanted = [...keys];
  const load = async (key: Key) => context.decodeImage(await open(key));
  for (let first = 0; first < wanted.length; first += IMAGES_AT_ONCE) {
    const batch = wanted.slice(first, first + IMAGES_AT_ONCE);
    const results = await Promise.all(batch.map((key) => load(key).catch(unavailable)));
    for (const [index, result] of results.entries()) {
      if (result instanceof RastileError) context.warn(`A texture is left out. ${result.message}`);
      else images.set(batch[index], result);
    }
  }
  return images;
}
