import { statSync } from "node:fs";
import { basename, extname, join, parse } from "node:path";
import { displayName } from "../../core/formats/references.ts";
import { FORMAT_NAMES, type FormatName, PICTURE_FORMATS } from "../node/picture-formats.ts";
import type { View } from "../node/views.ts";

export const STANDARD_OUTPUT = "-";
/** As in ffmpeg: `%d`, or `%03d` or `%3d` for three digits. */
const FRAME_NUMBER = /%0?(\d)?d/;

/** Where one model's picture goes. */
export interface Output {
  path: string;
  /** Each frame has a file, and the path has a place for its number. */
  isNumbered: boolean;
  /** False if the command made the name, from the model's or a view's. */
  isNamedByUser: boolean;
  /** What each view adds to the name, unless they are numbered. */
  labels?: string[];
}

export interface OutputOptions {
  format?: FormatName | undefined;
  views?: readonly View[] | undefined;
}

/** `index` counts the files of all views. */
export function picturePath({ path, isNumbered, labels }: Output, index: number): string {
  const { dir, base, name, ext } = parse(path);
  if (labels) return join(dir, `${name}-${labels[index]}${ext}`);
  const number = (_: string, digits = 1): string => String(index).padStart(Number(digits), "0");
  return isNumbered ? join(dir, base.replace(FRAME_NUMBER, number)) : path;
}

/** Such as "front", "320" or "320_15". None starts with a dash, which a model's name might end with. */
function labelsOf(views: readonly View[]): string[] {
  const labels = views.map((view) => {
    if (typeof view === "string") return view;
    const { azimuth = 0, elevation } = view;
    const turn = Number((((azimuth % 360) + 360) % 360).toFixed(3));
    return elevation === undefined ? `${turn}` : `${turn}_${elevation < 0 ? `below${-elevation}` : elevation}`;
  });
  const twice = labels.find((label, index) => labels.indexOf(label) < index);
  if (twice) throw new Error(`--views has the view ${twice} twice`);
  return labels;
}

/** The format that the name of a file asks for. */
export function formatFor(output: string | undefined, fileCount: number): FormatName | undefined {
  if (output === undefined || isFolder(output, fileCount)) return undefined;
  return FORMAT_NAMES.find((name) => PICTURE_FORMATS[name].extensions.includes(extname(output).toLowerCase()));
}

function stemOf(file: string): string {
  if (/^data:/i.test(file)) return "model";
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
export function outputsFor(files: string[], output = ".", { format, views }: OutputOptions = {}): Output[] {
  if (output === "") throw new Error("--output needs a path");
  const [extension] = PICTURE_FORMATS[format ?? "png"].extensions;
  if (isFolder(output, files.length)) {
    return distinctStems(files).map((stem) => ({
      path: join(output, stem + extension),
      isNumbered: false,
      isNamedByUser: false,
      labels: views && labelsOf(views),
    }));
  }
  if (files.length > 1) throw new Error(`${files.length} models cannot all go to ${output}; give --output a folder`);
  const named = formatFor(output, files.length);
  if (extname(output) !== "" && named !== (format ?? named ?? "png")) {
    const endings = format ? extension : ".png, .jpg or .webp";
    throw new Error(`${output} would be a ${(format ?? "png").toUpperCase()} under another name; end it in ${endings}`);
  }
  if (output === STANDARD_OUTPUT && views && views.length > 1) {
    throw new Error("Several views cannot all go to standard output; give --output a name or a folder");
  }
  const isNumbered = FRAME_NUMBER.test(basename(output));
  const labels = views && !isNumbered && output !== STANDARD_OUTPUT ? labelsOf(views) : undefined;
  return [{ path: output, isNumbered, isNamedByUser: !labels, labels }];
}
