import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandsPage } from "../../src/cli/manual/commands-page.ts";
import { settingsPage } from "../../src/cli/manual/settings-page.ts";
import { ROOT } from "../support/shared.ts";

const read = async (...path) => (await readFile(join(ROOT, ...path), "utf8")).replaceAll("\r\n", "\n");

test("the pages made from the code are up to date, and the example names only real settings", async () => {
  const stale = "The page is stale: run `npm run docs`";
  expect(await read("docs", "commands.md"), stale).toBe(await commandsPage());
  expect(await read("docs", "settings.md"), stale).toBe(settingsPage());
  const examples = (await read("config", "carrel.env.example")).match(/(?<=^# )\w+(?==)/gm);
  expect(examples.filter((name) => !settingsPage().includes(`| \`${name}\` |`))).toEqual([]);
});
