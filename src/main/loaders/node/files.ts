// Files on disk. A model may refer to plain files in its own folder and below, and to nothing else.
import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { RastileError } from "../../../core/errors.ts";
import { displayName, foldName, isUrl } from "../../../core/formats/references.ts";
import type { ByteStream, FileLocation } from "../io/platform.ts";
import { readFailure } from "../io/streams.ts";

const CHUNK_BYTES = 4 << 20;

export function fileLocation(address: string | URL): FileLocation {
  const given = typeof address === "string" ? address : pathOf(address);
  const path = resolve(given);
  return {
    // An address of a scheme that is not supported, such as s3://, ends up here.
    name: isUrl(given) ? displayName(given) : given,
    fileName: basename(path),
    open: (signal) => openFile(path, signal),
    openReference: async (reference, signal) => openFile(await findInside(dirname(path), reference), signal),
  };
}

function pathOf(url: string | URL): string {
  try {
    return fileURLToPath(url);
  } catch (error) {
    throw readFailure(displayName(String(url)), error);
  }
}

/** The system's message has the absolute path, which a server that shows warnings to its users should not reveal. */
function explain(error: NodeJS.ErrnoException): never {
  const isMissing = error.code === "ENOENT" || error.code === "ENOTDIR";
  throw new Error(isMissing ? "there is no such file" : error.message.split(",")[0]);
}

async function openFile(path: string, signal: AbortSignal): Promise<ByteStream> {
  const stats = await stat(path).catch(explain);
  if (stats.isDirectory()) throw new Error("it is a folder");
  const size = stats.isFile() ? stats.size : undefined;
  const highWaterMark = Math.min(size || 1 << 16, CHUNK_BYTES);
  // The file is opened only if it is read: one that is refused for its size leaves nothing to close.
  async function* chunks(): AsyncIterable<Uint8Array> {
    yield* createReadStream(path, { highWaterMark, signal });
  }
  return { size, chunks: chunks() };
}

function isInside(folder: string, path: string): boolean {
  const relativePath = relative(folder, path);
  return relativePath.split(sep)[0] !== ".." && !isAbsolute(relativePath);
}

async function findInside(folder: string, reference: string): Promise<string> {
  const forbid = (reason: string): never => {
    throw new RastileError("forbidden", `${displayName(reference)} ${reason}; the resolve option can supply it`);
  };
  if (isUrl(reference) && !reference.startsWith("file:")) forbid("is on the network, and the model is not");
  const named = resolve(folder, isUrl(reference) ? pathOf(reference) : reference);
  // Checked before any disk access, so that errors do not reveal which files exist outside.
  if (!isInside(folder, named)) forbid("is outside the model's folder");
  const path = await realpath(named)
    .catch(async () => realpath(await matchCase(folder, relative(folder, named))))
    .catch(explain);
  if (!isInside(await realpath(folder), path)) forbid("is a link that leads outside the model's folder");
  if (!(await stat(path)).isFile()) throw new Error("it is not a plain file");
  return path;
}

/** The path as the disk spells it, for a relative path that may be in another letter case. */
export async function matchCase(folder: string, relativePath: string): Promise<string> {
  let path = folder;
  for (const step of relativePath.split(sep)) {
    const entries = (await readdir(path)).sort();
    path = join(
      path,
      entries.includes(step) ? step : (entries.find((entry) => foldName(entry) === foldName(step)) ?? step),
    );
  }
  return path;
}
