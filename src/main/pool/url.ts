import { refuse } from "../../core/check.ts";

/** The address of a script, as text. */
export function checkUrl(name: string, url: string | URL): string {
  return url instanceof URL || (typeof url === "string" && url) ? String(url) : refuse(name, "a URL or a string", url);
}
