// Runs on Node 20 before anything is installed, so it imports nothing but Node's own modules.
import { spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

/** Major and minor version. */
const REQUIRED_NODE = [24, 12];
/** Where a build's package is not named after Node's own words for the system. */
const BUILD_NAMES = { "darwin-arm64": "bin-darwin-arm64", "win32-x64": "win-x64", "win32-arm64": "win-arm64" };
const onWindows = process.platform === "win32";
export const root = join(dirname(fileURLToPath(import.meta.url)), "..");
const isCheckout = existsSync(join(root, "package-lock.json"));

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

/** Carrel's own reader of .env needs Node 24, and npm may need the proxy to fetch that. */
function proxyInEnvFile() {
  try {
    const bytes = readFileSync(".env");
    const text = bytes.toString(bytes[0] === 0xff ? "utf16le" : "utf8");
    const found = text.matchAll(
      /^\s*(?:export |set )?((?:https?|no)_proxy)[ \t]*=[ \t]*["']?([^"'\r\n]*?)["']?(?:[ \t]+#.*)?[ \t]*$/gim,
    );
    return Object.fromEntries([...found].map(([, name, value]) => [name, process.env[name] || value]));
  } catch {
    return {};
  }
}

/** Carrel takes a proxy's bare host and port, but npm needs the scheme. */
function withProxySchemes(env) {
  const isBare = (name, value) => /^https?_proxy$/i.test(name) && value && !value.includes("://");
  return Object.fromEntries(
    Object.entries(env).map(([name, value]) => [name, isBare(name, value) ? `http://${value}` : value]),
  );
}

/** Resolves to whether npm succeeded. No word of `command` may need quoting. */
async function npm(command, cwd) {
  const script = process.env.npm_execpath;
  // The ONNX runtime's script would download GPU libraries, which Carrel does not use.
  const env = withProxySchemes({ ...process.env, ...proxyInEnvFile(), ONNXRUNTIME_NODE_INSTALL: "skip" });
  // Standard output is kept for results, so npm writes to standard error.
  const options = { cwd, env, stdio: ["ignore", 2, 2] };
  let child;
  if (script?.endsWith("npm-cli.js")) child = spawn(process.execPath, [script, ...command.split(" ")], options);
  else if (onWindows) child = spawn(`npm ${command}`, { ...options, shell: true });
  else child = spawn("npm", command.split(" "), options);
  const startedAt = Date.now();
  const ticker = setInterval(
    () => process.stderr.write(`Still installing (${Math.round((Date.now() - startedAt) / 1000)} s)\n`),
    15_000,
  );
  const status = await new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
  clearInterval(ticker);
  return status === 0;
}

async function install() {
  process.stderr.write("Installing Carrel's packages. This takes a minute or two, once.\n");
  if (!(await npm("install --no-save --loglevel=error", root)))
    fail("The packages could not be installed. Check your network, then run `npm install`.");
}

/** The `node` package gets its program through an install script, which npm may have been told to skip. */
async function bundledNode() {
  const manifest = createRequire(import.meta.url).resolve("node/package.json");
  const folder = dirname(manifest);
  const program = onWindows ? "node.exe" : "node";
  const build = `node-${BUILD_NAMES[`${process.platform}-${process.arch}`] ?? `${process.platform}-${process.arch}`}`;
  const find = () =>
    [folder, join(folder, "node_modules", build)].map((at) => join(at, "bin", program)).find(existsSync);
  if (!find()) {
    process.stderr.write(`Fetching Node ${REQUIRED_NODE[0]} for Carrel. This takes a moment, once.\n`);
    const flags =
      "--global=false --workspaces=false --no-save --ignore-scripts --no-bin-links --no-audit --no-fund --loglevel=error";
    await npm(`install ${build}@${readJson(manifest).version} ${flags}`, folder);
  }
  return find();
}

async function relaunch(script, args) {
  const node = await bundledNode();
  if (!node || process.env.CARREL_RELAUNCHED === node)
    fail(`Carrel needs Node ${REQUIRED_NODE.join(".")} or later, and could not fetch it. Install it, then try again.`);
  const child = spawn(node, [script, ...args], { stdio: "inherit", env: { ...process.env, CARREL_RELAUNCHED: node } });
  // On Windows the console tells the child itself, and any signal sent from here would end it at once.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => onWindows || child.kill(signal));
  child.on("error", (error) => fail(`Node could not be started from ${node}: ${error.message}`));
  child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
}

function isNewEnough() {
  const [major, minor] = process.versions.node.split(".").map(Number);
  return (major - REQUIRED_NODE[0] || minor - REQUIRED_NODE[1]) >= 0;
}

/** Runs a script under a Node that is new enough, after installing whatever a checkout lacks. */
export async function launch(script, args) {
  if (isCheckout && !isInstalled()) await install();
  if (!isNewEnough()) return relaunch(process.argv[1], process.argv.slice(2));
  delete process.env.CARREL_RELAUNCHED;
  (await import("node:module")).enableCompileCache();
  if (import.meta.url.includes("/node_modules/")) await import("./strip-types.js");
  const words = onWindows ? (await import("./patterns.js")).expandPdfPatterns(args) : args;
  process.argv = [process.execPath, script, ...words];
  await import(pathToFileURL(script).href);
}
