import { Console } from "node:console";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { createEditorAdapter } from "../../adapters/mcp/adapter.ts";
import { createMcpServer } from "../../adapters/mcp/server.ts";
import { createLog } from "../log.ts";
import type { Settings } from "../settings/settings.ts";
import { randomId } from "../storage/keys.ts";
import { wire } from "./wiring.ts";

/** Serves one editor until it closes standard input, or sends a signal. */
export async function serveEditor(settings: Settings, { user, send = false }: { user: string; send?: boolean }) {
  // Standard output carries the protocol alone, whatever a library prints.
  globalThis.console = new Console(process.stderr);
  const log = createLog(settings, "file");
  const adapter = createEditorAdapter();
  const lane = { name: `mcp ${randomId()}`, passing: true };
  const { services, stop } = await wire({ settings, log, lane, adapters: () => [adapter] });
  const ended = new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve);
    process.on("SIGINT", resolve).on("SIGTERM", resolve);
  });
  const connection = serveStdio(() => createMcpServer({ services, adapter, user, send }), {
    onerror: (error) => log.warn({ err: error }, "the editor's message could not be handled"),
  });
  await ended;
  await connection.close();
  await stop();
}
