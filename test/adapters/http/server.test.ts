import { once } from "node:events";
import { request } from "node:http";
import { json } from "node:stream/consumers";
import { MongoClient } from "mongodb";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { keepFile } from "../../../adapters/http/kept-files.ts";
import { createServer } from "../../../adapters/http/server.ts";
import { sweep } from "../../../adapters/http/tasks.ts";
import { notice } from "../../../src/chat/cards.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { freePort } from "../../support/driver.ts";
import { apiClient, form, startApi } from "./setup.ts";

const FORM = "multipart/form-data; boundary=edge";
const FILE_OPENING = '--edge\r\nContent-Disposition: form-data; name="files"; filename="big.pdf"\r\n\r\n';

test("the server describes itself, guards every route, and refuses bad requests clearly", async () => {
  const env = { CARREL_MAX_PDF_MB: "1", CARREL_REQUESTS_PER_MINUTE: "2" };
  const { carrel, url, me, filesKept } = await startApi({ env });
  const { db, outbox } = carrel.services;
  const stranger = apiClient(url);
  for (const path of ["/health", "/ready"]) expect(await stranger.get(path)).toEqual({ http: 200, status: "ok" });

  const { paths } = await stranger.get("/openapi.json");
  const { content } = paths["/v1/tasks"].post.requestBody;
  expect(content["application/json"].schema.properties.command.enum).toContain("read");
  expect(content["multipart/form-data"].schema.properties).toHaveProperty("files");
  const guarded = Object.entries(paths).filter(([path]) => path.startsWith("/v1/"));
  expect(guarded).toHaveLength(9);
  for (const [path, operations] of guarded) {
    for (const client of [stranger, apiClient(url, `${me.token}0`)]) {
      const refusal = await client.call(Object.keys(operations)[0].toUpperCase(), path.replace(/[{}]/g, ""));
      expect(refusal).toMatchObject({ http: 401, error: { code: "unauthorized" } });
    }
  }

  const file = ["a.pdf", "%PDF-"];
  const refusals = [
    [me.get("/nowhere"), 404, "not_found"],
    [me.get("/v1/tasks/%zz"), 400, "bad_request"],
    [me.get("/v1/library?limit=0"), 400, "bad_request"],
    [me.run({}), 400, "bad_request"],
    [me.run(undefined), 400, "bad_request"],
    [me.run({ command: "fly" }), 400, "bad_request"],
    [me.run({ command: "read", text: { $ne: "" } }), 400, "bad_request"],
    [me.run({ command: "read", uploads: [{ handle: "pdf/1" }] }), 400, "bad_request"],
    [me.run("{", { "content-type": "application/json" }), 400, "bad_request"],
    [me.run("read", { "content-type": "text/plain" }), 415, "unsupported_media_type"],
    [me.run({ text: "x".repeat(70_000) }), 413, "body_too_large"],
    [me.run(`${FILE_OPENING}cut short`, { "content-type": FORM }), 400, "bad_request"],
    [me.run("x", { "content-type": "multipart/form-data" }), 400, "bad_request"],
    [me.run(form({ command: "fly" }, file)), 400, "bad_request"],
    [me.run(form({ command: "library" }, file)), 400, "bad_request"],
    [me.run(form({}, ...Array(21).fill(file))), 413, "too_many_files"],
    [me.run(form({}, file, ["b.pdf", new Uint8Array(1024 * 1024 + 1)])), 413, "file_too_large"],
    [me.ask("a b", { question: "Why?" }), 400, "bad_request"],
  ];
  expect(await Promise.all(refusals.map(([answer]) => answer))).toEqual(
    refusals.map(([, http, code]) => ({ http, error: { code, message: expect.any(String) } })),
  );
  expect(await filesKept()).toBe(0);

  const headers = { authorization: `Bearer ${me.token}`, "content-type": FORM };
  const endless = request(`${url}/v1/tasks`, { method: "POST", headers });
  endless.write(FILE_OPENING + "x".repeat(2 * 1024 * 1024));
  const [response] = await once(endless, "response");
  expect((await json(response)).error.code).toBe("file_too_large");
  endless.destroy();

  for (let searches = 0; searches < 2; searches++) await me.get("/v1/library/search?q=x");
  const throttled = await me.send("GET", "/v1/library/search?q=x");
  expect([throttled.status, Number(throttled.headers.get("retry-after")) > 0]).toEqual([429, true]);

  const { id } = await me.run({ command: "help" });
  const table = { kind: "file", name: "t.csv", mediaType: "text/csv", data: Buffer.from("a,b") };
  const envelope = { key: `${id}:table`, place: { platform: "http", channel: "c" }, requestId: id, owner: "" };
  await outbox.post(envelope, { blocks: [table] });
  const [offered] = (await me.get(`/v1/tasks/${id}`)).messages.flatMap(({ files }) => files);
  expect(await (await me.send("GET", `/v1/tasks/${id}/files/${offered.id}`)).text()).toBe("a,b");
  await outbox.show(envelope, notice("No table."));
  await keepFile(db, "http/upload/abandoned", Buffer.from("x"), new Date(0));
  await sweep(db);
  expect(await filesKept()).toBe(0);
});

test("with the database down the server is healthy but not ready, and no token is called invalid", async () => {
  const client = new MongoClient(`mongodb://127.0.0.1:${await freePort()}`, { serverSelectionTimeoutMS: 50 });
  const server = await createServer({ db: client.db(), settings: loadSettings({}), log: pino({ level: "silent" }) });
  onTestFinished(() => Promise.all([server.close(), client.close()]));
  const me = apiClient(await server.listen({ host: "127.0.0.1", port: 0 }), "any");
  expect((await me.get("/health")).http).toBe(200);
  for (const path of ["/v1/library", "/ready"]) {
    expect(await me.get(path)).toMatchObject({ http: 503, error: { code: "database_unreachable" } });
  }
});
