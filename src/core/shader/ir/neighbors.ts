// Derivatives where the lanes are no 2x2 quads. What a derivative is taken of is computed twice more, from the inputs of
// the pixel to the right and of the one above. Those twins follow the pixel's own branches, and only what leads to a
// derivative gets any.
import { Builder } from "./builder.ts";
import { bodiesOf, createValue, type Routine, type Statement, type Value, walk } from "./nodes.ts";

export enum Neighbor {
  Right,
  Above,
}

export class NeighborBuilder extends Builder {
  /** For each input, the offsets at which its record has the neighbours'. */
  readonly #inputs = new Map<Value, readonly number[]>();
  /** For each neighbour, the differences whose first operand is to become its twin. */
  readonly #differences = [new Set<Value>(), new Set<Value>()];

  /** A vector that has a copy for each `Neighbor`. */
  input(pointer: Value, offset: number, neighborOffsets: readonly number[]): Value {
    const value = this.load("v128.load", pointer, offset);
    this.#inputs.set(value, neighborOffsets);
    return value;
  }

  override ddx(value: Value): Value {
    return this.#difference(value, Neighbor.Right);
  }

  override ddy(value: Value): Value {
    return this.#difference(value, Neighbor.Above);
  }

  override finish(): Routine {
    const { body } = this;
    const sources = new Map<Value, Value[]>();
    walk(body, (statement) => {
      for (const [phi, source] of statement.kind === "move" ? statement.pairs : []) {
        sources.set(phi, [...(sources.get(phi) ?? []), source]);
      }
    });
    for (const [neighbor, differences] of this.#differences.entries()) {
      const twins = this.#twinsOf(differences, neighbor, sources);
      const twinOf = (value: Value): Value => twins.get(value) ?? value;
      for (const twin of twins.values()) twin.operands = twin.operands.map(twinOf);
      for (const difference of differences) difference.operands[0] = twinOf(difference.operands[0]);
      insertTwins(body, twins);
    }
    return super.finish();
  }

  #difference(value: Value, neighbor: Neighbor): Value {
    if (value.isInvariant) return this.float(0);
    const difference = this.create("fsub", [value, value]);
    this.body.push(difference);
    this.#differences[neighbor].add(difference);
    return difference;
  }

  /** A derivative counts as the same next door, as it is within a quad. So does an array in private memory. */
  #isShared(value: Value): boolean {
    if (value.isInvariant || this.#differences.some((differences) => differences.has(value))) return true;
    if (value.op === "phi" || value.op === "callOut") return false;
    return value.isOrdered || value.isPointer || value.op === "any" || value.operands.length === 0;
  }

  /** Their operands are still the originals'. */
  #twinsOf(differences: Set<Value>, neighbor: Neighbor, sources: Map<Value, Value[]>): Map<Value, Value> {
    const twins = new Map<Value, Value>();
    const reached = new Set(Array.from(differences, ({ operands }) => operands[0]));
    for (const value of reached) {
      if (this.#isShared(value)) continue;
      const { op, operands } = value;
      const immediate = op === "callOut" ? this.allocateArguments() : this.#inputs.get(value)?.[neighbor];
      twins.set(
        value,
        createValue(this.valueCount++, op, operands, { ...value, immediate: immediate ?? value.immediate }),
      );
      for (const operand of sources.get(value) ?? operands) reached.add(operand);
    }
    return twins;
  }
}

function insertTwins(body: Statement[], twins: ReadonlyMap<Value, Value>): void {
  for (const statement of body.splice(0)) {
    body.push(statement);
    if (statement.kind === "value") {
      if (twins.has(statement)) body.push(twins.get(statement) as Value);
    } else if (statement.kind === "move") {
      for (const [phi, source] of statement.pairs.slice()) {
        if (twins.has(phi)) statement.pairs.push([twins.get(phi) as Value, twins.get(source) ?? source]);
      }
    } else if (statement.kind !== "exit") {
      statement.phis = statement.phis.flatMap((phi) => [phi, twins.get(phi) ?? []].flat());
      for (const inner of bodiesOf(statement)) insertTwins(inner, twins);
    }
  }
}
