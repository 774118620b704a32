import { expect, test } from "vitest";
import { startLab } from "../support/lab.ts";

test("a command is answered after an outage that outlasts its retries and its explanation", async () => {
  const { chat, carrel, user, channel, rows } = await startLab({ env: { CARREL_RETRY_MS: "1" } });
  const outage = { isOn: true };
  const [listener] = chat.server.listeners("request");
  chat.server
    .off("request", listener)
    .on("request", (request, response) => (outage.isOn ? response.writeHead(503).end() : listener(request, response)));
  await chat.command({ user, channel, name: "library" });
  await expect.poll(async () => (await rows("jobs", { name: "server/turn" }))[0].failures).toBeGreaterThan(8);
  outage.isOn = false;
  await carrel.idle();
  expect(chat.messages()).toHaveLength(1);
});
