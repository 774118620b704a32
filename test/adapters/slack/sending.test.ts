import { expect, test } from "vitest";
import { link, paragraph } from "../../../src/chat/cards.ts";
import { listenOnLoopback } from "../../support/driver.ts";
import { hasSpec, specFaults } from "../../support/slack/spec.ts";
import { slackWithAdapter } from "./setup.ts";

const sender = (options = {}) => slackWithAdapter({ start: false, ...options });
const account = (id) => ({ platform: "slack", id });

test("a worker posts, edits, reacts and removes without receiving", async () => {
  const { slack, adapter, place, post, partOf } = await sender();
  const [part] = await adapter.render({ blocks: [paragraph(link("A paper", "https://example.org/a?b&c"))] });
  const root = await adapter.post(place, part, { key: "root", repeated: false });
  const reply = await post("Reading…", { ...place, thread: root });
  await adapter.edit(place, reply, await partOf("x".repeat(9000)));
  await adapter.offerRead(place, root);
  await adapter.offerRead(place, root);
  expect(slack.messages()).toMatchObject([
    { id: root, text: "A paper", links: ["https://example.org/a?b&c"] },
    { id: reply, thread: root, edits: 1 },
  ]);
  expect(slack.reactions()).toEqual([{ message: root, emoji: adapter.readEmoji }]);
  await adapter.remove(place, reply);
  await expect(adapter.edit(place, reply, part)).rejects.toMatchObject({ fault: "gone" });
});

test.each([
  [{ status: 429 }, { fault: "throttled", retryAfterMs: 1000 }],
  [{ status: 503 }, { fault: "temporary" }],
  [{ cut: true }, { fault: "temporary" }],
  [{ error: "internal_error" }, { fault: "temporary" }],
  [{ error: "<html>Bad gateway</html>" }, { fault: "temporary", message: "unreadable answer" }],
  [{ error: "not_in_channel" }, { fault: "forbidden", message: "not_in_channel" }],
  [{ error: "channel_not_found" }, { fault: "forbidden" }],
  [{ error: "missing_scope" }, { fault: "forbidden" }],
  [{ error: "restricted_action_read_only_channel" }, { fault: "forbidden" }],
  [{ error: "cannot_reply_to_message" }, { fault: "gone" }],
  [{ error: "invalid_blocks" }, { fault: "rejected" }],
])("%o is one attempt that ends as %o", async (fault, expected) => {
  const { slack, post } = await sender();
  slack.failNext("chat.postMessage", fault);
  await expect(post("hello")).rejects.toMatchObject({ name: "DeliveryError", ...expected });
  expect(slack.workspace.calls).toHaveLength(1);
});

test("a Slack that never answers times out", async () => {
  const silent = await listenOnLoopback(() => {});
  const { post } = await sender({ env: { SLACK_API_URL: silent.url, SLACK_TIMEOUT_MS: "50" } });
  await expect(post("hello")).rejects.toMatchObject({ fault: "temporary", message: "timed out" });
  await silent.close();
});

test("posts that ignore the pace are throttled, and the paces are Slack's", async () => {
  const { adapter, place, post } = await sender({ paceFactor: 100 });
  const [{ burst, intervalMs }] = adapter.paces("post", place);
  expect(intervalMs).toBe(1000);
  for (let index = 0; index < burst; index++) await post("within the burst");
  await expect(Promise.all([1, 2, 3].map(() => post("past it")))).rejects.toMatchObject({ fault: "throttled" });
  const elsewhere = { ...place, channel: "C0OTHER" };
  expect(adapter.paces("post", elsewhere)).not.toEqual(adapter.paces("post", place));
  expect(adapter.paces("edit", elsewhere)).toEqual(adapter.paces("edit", place));
});

test.each(["channel", "thread"])("a repeated post finds its first attempt in a busy %s", async (where) => {
  const { slack, place, post, user, channel } = await sender();
  const thread = where === "thread" ? await post("root") : undefined;
  const chatter = () => Array.from({ length: 250 }, () => slack.workspace.add({ user, channel, thread, text: "talk" }));
  chatter();
  slack.loseNextAnswer();
  await expect(post("once", { ...place, thread })).rejects.toMatchObject({ fault: "temporary" });
  chatter();
  const id = await post("once", { ...place, thread }, { repeated: true });
  expect(slack.messages().filter((message) => message.text === "once")).toMatchObject([{ id }]);
  expect(await post("once", { ...place, thread }, { repeated: true, key: "another" })).not.toBe(id);
});

test("a repeated post waits out an outage of history, but not a refusal", async () => {
  const { slack, place, post } = await sender();
  slack.failNext("conversations.history", { status: 503 });
  await expect(post("note", place, { repeated: true })).rejects.toMatchObject({ fault: "temporary" });
  slack.workspace.scopes.delete("channels:history");
  await post("note", place, { repeated: true });
  expect(slack.messages()).toHaveLength(1);
});

test("images and files are uploaded to the thread once, and can be removed", async () => {
  const { slack, adapter, place, post } = await sender();
  const inThread = { ...place, thread: await post("root") };
  const png = Buffer.from([137, 80, 78, 71, 0, 255]);
  const [caption, image] = await adapter.render({ blocks: [{ kind: "image", name: "f.png", description: "d", png }] });
  expect(caption).toMatchObject({ kind: "message", text: "f.png" });
  slack.failNext("files.completeUploadExternal", { loseAnswer: true });
  await expect(adapter.post(inThread, image, { key: "k" })).rejects.toMatchObject({ fault: "temporary" });
  const id = await adapter.post(inThread, image, { key: "k", repeated: true });
  expect(slack.messages().slice(1)).toMatchObject([
    { thread: inThread.thread, files: [{ name: "f.png", bytes: png }] },
  ]);
  await adapter.remove(inThread, id);
  expect(slack.messages()).toHaveLength(1);
});

test("a whisper reaches one person wherever they are", async () => {
  const { slack, adapter, events, place, post, partOf, user, channel } = await slackWithAdapter();
  const part = await partOf("psst");
  const thread = await post("root");
  await slack.command({ user, channel, name: "help" });
  const { replyHandle } = events[0];
  await adapter.whisper({ ...place, thread }, account(user), part, replyHandle);
  slack.forbid(channel);
  for (let use = 0; use < 6; use++) await adapter.whisper(place, account(user), part, replyHandle);
  expect(slack.messages().slice(1)).toMatchObject([
    { thread, privateTo: user },
    ...Array(5).fill({ channel, privateTo: user }),
    { channel: slack.direct(user), text: "psst" },
  ]);
});

test("a whispered file goes to the direct chat", async () => {
  const { slack, adapter, place, user } = await sender();
  await adapter.whisper(place, account(user), { kind: "upload", name: "a.bib", data: Buffer.from("@misc") });
  expect(slack.messages().at(-1)).toMatchObject({ channel: slack.direct(user), files: [{ name: "a.bib" }] });
});

test("admins are the workspace's own, the channel's creator, and anyone in their direct chat", async () => {
  const { slack, adapter, place, admin, user } = await sender();
  const other = { ...place, channel: slack.otherChannel };
  expect(await adapter.isAdmin(other, account(admin))).toBe(true);
  expect(await adapter.isAdmin({ ...other, workspace: "T0PARTNER" }, account(admin))).toBe(false);
  expect(await adapter.isAdmin(other, account(slack.users.at(-1)))).toBe(true);
  expect(await adapter.isAdmin(other, account(user))).toBe(false);
  expect(await adapter.isAdmin({ ...place, channel: slack.direct(user), direct: true }, account(user))).toBe(true);
});

test("commands are spelled as they can be typed in each place", async () => {
  const { adapter, place } = await sender();
  expect(adapter.commandLine("read", place)).toBe("/read");
  expect(adapter.commandLine("mute", place)).toBe("/carrel mute");
  expect(adapter.commandLine("mute", { ...place, thread: "1.000010" })).toBe("@Carrel mute");
});

test("the stand-in fails a test that breaks a limit", async () => {
  const { slack, adapter, place } = await sender();
  const blocks = [{ type: "section", text: { type: "mrkdwn", text: "x".repeat(3001) } }];
  const posting = adapter.post(place, { kind: "message", text: "x", blocks }, { key: "k" });
  await expect(posting).rejects.toMatchObject({ fault: "rejected" });
  await expect(slack.close()).rejects.toThrow("section must hold 1 to 3000");
});

test.skipIf(!hasSpec)("the stand-in notices calls that depart from the specification", () => {
  expect(specFaults("chat.update", { channel: "C1", colour: "red" })).toEqual([
    "chat.update needs ts",
    "chat.update takes no colour",
  ]);
});
