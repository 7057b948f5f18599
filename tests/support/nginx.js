// A real nginx on loopback, with nothing of the machine's own configuration.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cachedPlaces, installFromCondaForge, program, unpackFromDebian } from "./programs.js";

export const { ensure: ensureNginx } = program({
  title: "nginx",
  setting: "NGINX_PATH",
  names: ["nginx"],
  places: () => ["/usr/sbin/nginx", ...cachedPlaces("nginx")],
  installers: [() => unpackFromDebian("nginx"), () => installFromCondaForge("nginx")],
});

/** nginx cannot be asked for any free port. */
async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** As root, nginx looks up a user that its build names, and that the machine may lack. */
const USER = process.getuid?.() === 0 ? "user root;" : "";

const configuration = (port, root, rules) => `
${USER}
daemon off;
master_process off;
pid nginx.pid;
events {}
http {
  access_log off;
  log_not_found off;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
  default_type application/octet-stream;
  types { text/html html; text/css css; text/javascript js; image/svg+xml svg; image/png png; application/wasm wasm; }
  server {
    listen 127.0.0.1:${port};
    root ${JSON.stringify(root)};
    location = /favicon.ico { return 204; }
    ${rules}
  }
}`;

/** Serves the folder `root`, with `rules` in its server block. Gives `{ url, close }`. */
export async function startNginx(root, rules = "") {
  const [path, port] = [await ensureNginx(), await freePort()];
  const prefix = await mkdtemp(join(tmpdir(), "rastile-nginx-"));
  await writeFile(join(prefix, "nginx.conf"), configuration(port, root, rules));
  const nginx = spawn(path, ["-p", prefix, "-c", "nginx.conf", "-e", "stderr"], { stdio: ["ignore", 2, 2] });
  const exited = once(nginx, "exit").finally(() => rm(prefix, { recursive: true }));
  // It writes its process id once it listens.
  while (!existsSync(join(prefix, "nginx.pid"))) {
    if (nginx.exitCode !== null) throw new Error(`nginx exited with code ${nginx.exitCode}`);
    await sleep(10);
  }
  return {
    url: `http://127.0.0.1:${port}/`,
    close() {
      nginx.kill();
      return exited;
    },
  };
}
