import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { paragraph } from "../../../src/chat/cards.ts";
import { listenOnLoopback } from "../../support/driver.ts";
import { signedPost } from "../../support/slack/delivery.ts";
import { BOT_USER } from "../../support/slack/workspace.ts";
import { slackWithAdapter } from "./setup.ts";

describe.each(["socket", "http"])("over %s", (mode) => {
  test("nothing is acknowledged until it is stored", async () => {
    const { slack, inbox, user, channel } = await slackWithAdapter({ mode });
    const order = [];
    inbox.accept = async (event) => {
      await sleep(100);
      order.push(`stored ${event.kind}`);
    };
    await slack.say({ user, channel, text: "hello" }).then(() => order.push("acknowledged"));
    await slack.command({ user, channel, name: "help" }).then(() => order.push("acknowledged"));
    expect(order).toEqual(["stored message", "acknowledged", "stored command", "acknowledged"]);
  });

  test("when storing fails, Slack sends the event again, or tells the person", async () => {
    const { slack, inbox, user, channel } = await slackWithAdapter({ mode, ackMs: 400 });
    const attempts = [];
    inbox.accept = async (event) => {
      if (attempts.push(event.id) === 1 || event.kind === "command") throw new Error("the database is down");
    };
    await slack.say({ user, channel, text: "hello" });
    await expect.poll(() => attempts.length).toBeGreaterThan(1);
    expect(new Set(attempts).size).toBe(1);
    await expect(slack.command({ user, channel, name: "help" })).rejects.toThrow("did not respond");
  });

  test("a mention's two events, and their redeliveries, are one event", async () => {
    const { slack, events, user, channel, place } = await slackWithAdapter({ mode });
    const messageId = await slack.say({ user, channel, text: "is a < b?", mention: true });
    await slack.redeliverLast();
    const event = {
      kind: "message",
      id: events[0].id,
      place,
      sender: expect.objectContaining({ platform: "slack", id: user }),
      messageId,
      text: "is a < b?",
      files: [],
      mentionsCarrel: true,
      mentionsOthers: false,
    };
    expect(events).toEqual([event, event, event, event]);
  });

  test("commands are named by /read or by the word after /carrel", async () => {
    const { slack, events, user, channel } = await slackWithAdapter({ mode });
    await slack.slash({ user, channel, command: "/read", text: "https://example.org/a.pdf?x=1&y=2 in Chinese" });
    await slack.slash({ user, channel, command: "/carrel", text: " Ask  why\nnot? " });
    await slack.slash({ user, channel: slack.direct(user), command: "/carrel" });
    expect(events.map(({ name, text, place }) => [name, text, place.direct])).toEqual([
      ["read", "https://example.org/a.pdf?x=1&y=2 in Chinese", false],
      ["ask", "why\nnot?", false],
      ["help", "", true],
    ]);
  });

  test("a press names its button and the place where the message was posted", async () => {
    const { slack, adapter, events, user, place } = await slackWithAdapter({ mode });
    const [part] = await adapter.render({ blocks: [paragraph("Keep?")], buttons: [{ id: "b1", label: "Q&A" }] });
    const root = await adapter.post(place, part, { key: "root", repeated: false });
    const reply = await adapter.post({ ...place, thread: root }, part, { key: "reply", repeated: false });
    for (const message of [root, reply, reply]) await slack.press({ user, message, label: "Q&A" });
    expect(events.map((event) => [event.buttonId, event.messageId, event.place.thread])).toEqual([
      ["b1", root, undefined],
      ["b1", reply, root],
      ["b1", reply, root],
    ]);
    expect(new Set(events.map((event) => event.id)).size).toBe(3);
  });
});

test.each([
  ["<https://arxiv.org/abs/1706.03762|Attention>, please", "https://arxiv.org/abs/1706.03762, please"],
  ["<http://example.org/a.pdf|example.org/a.pdf>", "http://example.org/a.pdf"],
  ["read <tel:2301.10000|2301.10000>", "read 2301.10000"],
  ["what is <http://example.ai|example.ai>?", "what is example.ai?"],
  ["<https://doi.org/10.1000/1&lt;2&gt;3>", "https://doi.org/10.1000/1<2>3"],
  ["&amp;lt; and &lt;@U0CARREL&gt;", "&lt; and <@U0CARREL>"],
  ["see <#C0OTHER|other>", "see #other"],
  ["<@U0CARREL|carrel>:\u00a0mute", "mute", { mentionsCarrel: true }],
  ["<@U0003> agreed?", "@U0003 agreed?", { mentionsOthers: true }],
  ["<!here> look", "@here look", { mentionsOthers: true }],
])("%s is read as %s", async (wire, text, mentions = {}) => {
  const { slack, events, user, channel } = await slackWithAdapter();
  await slack.emit({ type: "message", user, channel, ts: "1.000010", text: wire });
  expect(events).toMatchObject([{ text, mentionsCarrel: false, mentionsOthers: false, ...mentions }]);
});

test("Carrel's own doings, bots, edits and notices are acknowledged and dropped", async () => {
  const { slack, adapter, events, user, channel, place, post, partOf } = await slackWithAdapter();
  const own = await post("mine");
  await adapter.edit(place, own, await partOf("still mine"));
  await adapter.offerRead(place, own);
  await adapter.post(place, { kind: "upload", name: "a.pdf", data: Buffer.from("%PDF-") }, { key: "k" });
  const base = { type: "message", user, channel, ts: "1.000010", text: "x" };
  await slack.emit(
    { ...base, bot_id: "B0OTHER" },
    { ...base, user: "USLACKBOT" },
    { ...base, subtype: "channel_join" },
    { ...base, subtype: "message_changed", message: base },
    { ...base, type: "app_mention", edited: { user, ts: "2.000010" } },
    { type: "member_joined_channel", user, channel },
  );
  await slack.emit({ ...base, subtype: "thread_broadcast", thread_ts: own, text: "kept" });
  expect(events).toMatchObject([{ text: "kept", place: { thread: own } }]);
});

test("reactions arrive as Unicode, and custom ones by name", async () => {
  const { slack, events, user, post } = await slackWithAdapter();
  const message = await post("paper");
  const names = ["book", "open_book", "thumbsup", "+1::skin-tone-3", "-1", "heart", "thinking_face", "star-struck"];
  for (const emoji of [...names, "lab-logo", "constructor"]) await slack.react({ user, message, emoji });
  expect(events.map((event) => event.emoji).join(" ")).toBe("📖 📖 👍 👍 👎 ❤ 🤔 🤩 lab-logo constructor");
  await slack.react({ user, message, emoji: "📖", added: false });
  expect(events.at(-1)).toMatchObject({ kind: "reaction", messageId: message, emoji: "📖", added: false });
});

test("an invitation is a joined event from the inviter, whose name is looked up once", async () => {
  const { slack, events, user, channel } = await slackWithAdapter();
  const invited = { type: "member_joined_channel", user: BOT_USER, channel, inviter: user };
  await expect
    .poll(() => slack.emit(invited).then(() => events.at(-1)))
    .toMatchObject({ kind: "joined", sender: { id: user, name: "User 2", locale: "en-US" } });
  await slack.say({ user, channel, text: "hello" });
  expect(slack.workspace.calls.filter((call) => call.method === "users.info")).toHaveLength(1);
});

test("a missing scope is logged at the start, and costs only the name", async () => {
  const { slack, adapter, inbox, events, logged, user, channel } = await slackWithAdapter({ start: false });
  slack.workspace.scopes.delete("users:read");
  await adapter.start(inbox);
  await slack.say({ user, channel, text: "hello" });
  expect(events[0].sender).toEqual({ platform: "slack", id: user });
  expect(logged.join()).toContain('"missing":["users:read"]');
});

test("the socket comes back after a refresh, and after a drop during an outage", async () => {
  const { slack, events, logged, user, channel } = await slackWithAdapter();
  const reconnections = () => logged.filter((line) => line.includes("Connected to Slack again")).length;
  slack.refreshConnection();
  await expect.poll(reconnections).toBe(1);
  slack.failNext("apps.connections.open", { cut: true });
  slack.dropConnection();
  await slack.say({ user, channel, text: "sent meanwhile" });
  await expect.poll(() => events.at(-1)?.text).toBe("sent meanwhile");
  expect(reconnections()).toBe(2);
  expect(logged.join()).not.toMatch(/xoxb-|xapp-/);
});

test("HTTP requests need a fresh signature, and Slack's challenge is answered", async () => {
  const { slack, events, user, channel } = await slackWithAdapter({ mode: "http" });
  const payload = { event_id: "Ev1", event: { type: "message", user, channel, ts: "1.000010", text: "x" } };
  const send = (body, options) => signedPost(slack.requestUrl, "events_api", body, options);
  expect((await send(payload, { secret: "another" })).status).toBe(401);
  expect((await send(payload, { ageSeconds: 600 })).status).toBe(401);
  expect(events).toEqual([]);
  expect((await send(payload)).status).toBe(200);
  expect(events).toHaveLength(1);
  expect(await (await send({ type: "url_verification", challenge: "c" })).json()).toEqual({ challenge: "c" });
});

describe("a bad set-up names the setting to mend", () => {
  test.each([
    [{ SLACK_BOT_TOKEN: "xoxb-revoked" }, "Slack refused SLACK_BOT_TOKEN (invalid_auth)"],
    [{ SLACK_APP_TOKEN: "xapp-revoked" }, "Slack refused SLACK_APP_TOKEN (invalid_auth)"],
    [{ SLACK_APP_TOKEN: "" }, "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET"],
  ])("%o", async (env, message) => {
    await expect(slackWithAdapter({ env })).rejects.toThrow(message);
  });

  test("a port in use", async () => {
    const taken = await listenOnLoopback();
    const starting = slackWithAdapter({ mode: "http", env: { SLACK_PORT: String(taken.port) } });
    await expect(starting).rejects.toThrow(/EADDRINUSE.*SLACK_PORT/);
    await taken.close();
  });

  test("an outage is not blamed on the token", async () => {
    const { slack, adapter, inbox } = await slackWithAdapter({ start: false });
    slack.failNext("auth.test", { status: 503 });
    await expect(adapter.start(inbox)).rejects.toMatchObject({ code: "slack_unreachable", temporary: true });
  });
});
