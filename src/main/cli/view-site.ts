// All that `rastile view` serves: a page, the viewer's scripts, and the files that the model reads as it loads.
import { readdir } from "node:fs/promises";
import { basename, posix, sep } from "node:path";
import { RastileError } from "../../core/errors.ts";
import { loadModel, loadTexture } from "../loaders/index.node.ts";
import type { LoadModelOptions } from "../loaders/index.ts";
import type { FileLocation } from "../loaders/io/platform.ts";
import { fileLocation } from "../loaders/node/files.ts";
import type { StudioOptions } from "../studio/options.ts";
import { toAttributes } from "../viewer/attributes.ts";
import { printWarning } from "./terminal.ts";

interface Resource extends Pick<FileLocation, "open"> {
  type: string;
}

/** Finds a resource by the path of its URL, decoded. */
export type Site = (path: string) => Promise<Resource | undefined>;

const SCRIPTS = new URL(".", import.meta.resolve("rastile/browser/viewer.js"));
const SCRIPTS_PATH = "/rastile/";
const MODEL_PATH = "/model/";
const ENVIRONMENT_PATH = "/environment";
const BYTES = "application/octet-stream";

const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);

function page(name: string, options: StudioOptions, hasEnvironment: boolean): Resource {
  const src = MODEL_PATH + encodeURIComponent(name);
  const attributes = Object.entries({ src, alt: name, ...toAttributes(options) });
  if (hasEnvironment) attributes.push(["environment", ENVIRONMENT_PATH]);
  const html = Buffer.from(`<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(name)} · rastile</title>
<link rel="icon" href="data:,">
<style>rastile-viewer { position: fixed; inset: 0; width: 100%; height: 100% }</style>
<script type="module" src="${SCRIPTS_PATH}viewer.js"></script>
<rastile-viewer controls droppable ${options.time === undefined ? "autoplay" : ""}
  ${attributes.map(([key, value]) => `${key}="${escapeHtml(value)}"`).join(" ")}></rastile-viewer>
`);
  return { type: "text/html; charset=utf-8", open: async () => ({ size: html.length, chunks: [html] }) };
}

async function scripts(): Promise<[string, Resource][]> {
  const paths = (await readdir(SCRIPTS, { recursive: true })).map((path) => path.replaceAll(sep, "/"));
  return paths
    .filter((path) => path.endsWith(".js"))
    .map((path) => [SCRIPTS_PATH + path, { type: "text/javascript", open: fileLocation(new URL(path, SCRIPTS)).open }]);
}

/** Loads the model once, which tells what it needs, and reports a bad file before any browser is opened. */
async function modelFiles(file: string, loading: LoadModelOptions): Promise<[string, Resource][]> {
  const place = fileLocation(file) as Required<FileLocation>;
  const references = new Set<string>();
  const model = await loadModel(file, { ...loading, onProgress: (progress) => references.add(progress.file) });
  for (const warning of model.warnings) printWarning(file, warning);
  model.dispose();
  references.delete(file);
  const neighbours = [...references].map((reference): [string, Resource] => {
    const open: FileLocation["open"] = async (signal) => {
      const allowed = (await loading.resolve?.(reference)) as string | undefined;
      return allowed ? fileLocation(allowed).open(signal) : place.openReference(reference, signal);
    };
    return [posix.resolve(MODEL_PATH, reference), { type: BYTES, open }];
  });
  return [...neighbours, [MODEL_PATH + basename(file), { type: BYTES, open: place.open }]];
}

export async function siteFor(
  file: string,
  options: StudioOptions,
  loading: LoadModelOptions,
  environment?: string,
): Promise<Site> {
  if ([file, environment ?? ""].some((path) => /^(https?|file|data|blob):/i.test(path)))
    throw new RastileError("invalid-argument", "rastile view takes a path, and not a URL");
  const fixed = new Map([...(await scripts()), ["/", page(basename(file), options, environment !== undefined)]]);
  if (environment !== undefined) {
    (await loadTexture(environment, { limits: loading.limits })).dispose();
    fixed.set(ENVIRONMENT_PATH, { type: BYTES, open: fileLocation(environment).open });
  }
  let files = Promise.resolve(new Map(await modelFiles(file, loading)));
  let scannedVersion = 0;
  /** Counts reloads of the page, before each of which the model may have been edited. */
  let version = -1;
  return async (path) => {
    if (path === "/") version++;
    if (fixed.has(path)) return fixed.get(path);
    const known = await files;
    // A file that is not known may be one that the model has only just begun to use.
    if (!known.has(path) && scannedVersion < version) {
      scannedVersion = version;
      files = modelFiles(file, loading).then(
        (found) => new Map(found),
        () => known,
      );
    }
    return (await files).get(path);
  };
}
