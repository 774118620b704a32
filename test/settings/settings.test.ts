import { expect, test } from "vitest";
import { platformsSetUp } from "../../src/cli/platforms.ts";
import { loadSettings } from "../../src/settings/settings.ts";

test.each([
  [{ SLACK_BOT_TOKEN: "xapp-1" }, "SLACK_BOT_TOKEN: must begin with xoxb-"],
  [{ TELEGRAM_BOT_TOKEN: "bot 1" }, "TELEGRAM_BOT_TOKEN: must be the whole token"],
  [{ TELEGRAM_BOT_TOKEN: "1:a", TELEGRAM_PORT: "high" }, "TELEGRAM_PORT: must be a number"],
  [{ DISCORD_BOT_TOKEN: "secret" }, "DISCORD_BOT_TOKEN: must be the token from the Bot page"],
])("%o stops that platform alone", async (env, message) => {
  const [faulty, ...others] = platformsSetUp(loadSettings({ ...env, CARREL_HTTP_PORT: "8080" }));
  await expect(faulty.create({})).rejects.toThrow(message);
  expect(others.map(({ name }) => name)).toEqual(["http"]);
});

test("any other fault stops everything, and all are named at once", () => {
  expect(() => loadSettings({ CARREL_MAX_PDF_MB: "lots", SLACK_BOT_TOKEN: "x" })).toThrow(/MAX_PDF_MB.*SLACK_BOT/);
});
