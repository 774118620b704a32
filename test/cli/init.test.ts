import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readEnvFile } from "../../src/settings/env-file.ts";
import { runCarrel, spawnCarrel, tempFolder } from "../support/cli.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { startModelServer } from "../support/model-server.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

async function surroundings() {
  const model = await startModelServer({ reply: () => ({ ready: true }) });
  onTestFinished(() => model.close());
  const standIns = [model, ...(await Promise.all([startSlack(), startDiscord(), startTelegram()]))];
  const right = Object.assign({}, ...standIns.map(({ env }) => env));
  const env = Object.fromEntries(Object.entries(right).filter(([name]) => /API_URL|RETRY/.test(name)));
  const cwd = await tempFolder();
  return { right, env, cwd, path: join(cwd, ".env") };
}

test("piped answers are checked, retried, kept or skipped, and written beside what .env held", async () => {
  const { right, env, cwd, path } = await surroundings();
  const { OPENAI_BASE_URL, OPENAI_API_KEY, SLACK_BOT_TOKEN, TELEGRAM_BOT_TOKEN } = right;
  await writeFile(path, "# ours\r\nCARREL_LEASE_MS=soon\r\nOPENAI_API_KEY=sk-for-another-server\r\n");
  const answers = [
    [OPENAI_BASE_URL, "", "", "retry", "", `OPENAI_API_KEY="${OPENAI_API_KEY}"`, ""],
    [SLACK_BOT_TOKEN, "xapp-wrong-0123456789", "k"],
    ["wrong.discord.token", "skip"],
    [TELEGRAM_BOT_TOKEN],
    ["Slack: U0001, telegram:101"],
  ];
  const input = `\ufeff${answers.flat().join("\r\n")}`;
  const { lines, stderr, status } = await runCarrel(["init", "--json"], { env, cwd, input });
  const checks = { model: "works", slack: "kept", discord: "skipped", telegram: "works" };
  expect([status, lines]).toMatchObject([1, [{ checks }]]);
  expect(stderr).toMatch(/Mend CARREL_LEASE_MS[\s\S]*API key: \n[\s\S]*FAULT +Slack refused SLACK_APP_TOKEN/);
  expect(stderr).not.toMatch(/0123456789|xoxb-|wrong\.discord|another-server/);
  expect(readEnvFile(path)).toEqual({
    ...{ CARREL_LEASE_MS: "soon", OPENAI_BASE_URL, OPENAI_API_KEY, SLACK_BOT_TOKEN, TELEGRAM_BOT_TOKEN },
    ...{ SLACK_APP_TOKEN: "xapp-wrong-0123456789", CARREL_OPERATORS: "slack:U0001,telegram:101" },
  });
  expect(await readFile(path, "utf8")).toMatch(/^# ours\r\n(?:.+\r\n)+$/);
});

test("Ctrl-C keeps what was answered, and a piped answer that does not fit stops the run", async () => {
  const { right, env, cwd, path } = await surroundings();
  const child = spawnCarrel(["init"], { env, cwd });
  onTestFinished(() => void child.kill());
  let asked = "";
  child.stderr.on("data", (text) => (asked += text));
  child.stdin.write(`\n\n${right.SLACK_BOT_TOKEN}\n`);
  await expect.poll(() => asked).toContain("App-level token");
  child.kill("SIGINT");
  expect([(await once(child, "exit"))[0], readEnvFile(path)]).toEqual([
    130,
    { SLACK_BOT_TOKEN: right.SLACK_BOT_TOKEN },
  ]);

  const { lines } = await runCarrel(["init", "--json"], { env, cwd, input: `\n\n-\n${right.TELEGRAM_BOT_TOKEN}\n` });
  expect(lines).toEqual([{ error: { code: "bad_answer", message: expect.stringMatching(/^DISCORD_BOT_TOKEN must/) } }]);
  expect(readEnvFile(path)).toEqual({ SLACK_BOT_TOKEN: "" });
});
