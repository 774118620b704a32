import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { tempFolder } from "./cli.ts";
import { ROOT } from "./shared.ts";

const PATIENT = { timeout: 300_000 };

/** The official client on a real `carrel mcp`. With `confirm`, it can put questions to its user. */
export async function startEditor({ env, args = [], confirm = undefined }) {
  const cwd = await tempFolder();
  const client = new Client({ name: "editor", version: "1" }, { capabilities: confirm ? { elicitation: {} } : {} });
  if (confirm) client.setRequestHandler("elicitation/create", ({ params }) => confirm(params.message));
  const { CARREL_CACHE_DIR = join(cwd, "cache") } = process.env;
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [join(ROOT, "bin", "carrel.js"), "mcp", ...args],
    env: { CARREL_DATA_DIR: join(cwd, "data"), CARREL_CACHE_DIR, ...env },
    cwd,
  });
  /** Whatever on standard output was not the protocol. */
  const faults = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(transport, PATIENT);
  onTestFinished(() => client.close());
  async function call(name, values = {}) {
    const result = await client.callTool({ name, arguments: values }, PATIENT);
    return { ...result, text: result.content.map(({ text }) => text).join("\n") };
  }
  return { client, faults, call, tools: (await client.listTools()).tools };
}

/** Arguments for any tool, with `text` in every place that takes free text. */
export function argumentsWith({ properties = {} }, text) {
  const free = Object.entries(properties).filter(([, field]) => field.type === "string" && !field.enum);
  return Object.fromEntries(free.map(([name]) => [name, text]));
}
