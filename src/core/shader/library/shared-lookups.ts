// A lookup is hundreds of instructions, and some shaders have thousands of them. Past the first few, all lookups of
// one form in one sampler call one subroutine.
import { Builder } from "../ir/builder.ts";
import type { TextureLookup, Textures } from "../ir/environment.ts";
import type { Operand } from "../ir/instructions.ts";
import type { Value } from "../ir/nodes.ts";
import { LANES } from "./swizzles.ts";

const MOST_INLINED = 96;

/** Applies `change` to each operand of a lookup, always in the same order. */
function mapOperands(lookup: TextureLookup, change: (operand: Operand) => Value): TextureLookup {
  const { coordinates, reference, bias, lod, gradients, offset } = lookup;
  return {
    coordinates: coordinates.map(change),
    reference: reference && change(reference),
    bias: bias && change(bias),
    lod: lod && change(lod),
    gradients: gradients && [gradients[0].map(change), gradients[1].map(change)],
    offset: offset?.map(change),
  };
}

type LookUp = (textures: Textures, lookup: TextureLookup) => Value[];

export class SharedLookups implements Textures {
  readonly #b: Builder;
  readonly #texturesIn: (b: Builder) => Textures;
  readonly #inlined: Textures;
  readonly #subroutines = new Map<string, number>();
  #count = 0;

  /** `texturesIn` gives what builds lookups in a routine. */
  constructor(builder: Builder, texturesIn: (b: Builder) => Textures) {
    this.#b = builder;
    this.#texturesIn = texturesIn;
    this.#inlined = texturesIn(builder);
  }

  sample(sampler: number, lookup: TextureLookup): Value[] {
    return this.#lookUp(`sample ${sampler}`, lookup, (textures, given) => textures.sample(sampler, given));
  }

  fetch(sampler: number, coordinates: Value[], lod: Value): Value[] {
    const fetch: LookUp = (textures, given) => textures.fetch(sampler, given.coordinates, given.lod as Value);
    return this.#lookUp(`fetch ${sampler}`, { coordinates, lod }, fetch);
  }

  size(sampler: number, lod: Value): Value[] {
    return this.#inlined.size(sampler, lod);
  }

  #lookUp(what: string, lookup: TextureLookup, lookUp: LookUp): Value[] {
    if (this.#count++ < MOST_INLINED) return lookUp(this.#inlined, lookup);
    const b = this.#b;
    const operands: Value[] = [];
    const form = mapOperands(lookup, (operand) => {
      operands.push(typeof operand === "number" ? b.float(operand) : operand);
      return b.int(0);
    });
    const name = `${what} ${Object.values(form).map(Boolean)}`;
    const subroutine = this.#subroutines.get(name) ?? this.#build(form, lookUp);
    this.#subroutines.set(name, subroutine);
    return b.call(subroutine, operands, LANES.length);
  }

  #build(form: TextureLookup, lookUp: LookUp): number {
    const b = new Builder();
    let count = 0;
    const lookup = mapOperands(form, () => b.load("v128.load", b.record, 16 * count++));
    const color = lookUp(this.#texturesIn(b), lookup);
    for (const channel of LANES) b.store("v128.store", b.record, 16 * channel, color[channel]);
    return this.#b.addSubroutine(b.finish());
  }
}
