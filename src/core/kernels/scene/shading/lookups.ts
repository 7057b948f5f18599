// Samples a texture for a material's own shader, which calls out for each lookup of its two vectors in flight.

import { addressOf, after, at, bytesOf, setVector, vectorAt } from "../../support/arrays";
import { reserve } from "../../support/context";
import { Call } from "../../support/shader-call";
import { first, splatInt } from "../../support/simd";
import { TextureRecord } from "../records/materials";
import { LookupArgument } from "../shader-constants";
import { Channel } from "./fetch";
import { fetchFound, findTexels, measureFootprints } from "./sample";
import { Batch, Rgba, Span } from "./span";

const batch = changetype<Batch>(reserve(bytesOf<Batch>()));
batch.start = changetype<Span>(reserve(2 * bytesOf<Span>()));
batch.end = after(after(batch.start));
const texels = reserve(2 * bytesOf<Rgba>());

// @inline
function takeArguments(span: Span, given: usize): void {
  span.mask = splatInt(-1);
  span.u = vectorAt(given, LookupArgument.U);
  span.v = vectorAt(given, LookupArgument.V);
  span.footprint = vectorAt(given, LookupArgument.Footprint);
}

/** `call` is the shader's own. */
// @optional shaders
export function lookUpForShader(call: usize): void {
  const firsts = load<usize>(call + Call.FirstArguments);
  const seconds = load<usize>(call + Call.SecondArguments);
  const texture = changetype<TextureRecord>(first(vectorAt(firsts, LookupArgument.Texture)));
  takeArguments(batch.start, firsts);
  takeArguments(after(batch.start), seconds);
  measureFootprints(batch);
  findTexels(batch, texture, 1);
  fetchFound(batch, texture, Channel.All, changetype<Rgba>(texels));
  // @unroll
  for (let channel = 0; channel < 4; channel++) {
    setVector(firsts, channel, vectorAt(texels, channel));
    setVector(seconds, channel, vectorAt(addressOf(at<Rgba>(texels, 1)), channel));
  }
}
