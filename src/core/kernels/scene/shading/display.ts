// From a batch's light to its bytes.
import { display } from "../context";
import { encode } from "./encode";
import { addFog, encodeInFog } from "./fog";
import { Feature } from "./shader-key";
import { Batch } from "./span";
import { mapTones } from "./tone";

/** Sets each span's `encoded`. Its colours are not kept. */
export function displayLight(batch: Batch): void {
  const key = batch.shaderKey;
  if (display.followsThree && (key & (Feature.Fogged | Feature.ToneMapped | Feature.Solid)) === Feature.Fogged) {
    encodeInFog(batch);
    return;
  }
  if (key & Feature.ToneMapped) mapTones(batch);
  if (!(key & Feature.Solid)) encode(batch);
  if (key & Feature.Fogged) addFog(batch);
}
