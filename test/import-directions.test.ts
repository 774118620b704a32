import { spawnSync } from "node:child_process";
import { glob, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, posix } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "./support/cli.ts";
import { ROOT } from "./support/shared.ts";

/** For each folder, what it must not import. A later override in biome.json replaces an earlier one's whole list. */
const FORBIDDEN = {
  "src/chat": ["adapters/slack/a.ts", "jobs/a.ts", "src/cli/a.ts", "@slack/bolt", "discord.js", "grammy/types"],
  "src/cli": ["@slack/bolt", "grammy", "fastify"],
  "src/documents/pdf": ["src/chat/a.ts", "src/models/a.ts", "src/storage/a.ts", "src/services.ts", "mongodb", "openai"],
  "src/documents": ["adapters/http/a.ts", "grammy"],
  "src/storage": ["src/library/a.ts", "src/workflows/read/a.ts", "jobs/a.ts", "grammy"],
  "src/workflows/read": ["adapters/shared/a.ts", "src/wording/slack.ts", "src/settings/discord.ts", "discord.js"],
  "adapters/slack": ["adapters/discord/a.ts", "src/workflows/read/a.ts", "src/library/papers.ts", "grammy"],
  "adapters/discord": ["adapters/telegram/a.ts", "src/sources/a.ts", "@slack/bolt", "src/cli/a.ts"],
  "adapters/telegram": ["adapters/slack/a.ts", "src/documents/a.ts", "discord.js", "jobs/a.ts"],
  "adapters/shared": ["adapters/slack/a.ts", "src/models/a.ts", "@slack/bolt"],
  "adapters/http": ["adapters/mcp/a.ts", "src/workflows/agent/tools.ts", "@modelcontextprotocol/server"],
  "adapters/mcp": ["adapters/http/a.ts", "src/workflows/read/a.ts", "@fastify/multipart"],
  jobs: ["src/digests/a.ts", "adapters/slack/a.ts", "grammy"],
};
const ALLOWED = { "src/cli": ["adapters/slack/a.ts", "jobs/a.ts"], "adapters/slack": ["@slack/bolt", "src/chat/a.ts"] };
const FORMS = [
  (from) => `import { a } from "${from}";`,
  (from) => `import type { a } from "${from}";`,
  (from) => `export { a } from "${from}";`,
  (from) => `await import("${from}");`,
];

test("the linter refuses each import that goes the wrong way, in every form", async () => {
  const cwd = await tempFolder();
  const { vcs, $schema, ...config } = JSON.parse(await readFile(join(ROOT, "biome.json"), "utf8"));
  await writeFile(join(cwd, "biome.json"), JSON.stringify(config));
  const lines = new Map();
  async function write(imports) {
    const written = [];
    for (const [folder, targets] of Object.entries(imports)) {
      await mkdir(join(cwd, folder), { recursive: true });
      const specifiers = targets.map((target) => (target.endsWith(".ts") ? posix.relative(folder, target) : target));
      const path = `${folder}/${lines.size}.ts`;
      lines.set(
        path,
        specifiers.flatMap((specifier) => FORMS.map((form) => form(specifier))),
      );
      await writeFile(join(cwd, path), lines.get(path).join("\n"));
      written.push(...lines.get(path).map((line) => `${folder}: ${line}`));
    }
    return written;
  }
  const [forbidden] = [await write(FORBIDDEN), await write(ALLOWED)];
  const biome = join(ROOT, "node_modules", "@biomejs", "biome", "bin", "biome");
  const flags = ["--only=style/noRestrictedImports", "--reporter=github", "--max-diagnostics=none"];
  const { stdout } = spawnSync(process.execPath, [biome, "lint", ...flags], { cwd, encoding: "utf8" });
  const refused = [...stdout.matchAll(/^::error title=lint.*?file=(.*?),line=(\d+)/gm)].map(([, file, line]) => {
    const path = [...lines.keys()].find((one) => file.replaceAll("\\", "/").endsWith(one));
    return `${dirname(path)}: ${lines.get(path)[line - 1]}`;
  });
  expect([...new Set(refused)].sort()).toEqual(forbidden.sort());
});

test("no source names one of Carrel's types as import(...).Type, a form that the linter does not see", async () => {
  const paths = await Array.fromAsync(glob("{src,adapters,jobs}/**/*.ts", { cwd: ROOT }));
  const sources = await Promise.all(paths.map((path) => readFile(join(ROOT, path), "utf8")));
  expect(paths.length).toBeGreaterThan(0);
  expect(paths.filter((_, at) => /import\("\.[^"]*"\)\.[A-Z]|typeof import\("\./.test(sources[at]))).toEqual([]);
});
