import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { checkInteger } from "../../core/check.ts";
import { checkStudioOptions, type StudioOptions } from "../studio/options.ts";
import { type LoadingFlags, loadingOptions } from "./loading.ts";
import { explained, print } from "./terminal.ts";
import { siteFor } from "./view-site.ts";

export const DEFAULT_PORT = 5180;
const LOOPBACK = "127.0.0.1";

interface ViewFlags extends Omit<StudioOptions, "environment">, LoadingFlags {
  environment?: string;
  port?: number;
}

function listen(server: Server, port: number): Promise<unknown> {
  return once(server.listen(port, LOOPBACK), "listening").catch(explained(`Port ${port} cannot be used`));
}

/** `rastile view` */
export async function view(file: string, flags: ViewFlags): Promise<void> {
  const { port } = flags;
  if (port !== undefined) checkInteger("port", port, 0, 65535);
  const options = checkStudioOptions({ ...flags, environment: undefined });
  const loading = (await loadingOptions(flags))(file);
  // `rastile render` should not wait for Node's HTTP modules.
  const { createViewServer } = await import("./view-server.ts");
  const server = createViewServer(await siteFor(file, options, loading, flags.environment));
  await (port === undefined ? listen(server, DEFAULT_PORT).catch(() => listen(server, 0)) : listen(server, port));
  print(`Viewing ${file} at http://${LOOPBACK}:${(server.address() as AddressInfo).port}/ (Ctrl+C stops)`);
}
