import { spawn } from "node:child_process";
import { once } from "node:events";
import { createWriteStream } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../test/support/shared.ts";

const running = new Set();
process.on("exit", () => running.forEach((child) => void child.kill("SIGKILL")));
// A signal would end this process without that.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

/** One `carrel serve`, with none of the developer's own settings, started again whenever it ends. */
export function superviseServer({ name, role, env, folder }) {
  const log = createWriteStream(join(folder, `${name}.log`));
  const { PATH, HOME, SystemRoot } = process.env;
  const server = { name, child: undefined, isUp: false, unaskedExits: 0, uncleanDrains: 0 };
  let signalSent;
  let isStopped = false;
  let up = Promise.withResolvers();

  function start() {
    const child = spawn(process.execPath, [join(ROOT, "bin", "carrel.js"), "serve", "--role", role], {
      cwd: folder,
      env: { PATH, HOME, SystemRoot, CARREL_DATA_DIR: folder, ...env },
      stdio: ["ignore", "ignore", "pipe"],
    });
    server.child = child;
    running.add(child);
    child.stderr.pipe(log, { end: false });
    child.stderr.on("data", function watch(chunk) {
      if (!chunk.includes('"msg":"serving"')) return;
      child.stderr.off("data", watch);
      server.isUp = true;
      up.resolve();
    });
    child.on("exit", (status) => {
      running.delete(child);
      if (!signalSent) server.unaskedExits++;
      if (signalSent === "SIGTERM" && status !== 0) server.uncleanDrains++;
      if (server.unaskedExits > 3) up.reject(new Error(`${name} keeps ending. See ${log.path}.`));
      else if (!isStopped) {
        if (server.isUp) up = Promise.withResolvers();
        start();
      }
      server.isUp = false;
      signalSent = undefined;
    });
  }

  async function signal(kind) {
    const { child } = server;
    if (!running.has(child)) return;
    signalSent = kind;
    child.kill(kind);
    await once(child, "exit");
  }

  start();
  return Object.assign(server, {
    ready: () => up.promise,
    signal,
    stop() {
      isStopped = true;
      return signal(server.isUp ? "SIGTERM" : "SIGKILL");
    },
  });
}
