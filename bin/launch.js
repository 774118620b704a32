// Runs on Node 20 before anything is installed, so it imports nothing but Node's own modules.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const REQUIRED_NODE_MAJOR = 24;
export const root = join(dirname(fileURLToPath(import.meta.url)), "..");
export const isCheckout = existsSync(join(root, "package-lock.json"));

const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

function isInstalled() {
  const { dependencies, devDependencies } = readJson(join(root, "package.json"));
  const wanted = { ...dependencies, ...(process.env.NODE_ENV === "production" ? {} : devDependencies) };
  return Object.entries(wanted).every(([name, version]) => {
    const manifest = join(root, "node_modules", name, "package.json");
    return existsSync(manifest) && readJson(manifest).version === version;
  });
}

async function install() {
  process.stderr.write("Installing Carrel's packages. This takes a minute or two, once.\n");
  const args = ["install", "--no-save", "--loglevel=error"];
  const npmScript = process.env.npm_execpath;
  // Standard output is kept for results, so npm writes to standard error.
  // The ONNX runtime's script would download GPU libraries, which Carrel does not use.
  const options = { cwd: root, stdio: ["ignore", 2, 2], env: { ...process.env, ONNXRUNTIME_NODE_INSTALL: "skip" } };
  const npm = npmScript?.endsWith("npm-cli.js")
    ? spawn(process.execPath, [npmScript, ...args], options)
    : spawn("npm", args, { ...options, shell: process.platform === "win32" });
  const startedAt = Date.now();
  const ticker = setInterval(
    () => process.stderr.write(`Still installing (${Math.round((Date.now() - startedAt) / 1000)} s)\n`),
    15_000,
  );
  const status = await new Promise((resolve) => npm.on("exit", resolve).on("error", resolve));
  clearInterval(ticker);
  if (status !== 0) fail("The packages could not be installed. Check your network, then run `npm install`.");
}

function bundledNode() {
  const folder = dirname(createRequire(import.meta.url).resolve("node/package.json"));
  const path = join(folder, "bin", process.platform === "win32" ? "node.exe" : "node");
  if (!existsSync(path) || process.env.CARREL_RELAUNCHED === path) {
    fail(`Carrel needs Node ${REQUIRED_NODE_MAJOR}. Install it, or run \`npm rebuild node\` with scripts allowed.`);
  }
  return path;
}

function relaunch(script, args) {
  const node = bundledNode();
  const child = spawn(node, [script, ...args], { stdio: "inherit", env: { ...process.env, CARREL_RELAUNCHED: node } });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => fail(`Node could not be started from ${node}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

/** Runs a script under a Node that is new enough, after installing whatever a checkout lacks. */
export async function launch(script, args) {
  if (isCheckout && !isInstalled()) await install();
  if (Number.parseInt(process.versions.node, 10) < REQUIRED_NODE_MAJOR)
    return relaunch(process.argv[1], process.argv.slice(2));
  delete process.env.CARREL_RELAUNCHED;
  (await import("node:module")).enableCompileCache();
  process.argv = [process.execPath, script, ...args];
  await import(pathToFileURL(script).href);
}
