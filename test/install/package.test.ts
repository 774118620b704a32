import { execFile } from "node:child_process";
import { existsSync, linkSync, lstatSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { cp, mkdir, rm, symlink, writeFile } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { expandPdfPatterns } from "../../bin/patterns.js";
import { tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { startModelHub, tinyModel } from "../support/model-hub.ts";
import { SAMPLE, samplePaper, textPdf } from "../support/pdf-fixtures.ts";
import { withScannedPage } from "../support/scans.ts";
import { ROOT } from "../support/shared.ts";

/** With TEST_FULL_INSTALL set, npm fetches every package afresh, with -g, as it does for a user. That takes minutes. */
const isFull = Boolean(process.env.TEST_FULL_INSTALL);
/** The Node that runs npm: the system's, which may be too old for Carrel itself. */
const SYSTEM_NODE = process.env.npm_node_execpath ?? process.execPath;

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));
const run = (program, args, options) => promisify(execFile)(program, args, options);
const withNode = (node) => [dirname(node), process.env.PATH].join(delimiter);

function npm(node, args, cwd) {
  // npm's own variables would point the inner npm at this checkout.
  const outer = Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_(local_)?prefix|package|command)/.test(name),
  );
  return run("npm", args, { cwd, env: { ...Object.fromEntries(outer), PATH: withNode(node) } });
}

/** A repository of the files as they are now, committed or not. */
async function repositoryIn(folder) {
  const filter = (path) => ![".git", "node_modules", ".env"].some((name) => path === join(ROOT, name));
  await cp(ROOT, folder, { recursive: true, filter });
  const git = ["-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const command of ["init -q", "add -A", "commit -q -m test"])
    await run("git", [...git, ...command.split(" ")], { cwd: folder });
  return folder;
}

function linkPackage(from, to) {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isFile()) linkSync(source, target);
    else if (entry.isDirectory() && entry.name !== "node_modules") linkPackage(source, target);
  }
}

/** Puts the lock file's packages, without the development ones, where npm finds them and so needs no network. */
async function seed(prefix) {
  const canLink = lstatSync(prefix).dev === lstatSync(join(ROOT, "node_modules")).dev;
  for (const [path, { dev, bin = {} }] of Object.entries(readJson(ROOT, "package-lock.json").packages)) {
    if (!path || dev || !existsSync(join(ROOT, path))) continue;
    if (canLink) linkPackage(join(ROOT, path), join(prefix, path));
    else await cp(join(ROOT, path), join(prefix, path), { recursive: true });
    // npm would fetch a package again if a command of it were missing.
    const commands = join(prefix, path.replace(/(.*node_modules).*/, "$1"), ".bin");
    await mkdir(commands, { recursive: true });
    for (const [name, file] of Object.entries(bin)) await symlink(join(prefix, path, file), join(commands, name));
  }
  const { dependencies, optionalDependencies, overrides } = readJson(ROOT, "package.json");
  await writeFile(join(prefix, "package.json"), JSON.stringify({ dependencies, optionalDependencies, overrides }));
  await cp(join(ROOT, "package-lock.json"), join(prefix, "package-lock.json"));
}

test("installed from a tarball and from a git URL, Carrel reads a paper", { timeout: 900_000 }, async () => {
  const folder = await tempFolder();
  const prefix = join(folder, "my tools");
  await mkdir(prefix);
  const [repository] = await Promise.all([repositoryIn(join(folder, "repository")), isFull || seed(prefix)]);
  const packed = await npm(SYSTEM_NODE, ["pack", "--json", "--pack-destination", folder], repository);
  const [{ filename, files }] = Object.values(JSON.parse(packed.stdout));
  expect(files.map(({ path }) => path).filter((path) => /^(test|bench|\.ci)\/|package-lock/.test(path))).toEqual([]);

  async function install(source, node) {
    await rm(join(prefix, isFull ? "lib" : join("node_modules", "carrel")), { recursive: true, force: true });
    const way = isFull ? ["--global"] : ["--offline", "--ignore-scripts", "--no-save"];
    await npm(node, ["install", "--prefix", prefix, ...way, "--no-audit", "--no-fund", source], folder);
    const command = join(prefix, isFull ? "bin" : join("node_modules", ".bin"), "carrel");
    const { HOME, CARREL_MONGOD, CARREL_CACHE_DIR } = process.env;
    const base = { PATH: withNode(node), HOME, CARREL_MONGOD, CARREL_CACHE_DIR, CARREL_DATA_DIR: join(folder, "data") };
    return (args, env) => run(command, args, { cwd: folder, env: { ...base, CARREL_RERANK_MODEL: "none", ...env } });
  }

  // The parser's process and its thread, the OCR data, pdf.js's fonts, and the keeper of a database of its own.
  const pdf = await samplePaper();
  await writeFile(
    join(folder, "mixed.pdf"),
    await withScannedPage(pdf, await textPdf([[...SAMPLE.limitations, ...SAMPLE.conclusion]])),
  );
  const keeperPid = join(folder, "data", "mongodb", "keeper.pid");
  onTestFinished(async () => {
    if (existsSync(keeperPid)) process.kill(Number(readFileSync(keeperPid, "utf8")), "SIGTERM");
    await expect.poll(() => existsSync(keeperPid)).toBe(false);
  });
  const fromTarball = await install(join(folder, filename), SYSTEM_NODE);
  const wordsOnly = { CARREL_EMBEDDING_MODEL: "none" };
  const note = await fromTarball(["read", "mixed.pdf", "--out", "pictures"], wordsOnly);
  expect(note.stdout).toContain("batch size of 256.” (p. 2)");
  expect(note.stdout).toContain("by OCR");
  expect(note.stderr).not.toMatch(/Warning|Fetching Node/);
  expect(readdirSync(join(folder, "pictures"))).toEqual(["figure-1.png"]);

  // The encoders' process.
  await writeFile(join(folder, "plain.pdf"), pdf);
  const fromGit = await install(`git+${pathToFileURL(repository)}`, process.execPath);
  const env = { MONGODB_URI: await emptyDatabaseUri(), ...wordsOnly };
  expect((await fromGit(["read", "plain.pdf"], env)).stdout).toContain("batch size of 256.” (p. 2)");
  const hub = await startModelHub({ "lab/tiny": tinyModel() });
  const models = { HF_ENDPOINT: hub.url, CARREL_EMBEDDING_MODEL: "lab/tiny", CARREL_ENCODER_RUNTIME: "wasm" };
  const checked = await fromGit(["doctor"], { ...env, ...models, CARREL_CACHE_DIR: join(folder, "cache") });
  expect(checked.stdout).toMatch(/tiny@\w+ embeds/);
});

test("patterns that a Windows shell passes on are expanded, and other words stay", async () => {
  const folder = join(await tempFolder(), "Papers [2024] +(old)");
  await mkdir(folder);
  for (const name of ["b.pdf", "a b.pdf", "c.txt"]) await writeFile(join(folder, name), "");
  const others = ["what is A*?", join(folder, "*"), join(folder, "none*.pdf"), "https://example.org/*.pdf"];
  const found = ["a b.pdf", "b.pdf"].map((name) => join(folder, name));
  expect(expandPdfPatterns([`${folder}\\*.pdf`, ...others])).toEqual([...found, ...others]);
});
