import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readEnvFile } from "../../src/settings/env-file.ts";
import { runCarrel, spawnCarrel, tempFolder } from "../support/cli.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { startModelServer } from "../support/model-server.ts";
import { startProxy } from "../support/proxy.ts";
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

test("a key goes only to the server that it was given for, also when that server's address is faulty", async () => {
  const { right, env, cwd, path } = await surroundings();
  const init = (...answers) => runCarrel(["init", "--json"], { env, cwd, input: answers.join("\n") });
  const stored = { OPENAI_BASE_URL: "llm.lab.example/v1", OPENAI_API_KEY: "lab-key" };
  await writeFile(path, "OPENAI_BASE_URL=llm.lab.example/v1\nOPENAI_API_KEY=lab-key\n");
  // Should the key be tried all the same, it goes to a stand-in rather than to OpenAI.
  env.HTTPS_PROXY = (await startProxy()).url;
  expect(await init("", "")).toMatchObject({ status: 1, lines: [{ saved: [], checks: { model: "unset" } }] });
  expect(readEnvFile(path)).toEqual(stored);

  expect((await init("-", "")).status).toBe(0);
  expect(readEnvFile(path)).toEqual({ OPENAI_BASE_URL: "", OPENAI_API_KEY: "" });

  await init(`${right.OPENAI_BASE_URL}/wrong`, "first-key", "", "retry", right.OPENAI_BASE_URL, "", "", "keep");
  expect(readEnvFile(path)).toEqual({ OPENAI_BASE_URL: right.OPENAI_BASE_URL, OPENAI_API_KEY: "" });
});
