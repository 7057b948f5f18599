// A PLY header declares tables, which it calls elements, and their columns, which it calls properties.
import { RastileError } from "../../errors.ts";
import { decodeText, describeContent, type SourceFile } from "../format.ts";
import { SCALARS, type Scalar } from "../scalars.ts";

export interface Property {
  name: string;
  scalar: Scalar;
  /** If it is a list, the type of its length. */
  lengthScalar?: Scalar;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface Header {
  encoding: string;
  elements: Element[];
  /** As MeshLab names them, in comments. */
  textureFiles: string[];
  /** Where the data starts. */
  byteLength: number;
  lineCount: number;
}

const ENCODINGS = ["ascii", "binary_little_endian", "binary_big_endian"];
const { int8, uint8, int16, uint16, int32, uint32, float32, float64 } = SCALARS;
const TYPES = new Map<string, Scalar>(
  Object.entries({
    ...SCALARS,
    char: int8,
    uchar: uint8,
    short: int16,
    ushort: uint16,
    int: int32,
    uint: uint32,
    float: float32,
    double: float64,
  }),
);
const LONGEST_HEADER = 1 << 16;
/** One line ending belongs to the header. What follows is data, even if it looks like another. */
const END = /^[ \t]*end_header[ \t]*(\r\n|\n|\r|$)/im;

export function parseHeader({ name, bytes }: SourceFile): Header {
  // Latin-1 has a character for each byte, so a place in this text is one in the file.
  const end = END.exec(new TextDecoder("latin1").decode(bytes.slice(0, LONGEST_HEADER)));
  const lines = decodeText(bytes.subarray(0, end?.index ?? LONGEST_HEADER)).split(/\r\n|\n|\r/);
  const header: Header = {
    encoding: "",
    elements: [],
    textureFiles: [],
    byteLength: end ? end.index + end[0].length : 0,
    lineCount: lines.length,
  };
  const refuse = (reason: string): never => {
    throw new RastileError("invalid-file", `${name}${reason}`);
  };
  if (!/^\s*ply\b/i.test(lines.join("\n"))) refuse(` is not PLY: ${describeContent(bytes)}`);
  if (!end) refuse(" is cut short: its header has no end_header");
  for (const [index, line] of lines.entries()) {
    readLine(line.replaceAll("\0", " ").trim(), header, (expected) =>
      refuse(`, line ${index + 1}: expected ${expected}, not ${JSON.stringify(line.slice(0, 80))}`),
    );
  }
  return header.encoding ? header : refuse(" has no format line in its header");
}

/** Unknown lines before the elements are writers' signatures. Among the elements, one may be a misspelt property. */
function readLine(line: string, header: Header, expected: (what: string) => never): void {
  const [keyword, ...words] = line.toLowerCase().split(/\s+/);
  const typeOf = (word: string) => TYPES.get(word) ?? expected("a type such as float, int or uchar");
  if (keyword === "format") {
    header.encoding = ENCODINGS.includes(words[0]) ? words[0] : expected(`one of ${ENCODINGS.join(", ")}`);
  } else if (keyword === "element") {
    if (!/^\d{1,20}$/.test(words[1])) expected("an element's name and count");
    header.elements.push({ name: words[0], count: Number(words[1]), properties: [] });
  } else if (keyword === "property") {
    const { properties } = header.elements.at(-1) ?? expected("an element before its properties");
    const isList = words[0] === "list";
    const [type, name = expected("a property's type and name")] = words.slice(isList ? 2 : 0);
    properties.push({ name, scalar: typeOf(type), lengthScalar: isList ? typeOf(words[1]) : undefined });
  } else if (keyword === "comment" && words[0] === "texturefile" && words.length > 1) {
    header.textureFiles.push(line.replace(/^\S+\s+\S+\s+/, ""));
  } else if (header.elements.length > 0 && !["", "comment", "obj_info"].includes(keyword)) {
    expected("an element, a property or a comment");
  }
}
