import { expect, onTestFinished, test } from "vitest";
import { slackWithAdapter } from "../adapters/slack/setup.ts";
import { runCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { freePort, listenOnLoopback } from "../support/driver.ts";
import { startModelServer } from "../support/model-server.ts";
import { startSlack } from "../support/slack/start-slack.ts";

async function surroundings() {
  const slack = await startSlack();
  const model = await startModelServer({ reply: () => ({ ready: true }) });
  onTestFinished(() => model.close());
  const env = { ...slack.env, ...model.env, CARREL_HTTP_PORT: String(await freePort()) };
  return { model, env, cwd: await tempFolder() };
}

test("a sound set-up passes every check", async () => {
  const { model, env, cwd } = await surroundings();
  const { lines, status } = await runCarrel(["doctor", "--json"], {
    env: { ...env, MONGODB_URI: await emptyDatabaseUri() },
    cwd,
  });
  expect(lines.map((line) => `${line.check} ${line.status}`)).toEqual(
    ["database", "vector index", "model", "slack", "slack", "slack", "http"].map((check) => `${check} ok`),
  );
  expect(lines[1].message).toContain("search is exact");
  expect(lines[2].message).toMatch(/gpt-4o-mini.*32,768/);
  expect([status, model.calls.length]).toEqual([0, 1]);
});

test("a database that hangs and a wrong key stop no other check, and no secret is printed", async () => {
  const { env, cwd } = await surroundings();
  const { server, port, close } = await listenOnLoopback();
  onTestFinished(close);
  server.on("clientError", () => {});
  const wrong = {
    MONGODB_URI: `mongodb://user:database-password@127.0.0.1:${port}/carrel`,
    OPENAI_API_KEY: "sk-wrong-0123456789",
    SLACK_APP_TOKEN: "xapp-wrong-0123456789",
  };
  const { stdout, stderr, status } = await runCarrel(["doctor", "--timeout", "4"], { env: { ...env, ...wrong }, cwd });
  expect(stdout).toMatch(/database\n +FAULT +No answer in 4 s/);
  expect(stdout).toMatch(/model\n +FAULT .*OPENAI_API_KEY/);
  expect(stdout).toMatch(/ok +SLACK_BOT_TOKEN works/);
  expect(stdout).toMatch(/FAULT +Slack refused SLACK_APP_TOKEN/);
  expect(stdout + stderr).not.toMatch(/0123456789|database-password|xoxb-/);
  expect(status).toBe(1);
});

test("Slack's check names a missing scope and a refused token", async () => {
  const faults = async (adapter) =>
    (await adapter.diagnose()).filter(({ status }) => status === "fault").map(({ wording }) => wording.en);
  const { slack, adapter } = await slackWithAdapter({ start: false });
  slack.workspace.scopes.delete("files:read");
  expect(await faults(adapter)).toEqual([expect.stringContaining("lacks files:read.")]);
  const refused = await slackWithAdapter({ start: false, env: { SLACK_BOT_TOKEN: "xoxb-wrong" } });
  expect(await faults(refused.adapter)).toEqual([expect.stringContaining("refused SLACK_BOT_TOKEN (invalid_auth)")]);
});
