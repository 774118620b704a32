import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Endpoint } from "../../src/models/endpoint.ts";
import { proxyFor } from "../../src/network/proxy.ts";
import { loadSettings } from "../../src/settings/settings.ts";
import { createHttp } from "../../src/sources/http.ts";
import { QUICK } from "../support/carrel.ts";
import { runCarrel, spawnCarrel, tempFolder } from "../support/cli.ts";
import { emptyDatabaseUri } from "../support/database.ts";
import { startDiscord } from "../support/discord/start-discord.ts";
import { freePort, listenOnLoopback } from "../support/driver.ts";
import { ARXIV_ID, isNote } from "../support/lab.ts";
import { startModelHub, tinyModel } from "../support/model-hub.ts";
import { startModelServer } from "../support/model-server.ts";
import { startPaperServices } from "../support/paper-services.ts";
import { SAMPLE, samplePaper } from "../support/pdf-fixtures.ts";
import { startProxy } from "../support/proxy.ts";
import { honestReply } from "../support/scripted-model.ts";
import { startSlack } from "../support/slack/start-slack.ts";
import { startTelegram } from "../support/telegram/start-telegram.ts";

const PATIENCE_MS = 90_000;

/** TEST_PROXY=socksUrl runs it over SOCKS5. */
test("with a proxy in .env, every connection of `serve` goes through it", { timeout: 240_000 }, async () => {
  const [proxy, cwd, pdf] = await Promise.all([startProxy(), tempFolder(), samplePaper()]);
  const chats = [await startSlack(), await startDiscord(), await startTelegram()];
  const papers = await startPaperServices();
  const model = await startModelServer({ reply: honestReply });
  const hub = await startModelHub({ "lab/tiny": tinyModel() });
  onTestFinished(async () => void (await Promise.all([papers.close(), model.close()])));
  papers.addArxiv({ id: ARXIV_ID, title: SAMPLE.title, authors: SAMPLE.authors, pdf });

  const database = new URL(await emptyDatabaseUri());
  proxy.hide("mongo", { uri: database.href });
  database.hostname = "mongo.carrel.test";
  for (const [name, value] of Object.entries({ ...proxy.socksOptions, directConnection: true }))
    database.searchParams.set(name, String(value));
  await writeFile(join(cwd, ".env"), `https_proxy=${proxy[process.env.TEST_PROXY ?? "url"]}\r\n`);
  const env = {
    ...QUICK,
    ...Object.assign({}, ...chats.map((chat) => proxy.hide(chat.platform, chat.env))),
    ...proxy.hide("papers", papers.env),
    ...proxy.hide("model", model.env),
    ...proxy.hide("hub", { HF_ENDPOINT: hub.url }),
    CARREL_ALLOW: chats.map((chat) => chat.env.CARREL_ALLOW).join(),
    CARREL_EMBEDDING_MODEL: "lab/tiny",
    CARREL_ENCODER_RUNTIME: "wasm",
    CARREL_CACHE_DIR: join(cwd, "cache"),
    CARREL_MODEL_REMOTE: "false",
    MONGODB_URI: database.href,
    NODE_EXTRA_CA_CERTS: proxy.certificatePath,
  };
  const carrel = spawnCarrel(["serve"], { env, cwd });
  const ended = once(carrel, "exit");
  onTestFinished(async () => {
    carrel.kill("SIGKILL");
    await ended;
  });
  let log = "";
  carrel.stderr.on("data", (chunk) => (log += chunk));
  await expect.poll(() => log, { timeout: PATIENCE_MS }).toContain('"serving"');

  const [slack] = chats;
  await slack.command({ user: slack.users[2], channel: slack.direct(slack.users[2]), name: "read", text: ARXIV_ID });
  await slack.waitFor(isNote, PATIENCE_MS);
  for (const chat of chats) {
    const [, user] = chat.users;
    await chat.say({ user, channel: chat.direct(user), files: [{ name: "paper.pdf", bytes: pdf }] });
  }
  for (const chat of chats) {
    const isTheirs = ({ channel }) => channel === chat.direct(chat.users[1]);
    await chat.waitFor((message) => isTheirs(message) && isNote(message), PATIENCE_MS);
  }

  const wanted = [
    /^WS slack/,
    /^POST slack\S+chat\.postMessage/,
    /^GET slack\S+\/files\//,
    /^WS discord/,
    /^POST discord\S+\/messages/,
    /^GET discord\S+\/attachments\//,
    /^POST telegram\S+getUpdates/,
    /^GET telegram\S+\/file\//,
    /^GET papers\S+\/pdf\//,
    /^POST model\S+\/chat\/completions/,
    /^GET hub\S+model\.safetensors/,
    /^TCP mongo/,
  ];
  await expect.poll(() => wanted.filter((pattern) => !proxy.seen.some((line) => pattern.test(line)))).toEqual([]);
  // Each stand-in refuses a body that the way through the proxy has garbled.
  for (const chat of chats)
    await chat.waitFor(({ files }) => files.some(({ bytes }) => Buffer.from(bytes).includes("PNG")), PATIENCE_MS);
  expect(log).not.toMatch(/p%40ss|p@ss/);
  carrel.kill("SIGTERM");
  expect(await ended).toEqual([0, null]);
});

test("this machine, and what NO_PROXY names, are reached directly", async () => {
  const settings = loadSettings({ HTTP_PROXY: "proxy:3128", no_proxy: ".a.test, b.test:8443,10.0.0.0/8 fd00::1" });
  const direct = "x.a.test a.test b.test:8443 10.1.2.3 [fd00::1] localhost ollama.localhost 127.0.0.2 [::1] 0.0.0.0";
  const proxied = ["b.test", "xa.test", "192.0.2.1", "[fd00::2]", "localhost.test"];
  const hosts = [...direct.split(" "), ...proxied];
  expect(hosts.filter((host) => proxyFor(new URL(`https://${host}`), settings))).toEqual(proxied);
  expect(proxyFor(new URL("http://b.test"), loadSettings({ HTTPS_PROXY: "proxy:3128" }))).toBeUndefined();

  const proxy = await listenOnLoopback((_request, response) => response.writeHead(502).end());
  const local = await listenOnLoopback((_request, response) => response.end("here"));
  onTestFinished(async () => void (await Promise.all([proxy.close(), local.close()])));
  const endpoint = new Endpoint(loadSettings({ HTTP_PROXY: proxy.url, OPENAI_BASE_URL: local.url }));
  expect(await endpoint.send(local.url, { timeoutMs: 30_000, attempts: 1 })).toBe("here");
});

test("a fault at the proxy is called that, and its password is never shown", async () => {
  const proxy = await startProxy();
  const request = { url: "https://papers.carrel.test/a", service: "S", attempts: 1, signal: AbortSignal.any([]) };
  const through = (HTTPS_PROXY) => createHttp(loadSettings({ HTTPS_PROXY }), { awaitTurn() {} })(request);
  await expect(through(proxy.url)).rejects.toThrow("the proxy answered HTTP 403");
  await expect(through(proxy.url.replace("lab:", "other:"))).rejects.toThrow("the proxy wants a valid name");
  // It does not speak TLS.
  await expect(through(proxy.url.replace("http:", "https:"))).rejects.toThrow(/the proxy at \S+ cannot be reached/);
  await expect(through(`socks5://127.0.0.1:${await freePort()}`)).rejects.toThrow(/the proxy at \S+ cannot be reached/);
  const asksForLogin = await listenOnLoopback((_, response) => response.writeHead(407).end());
  onTestFinished(() => asksForLogin.close());
  const plain = createHttp(loadSettings({ HTTP_PROXY: asksForLogin.url }), { awaitTurn() {} });
  await expect(plain({ ...request, url: "http://papers.carrel.test/a" })).rejects.toThrow("wants a valid name");

  for (const HTTPS_PROXY of ["http://lab:12#34@proxy:3128", "http://lab:50%@proxy", "ftp://proxy", "http://"])
    expect(() => proxyFor(new URL(request.url), { HTTPS_PROXY })).toThrow(/^HTTPS_PROXY is no proxy address/);
  const env = { http_proxy: "http://lab:secret/word@proxy:3128" };
  const { stderr, status } = await runCarrel(["parse", "a.pdf"], { env, cwd: await tempFolder() });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^http_proxy is no proxy address(?!.*secret)/s)]);
});
