import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { BOT_SCOPES, slackManifest } from "../../../adapters/slack/manifest.ts";
import { commandListings } from "../../../src/commands/registry.ts";
import { ROOT } from "../../support/shared.ts";

const HEADER =
  "# Paste this into Slack: see docs/slack.md.\n# Made from the code by `npm test -- manifest --update`.\n";

test("the manifest in config/ is the one that the code makes", async () => {
  const manifest = slackManifest(commandListings());
  expect(manifest.features.slash_commands.map(({ command }) => command)).toEqual(["/read", "/carrel"]);
  expect(manifest.display_information.description.length).toBeLessThanOrEqual(140);
  const yaml = HEADER + stringify(manifest, { lineWidth: 0 });
  await expect(yaml).toMatchFileSnapshot(join(ROOT, "config", "slack-manifest.yaml"));
});

test("the set-up page explains every scope", () => {
  const page = readFileSync(join(ROOT, "docs", "slack.md"), "utf8");
  expect(BOT_SCOPES.filter((scope) => !page.includes(`\`${scope}\``))).toEqual([]);
});
