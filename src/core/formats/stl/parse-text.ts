import { linearFromSrgb } from "../../math/srgb.ts";
import { type LoadContext, readInSlices, type SourceFile } from "../format.ts";
import type { Budget } from "../limits.ts";
import { NumberList } from "../number-list.ts";
import { TextScanner } from "../text-scanner.ts";
import { type Solid, TRIANGLE_LENGTH } from "./solid.ts";

/** The words of a facet, in their usual order. */
const FACET = ["facet", "normal", "outer", "loop", "vertex", "vertex", "vertex", "endloop", "endfacet"];

export async function parseTextStl(file: SourceFile, context: LoadContext): Promise<Solid[]> {
  const parser = new StlParser(new TextScanner(file), context.budget);
  await readInSlices(context, (end) => parser.readUpTo(end));
  if (parser.lacksEnd) context.warn(`${file.name} ends without endsolid, so it may be cut short`);
  return parser.solids;
}

/** It goes word by word, since writers break lines where they like. */
class StlParser {
  readonly solids: Solid[] = [];
  lacksEnd = false;
  readonly #text: TextScanner;
  readonly #budget: Budget;
  #positions = new NumberList<Float64Array>(Float64Array);
  /** Each `color` statement of the open solid, and how many numbers of positions came before it. */
  #colors: { start: number; rgb: number[] }[] = [];
  #name = "";
  #facetLine = 0;
  /** A place in `FACET`. */
  #expected = 0;
  /** Of the open facet; -1 between facets. */
  #cornerCount = -1;

  constructor(text: TextScanner, budget: Budget) {
    this.#text = text;
    this.#budget = budget;
  }

  /** Reads the words that start before `end`, and says whether more may follow. */
  readUpTo(end: number): boolean {
    const text = this.#text;
    while (text.offset < end) {
      if (!text.nextStatement()) {
        if (this.#cornerCount >= 0) text.failShort("endfacet");
        this.lacksEnd = this.#positions.length > 0;
        this.#closeSolid();
        return false;
      }
      this.#readStatement(this.#keyword());
    }
    return true;
  }

  /** Nearly every word is the one that is expected, and needs no string of its own. */
  #keyword(): string {
    for (let tries = 0; tries < FACET.length; tries++) {
      const keyword = FACET[this.#expected];
      this.#expected = this.#expected + 1 < FACET.length ? this.#expected + 1 : 0;
      if (this.#text.takeWord(keyword)) return keyword;
    }
    const word = this.#text.word().toLowerCase();
    return word === "end" ? word + this.#text.word().toLowerCase() : word;
  }

  #readStatement(keyword: string): void {
    const text = this.#text;
    switch (keyword) {
      case "vertex":
        this.#readVertex();
        break;
      case "facet":
      case "loop":
        this.#openFacet();
        break;
      case "normal":
        for (let axis = 0; axis < 3; axis++) text.skipWord();
        break;
      case "outer":
      case "endloop":
        break;
      case "endfacet":
        this.#closeFacet();
        break;
      case "solid":
        this.#closeSolid();
        this.#name = this.#readName();
        break;
      case "endsolid":
        this.#closeSolid();
        text.skipStatement();
        break;
      case "color":
        this.#readColor();
        break;
      default:
        if (text.isAtEnd) text.failShort("endsolid");
        text.failAtWord("a word of STL, such as facet or vertex");
    }
  }

  /** The rest of the line, unless the facets go on in that line. */
  #readName(): string {
    const text = this.#text;
    const { offset, line } = text;
    for (; text.hasWord(); text.skipWord()) {
      const word = { offset: text.offset, line: text.line };
      if (!(text.takeWord("facet") && text.hasWord() && text.takeWord("normal"))) continue;
      Object.assign(text, word);
      return "";
    }
    return Object.assign(text, { offset, line }).name().text;
  }

  /** A facet of more than three corners is a fan. */
  #readVertex(): void {
    const text = this.#text;
    const positions = this.#positions;
    if (this.#cornerCount < 0) text.fail("a vertex is outside any facet");
    if (++this.#cornerCount > 3) {
      const last = positions.length - TRIANGLE_LENGTH;
      for (const start of [last, last + 6])
        positions.push3(positions.data[start], positions.data[start + 1], positions.data[start + 2]);
    }
    if (this.#cornerCount >= 3) this.#budget.triangles.spend(1, text.fileName);
    this.#budget.vertices.spend(1, text.fileName);
    positions.push3(text.numberOrNaN(), text.numberOrNaN(), text.numberOrNaN());
  }

  /** Not in the standard: sRGB from 0 to 1, for the vertices that follow. */
  #readColor(): void {
    const words = this.#text.rest().split(/\s+/, 3).map(Number);
    if (words.length < 3 || !words.every((value) => value >= 0 && value <= 1)) return;
    this.#colors.push({ start: this.#positions.length, rgb: words.map(linearFromSrgb) });
  }

  #takeColors(): Float32Array | undefined {
    const runs = this.#colors.splice(0);
    if (runs.length === 0) return undefined;
    const colors = new Float32Array(this.#positions.length).fill(1);
    for (const [index, { start, rgb }] of runs.entries()) {
      for (let at = start, end = runs[index + 1]?.start ?? colors.length; at < end; at++) colors[at] = rgb[at % 3];
    }
    return colors;
  }

  /** On `facet` or on `loop`, since a solid's name that ends in a backslash swallows the line with `facet`. */
  #openFacet(): void {
    if (this.#cornerCount === 0) return;
    this.#closeFacet();
    this.#cornerCount = 0;
    this.#facetLine = this.#text.line;
  }

  #closeFacet(): void {
    const count = this.#cornerCount;
    if (count >= 0 && count < 3) this.#text.fail(`the facet of line ${this.#facetLine} has ${count} of its 3 vertices`);
    this.#cornerCount = -1;
  }

  #closeSolid(): void {
    this.#closeFacet();
    const colors = this.#takeColors();
    if (this.#positions.length === 0) return;
    this.#budget.objects.spend(1, this.#text.fileName);
    this.solids.push({ name: this.#name, positions: this.#positions.view(), colors });
    this.#positions = new NumberList<Float64Array>(Float64Array);
  }
}
