import { RastileError } from "../errors.ts";
import { describeContent, type ModelReader, type SourceFile } from "./format.ts";

interface ModelFormat {
  name: string;
  extension: RegExp;
  /** Matches the start of a file, read as text. */
  signature: RegExp;
  /** A format's code is downloaded when its first file is. */
  importReader(): Promise<ModelReader>;
}

const FORMATS: readonly ModelFormat[] = [
  {
    name: "OBJ",
    extension: /\.obj$/i,
    signature: /^[ \t]*(v[ \t]+[-+.\d]|mtllib[ \t])/m,
    importReader: async () => (await import("./obj/read-obj.ts")).readObj,
  },
];

/** Enough to see past a licence in a comment. */
const SIGNATURE_BYTES = 1 << 16;

/** Chooses by the file's extension or, if that says nothing, by its content. */
export function readerFor({ name, bytes }: SourceFile): Promise<ModelReader> {
  const start = new TextDecoder().decode(bytes.slice(0, SIGNATURE_BYTES));
  const format =
    FORMATS.find(({ extension }) => extension.test(name)) ?? FORMATS.find(({ signature }) => signature.test(start));
  if (format) return format.importReader();
  const known = FORMATS.map((each) => each.name).join(", ");
  throw new RastileError(
    "unsupported",
    `${name} is in no format that loadModel reads (${known}): ${describeContent(bytes)}`,
  );
}
