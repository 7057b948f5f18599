import { statSync } from "node:fs";
import { basename, extname, join, parse } from "node:path";
import { displayName } from "../../core/formats/references.ts";

export const STANDARD_OUTPUT = "-";
/** As in ffmpeg: `%d`, or `%03d` or `%3d` for three digits. */
const FRAME_NUMBER = /%0?(\d)?d/;

/** Where one model's picture goes. */
export interface Output {
  path: string;
  /** Each frame has a file, and the path has a place for its number. */
  isNumbered: boolean;
  /** False if the command made the name from the model's. */
  isNamedByUser: boolean;
}

export function framePath({ path }: Output, index: number): string {
  const { dir, base } = parse(path);
  return join(
    dir,
    base.replace(FRAME_NUMBER, (_, digits = 1) => String(index).padStart(Number(digits), "0")),
  );
}

function stemOf(file: string): string {
  return parse(/^https?:/i.test(file) ? displayName(file.replace(/#.*/, "")) : file).name || "model";
}

/** Models of one name, such as a/part.stl and b/part.obj, get part.png and part-2.png. */
function distinctStems(files: string[]): string[] {
  // Some disks overlook letter case.
  const natural = new Set(files.map((file) => stemOf(file).toLowerCase()));
  const taken = new Set<string>();
  return files.map(stemOf).map((stem) => {
    let name = stem;
    for (let copy = 2; taken.has(name.toLowerCase()) || (name !== stem && natural.has(name.toLowerCase())); copy++) {
      name = `${stem}-${copy}`;
    }
    taken.add(name.toLowerCase());
    return name;
  });
}

function isFolder(path: string, fileCount: number): boolean {
  if (path === STANDARD_OUTPUT) return false;
  try {
    return /[\\/]$/.test(path) || statSync(path).isDirectory();
  } catch {
    return fileCount > 1 && extname(path) === "";
  }
}

/** What `--output` means for each of the files. */
export function outputsFor(files: string[], output = "."): Output[] {
  if (output === "") throw new Error("--output needs a path");
  if (isFolder(output, files.length)) {
    return distinctStems(files).map((stem) => ({
      path: join(output, `${stem}.png`),
      isNumbered: false,
      isNamedByUser: false,
    }));
  }
  if (files.length > 1) throw new Error(`${files.length} models cannot all go to ${output}; give --output a folder`);
  if (!/^(\.a?png)?$/i.test(extname(output))) {
    throw new Error(`${output} would be a PNG under another name; end it in .png`);
  }
  return [{ path: output, isNumbered: FRAME_NUMBER.test(basename(output)), isNamedByUser: true }];
}
