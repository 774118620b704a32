import { expect, test } from "vitest";
import { apiClient } from "../adapters/http/setup.ts";
import { tempFolder } from "../support/cli.ts";
import { runHere } from "../support/cli-here.ts";
import { freePort } from "../support/driver.ts";
import { ARXIV_ID, startLab, textOf } from "../support/lab.ts";

const TOKEN = /carrel_(\w+)_\w+/;

test("a token comes only in private, is stored nowhere, follows its person through a link, and can be revoked", async () => {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const { carrel, command, say, dm, colleague } = await startLab({ env: { CARREL_HTTP_PORT: String(port) } });
  expect(textOf(await command("token"))).toMatch(/^Tokens are secret/);
  expect(textOf(await command("clear"))).toMatch(/^Clearing is for one conversation/);
  const [token, id] = TOKEN.exec(textOf(await say("token new laptop", dm())));
  const me = apiClient(url, token);
  await command("read", ARXIV_ID, dm());
  expect((await me.get("/v1/library")).total).toBe(1);
  expect((await me.run({ command: "token" })).error.code).toBe("not_allowed");
  expect((await me.run({ command: "token", text: "list" })).results).toMatchObject([
    { tokens: [{ id, label: "laptop" }] },
  ]);

  const options = {
    env: { ...carrel.papers.env, MONGODB_URI: carrel.environment.MONGODB_URI },
    cwd: await tempFolder(),
  };
  const [issued] = (await runHere(["token"], { ...options, json: true })).lines;
  const script = apiClient(url, issued.token);
  const earlier = await script.run({ command: "library" });
  expect(earlier.results).toMatchObject([{ total: 0 }]);
  const [{ code }] = (await me.run({ command: "link" })).results;
  await script.run({ command: "link", text: code });
  expect((await script.get("/v1/library")).total).toBe(1);
  expect((await me.get(`/v1/tasks/${earlier.id}`)).http).toBe(200);

  const collections = await carrel.services.db.collections();
  const stored = JSON.stringify(await Promise.all(collections.map((collection) => collection.find().toArray())));
  expect(stored).toContain(id);
  for (const secret of [token, issued.token]) expect(stored).not.toContain(secret.slice(-32));

  expect(textOf(await command("token", `revoke ${id}`, dm(colleague)))).toContain("no such token");
  expect(textOf(await command("token", `revoke ${id}`, dm()))).toBe("Revoked 1 token.");
  expect([(await me.get("/v1/library")).http, (await script.get("/v1/library")).http]).toEqual([401, 200]);
  await command("token", "revoke all", dm());
  expect((await script.get("/v1/library")).http).toBe(401);
});
