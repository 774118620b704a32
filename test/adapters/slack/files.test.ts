import { expect, onTestFinished, test } from "vitest";
import { isSlackAddress } from "../../../adapters/slack/client.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { listenOnLoopback } from "../../support/driver.ts";
import { slackWithAdapter } from "./setup.ts";

const PDF = Buffer.from("%PDF-1.7\nbody");

async function dropped(bytes = PDF) {
  const setup = await slackWithAdapter();
  const { slack, adapter, events, user, channel } = setup;
  await slack.say({ user, channel, text: "why?", files: [{ name: "论文.pdf", bytes }] });
  const [file] = events[0].files;
  const download = (attachment = file, maxBytes = 1000) =>
    adapter.download(attachment, maxBytes, new AbortController().signal);
  return { ...setup, file, download, stored: [...slack.workspace.files.values()][0] };
}

test("a dropped file arrives with its question, and downloads whole", async () => {
  const { events, download } = await dropped();
  expect(events).toMatchObject([{ text: "why?", files: [{ name: "论文.pdf", bytes: PDF.length }] }]);
  expect(JSON.stringify(events)).not.toContain("xoxb");
  expect(await download()).toEqual(PDF);
});

test("a Slack Connect stub is looked up, again if Slack is briefly down", async () => {
  const { slack, adapter, inbox, events, user, channel } = await slackWithAdapter({ mode: "http", start: false });
  await adapter.start(inbox);
  slack.workspace.files.set("F1", { id: "F1", name: "shared.pdf", bytes: PDF });
  slack.failNext("files.info", { status: 503 });
  const files = [{ id: "F1", file_access: "check_file_info" }];
  await slack.emit({ type: "message", subtype: "file_share", user, channel, ts: "1.000010", files });
  await expect.poll(() => events).toMatchObject([{ files: [{ name: "shared.pdf", mediaType: "application/pdf" }] }]);
  expect(await adapter.download(events[0].files[0], 1000, new AbortController().signal)).toEqual(PDF);
});

test("Slack's login page is reported as a missing scope", async () => {
  const { slack, download, stored } = await dropped();
  slack.workspace.scopes.delete("files:read");
  await expect(download()).rejects.toThrow(/论文\.pdf.*files:read/);
  await expect(download({ name: "stub", handle: stored.id })).rejects.toThrow("files:read");
});

test("a web page named .pdf is passed on for the parser to name", async () => {
  const page = Buffer.from("<!DOCTYPE html><p>Paywall");
  expect(await (await dropped(page)).download()).toEqual(page);
});

test("a file past the limit is refused, whether or not its size was stated", async () => {
  const { file, download } = await dropped();
  await expect(download({ ...file, bytes: 2 ** 21 }, 2 ** 20)).rejects.toThrow("limit of 1 MB");
  await expect(download({ ...file, bytes: undefined }, 5)).rejects.toMatchObject({ code: "file_too_large" });
});

test("a deleted file and an outage are told apart", async () => {
  const { slack, download } = await dropped();
  slack.workspace.files.clear();
  await expect(download()).rejects.toMatchObject({ code: "file_gone", temporary: false });
  await slack.close();
  await expect(download()).rejects.toMatchObject({ code: "download_failed", temporary: true });
});

test("no request goes to another host, directly or by redirect", async () => {
  const requests = [];
  const other = await listenOnLoopback((request, response) => response.end(String(requests.push(request.url))));
  onTestFinished(other.close);
  const { file, download, stored, adapter, place, user, partOf } = await dropped();
  await expect(download({ ...file, handle: `${other.url}/a.pdf` })).rejects.toMatchObject({ code: "file_elsewhere" });
  stored.movedTo = `${other.url}/b.pdf`;
  await expect(download()).rejects.toMatchObject({ code: "file_elsewhere" });
  await adapter.whisper(place, { id: user }, await partOf("psst"), `${other.url}/respond`);
  expect(requests).toEqual([]);
});

test.each([
  ["https://files.slack.com/files-pri/T1-F1/download/a.pdf", true],
  ["https://hooks.slack.com/commands/1", true],
  ["http://files.slack.com/a.pdf", false],
  ["https://files.slack.com.example.org/a.pdf", false],
  ["https://files.slack.com@example.org/a.pdf", false],
  ["https://example-slack.com/a.pdf", false],
  ["F0001", false],
])("%s is Slack's: %s", (address, expected) => {
  expect(isSlackAddress(address, loadSettings({}))).toBe(expected);
});
