import { Client } from "@modelcontextprotocol/client";
import { InMemoryTransport } from "@modelcontextprotocol/server";
import { expect, onTestFinished, test } from "vitest";
import { createEditorAdapter } from "../../adapters/mcp/adapter.ts";
import { createMcpServer } from "../../adapters/mcp/server.ts";
import { registry } from "../../src/commands/registry.ts";
import { WAYS } from "../../src/commands/restrictions.ts";
import { tools } from "../../src/workflows/agent/tools.ts";
import { apiClient } from "../adapters/http/setup.ts";
import { tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { USERS } from "../support/slack/workspace.ts";

const tokensOf = (rows) => rows.reduce((sum, row) => sum + row.inputTokens + row.outputTokens, 0);
const shown = (rows) => `${tokensOf(rows).toLocaleString("en-US")} tokens in ${rows.length} call`;

test("usage shows what a person, a channel and everyone spent, and neither link nor forget me refills it", async () => {
  const lab = await startLab({
    embeddings: { remote: true },
    env: {
      CARREL_PRICES: "gpt-4o-mini=100/400",
      CARREL_OPERATORS: `slack:${USERS[0]}`,
      CARREL_CHANNEL_DAILY_TOKENS: "900000",
    },
  });
  const { carrel, command, say, dm, rows, admin, colleague, channel } = lab;
  await command("read", ARXIV_ID);
  await say(`read ${ARXIV_ID} in 40 words`, dm(colleague));
  await say("what batch size do they use?", dm(colleague));
  const all = await rows("modelUsage");
  const inChannel = all.filter((row) => row.channel === `slack:${channel}`);
  const inDirect = all.filter((row) => row.personId && !row.channel);
  const embeddings = all.filter(({ purpose }) => purpose === "embedding");
  expect(new Set(embeddings.map(({ personId }) => personId))).toEqual(new Set([undefined, inDirect[0].personId]));
  const cost = inChannel.reduce((sum, row) => sum + (row.inputTokens * 100 + row.outputTokens * 400) / 1e6, 0);

  const [own] = await command("usage");
  expect(own).toMatchObject({ privateTo: lab.user, text: expect.stringContaining(inChannel[0].requestId) });
  expect(own.text).toMatch(new RegExp(`Today: ${shown(inChannel)}s?, ${cost.toFixed(2)} USD`));
  expect(textOf(await command("usage", "channel"))).toContain(
    `Left today: ${(900_000 - tokensOf(inChannel)).toLocaleString("en-US")} of`,
  );
  expect(textOf(await say("usage", dm(colleague)))).toMatch(/at least .*No price was set for bag-of-words/s);
  for (const text of ["usage all", `usage channel slack:${channel}`])
    expect(textOf(await say(text, dm()))).toContain("Only whoever runs");
  expect(textOf(await command("usage", "all", { user: admin }))).toContain("direct message");
  expect(textOf(await say("usage all", dm(admin)))).toMatch(
    new RegExp(`This month: ${shown(all)}.*slack:${colleague}.*slack:${channel}`, "s"),
  );
  const terminal = { env: carrel.environment, cwd: await tempFolder(), json: true };
  expect((await runHere(["usage", "all"], terminal)).lines).toMatchObject([
    {
      month: { tokens: tokensOf(all), unpricedModels: ["bag-of-words"] },
      channels: [{ cost: expect.closeTo(cost, 6) }],
    },
  ]);

  const both = [...inChannel, ...inDirect];
  await carrel.restart({ CARREL_DAILY_TOKENS: String(tokensOf(both)) });
  await say(`link ${/\w{5}-\w{5}/.exec(textOf(await say("link", dm())))}`, dm(colleague));
  for (const step of ["usage", "forget me confirm"]) {
    await say(step, dm());
    for (const who of [lab.user, colleague]) {
      expect(textOf(await say("usage", dm(who)))).toContain(`Today: ${shown(both)}`);
      expect(textOf(await say(`read ${ARXIV_ID} in 30 words`, dm(who)))).toContain("your daily budget");
    }
  }
});

test("a restricted command is refused as a command, a link, a button, an errand, by the API and to an editor", async () => {
  const port = await freePort();
  const lab = await startLab({
    env: {
      CARREL_HTTP_PORT: String(port),
      CARREL_RESTRICTED_COMMANDS: "read,search,survey",
      CARREL_RESTRICTED_TO: `slack:${USERS[2]}`,
    },
  });
  const { carrel, command, say, press, dm, user, colleague } = lab;
  const note = (await command("read", ARXIV_ID, { user: colleague })).find(isNote);
  const before = [carrel.model.calls.length, carrel.papers.requests.length];
  const refusal = (name) => new RegExp(`${name}.? is kept for some people.*add .?slack:${user}`);

  expect(textOf(await command("survey", "sparse routing"))).toMatch(refusal("survey"));
  expect(textOf(await say("write a survey on sparse routing", dm()))).toMatch(refusal("survey"));
  expect(textOf(await say("https://arxiv.org/abs/2401.00002", dm()))).toMatch(refusal("read"));
  expect(textOf(await lab.drop("paper.pdf", lab.pdf, dm()))).toMatch(refusal("read"));
  const [which] = await press(note, "Translate");
  expect(textOf(await press(which, which.buttons[0]))).toMatch(refusal("read"));
  const api = apiClient(`http://127.0.0.1:${port}`, /carrel_\w+/.exec(textOf(await say("token", dm())))[0]);
  expect((await api.run({ command: "related", text: ARXIV_ID })).error).toEqual({
    code: "restricted",
    message: expect.stringMatching(refusal("search")),
  });
  const [near, far] = InMemoryTransport.createLinkedPair();
  await createMcpServer({ services: carrel.services, adapter: createEditorAdapter(), user: "me", send: false }).connect(
    far,
  );
  const editor = new Client({ name: "editor", version: "1" });
  await editor.connect(near);
  onTestFinished(() => editor.close());
  expect(await editor.callTool({ name: "search_arxiv", arguments: { words: "routing" } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("terminal:me") }],
  });
  expect([carrel.model.calls.length, carrel.papers.requests.length]).toEqual(before);
});

test("every way to a costly command's work is one that exists", () => {
  const names = (things, prefix = "") => things.map(({ name }) => prefix + name);
  const ways = Object.values(WAYS);
  const named = [...names(registry.actions, "action "), ...names(registry.commands, "command ")];
  expect(names(registry.commands)).toEqual(expect.arrayContaining(Object.keys(WAYS)));
  expect(names(registry.jobs)).toEqual(expect.arrayContaining(ways.flatMap((way) => way.jobs)));
  expect(names(tools)).toEqual(expect.arrayContaining(ways.flatMap((way) => way.tools ?? [])));
  expect(named).toEqual(
    expect.arrayContaining(ways.flatMap((way) => way.routes ?? []).filter((name) => /^(action|command) /.test(name))),
  );
});
