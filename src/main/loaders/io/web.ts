// Files by URL. A model from the web may refer to its own origin, and to nothing else.
import { RastileError } from "../../../core/errors.ts";
import { baseName, displayName, isUrl, percentDecode } from "../../../core/formats/references.ts";
import type { ByteStream, FileLocation } from "./platform.ts";
import { chunksOf } from "./streams.ts";

/** Fetches a file that a model refers to. `isAllowed` says where a redirect may lead. */
export type ReferenceFetcher = (url: URL, init: RequestInit, isAllowed: (url: URL) => boolean) => Promise<Response>;

/** The parser's error is not passed on as a cause, since it holds the whole address. */
export function parseUrl(address: string | URL, base?: string | URL): URL {
  try {
    return new URL(address, base);
  } catch {
    const name = displayName(String(address).replace(/\/\/.*@/s, "//"));
    throw new RastileError("read-failed", `${name} is not a valid URL`);
  }
}

export function outsideOrigin(reason: string): RastileError {
  return new RastileError("forbidden", `${reason} outside the model's origin; the resolve option can supply it`);
}

export function webLocation(
  url: URL,
  fetchReference: ReferenceFetcher = (target, init) => fetch(target, init),
): FileLocation {
  /** What references are relative to: where a redirect led, if one did, and then the model's own URL. */
  let bases = [url];

  async function open(signal: AbortSignal): Promise<ByteStream> {
    const stream = await streamOf(await fetch(...requestFor(url, signal)), url);
    // A link to a "latest" version has its files at the target, and a store that redirects each file has them at the link.
    if (stream.redirectedTo) bases = [new URL(stream.redirectedTo), url];
    return stream;
  }

  async function openReference(path: string, signal: AbortSignal): Promise<ByteStream> {
    const isAllowed = ({ protocol, host }: URL) => bases.some((at) => at.protocol === protocol && at.host === host);
    const targets = new Set(bases.flatMap((base) => spellingsOf(path).map((each) => parseUrl(each, base).href)));
    let failure: Error | undefined;
    for (const target of [...targets].map((href) => new URL(href))) {
      if (!isAllowed(target)) throw failure ?? outsideOrigin(`${displayName(path)} is`);
      if (target.origin === url.origin && !target.username) {
        Object.assign(target, { username: url.username, password: url.password });
      }
      try {
        return await referenceStreamOf(await fetchReference(...requestFor(target, signal), isAllowed), target);
      } catch (error) {
        signal.throwIfAborted();
        failure ??= error as Error;
      }
    }
    throw failure;
  }

  const name = displayName(url.href.replace(/#.*/, ""));
  if (url.protocol === "data:" || url.protocol === "blob:") return { name, open };
  return { name, fileName: percentDecode(baseName(url.pathname)) || undefined, open, openReference };
}

/** The ways to ask a server for a path, best first. */
function spellingsOf(path: string): string[] {
  if (isUrl(path)) return [path];
  // In a file's name, `#`, `?` and `%` are characters like any other.
  const encode = (name: string) => name.split("/").map(encodeURIComponent).join("/");
  // A server cannot be searched for a name in another letter case, but all in lower case is a good guess.
  if (displayName(path) === path) return [encode(path), encode(path.toLowerCase())];
  return [path, encode(path)];
}

/** `fetch` refuses a URL with a user name or a password, and quotes it whole. They go in a header, as curl sends them. */
function requestFor(url: URL, signal: AbortSignal): [URL, RequestInit] {
  if (!url.username && !url.password) return [url, { signal }];
  const credentials = new TextEncoder().encode(percentDecode(`${url.username}:${url.password}`));
  const headers = { authorization: `Basic ${btoa(String.fromCharCode(...credentials))}` };
  return [Object.assign(new URL(url), { username: "", password: "" }), { signal, headers }];
}

/** Servers of single-page apps answer with their page for any file that they lack. */
async function referenceStreamOf(response: Response, asked: URL): Promise<ByteStream> {
  const isPage = response.ok && /^text\/html/.test(response.headers.get("content-type") ?? "");
  if (response.status !== 404 && !isPage) return streamOf(response, asked);
  await response.body?.cancel();
  throw new Error("the server has no such file");
}

async function streamOf({ ok, status, statusText, headers, body, url }: Response, asked: URL): Promise<ByteStream> {
  if (!ok) {
    await body?.cancel();
    throw new Error(`the server answered ${status} ${statusText}`.trim());
  }
  const size = headers.has("content-encoding") ? undefined : Number(headers.get("content-length")) || undefined;
  const answered = url.replace(/\?.*/, "");
  const hasMoved = /^https?:/.test(answered) && answered !== asked.origin + asked.pathname;
  return { size, chunks: body ? chunksOf(body) : [], redirectedTo: hasMoved ? answered : undefined };
}
