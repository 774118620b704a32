import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { loadSettings } from "../../src/settings/settings.ts";
import { isPublicAddress, mayAskProxyFor } from "../../src/sources/address-guard.ts";
import { createHttp, retryAfterMs } from "../../src/sources/http.ts";

async function serve(handle) {
  const seen = [];
  const server = createServer((request, response) => handle(request, response, seen.push(request)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  const { port } = server.address();
  return { server, seen, port, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

function client(env = {}) {
  const get = createHttp(loadSettings({ CARREL_RETRY_MS: "1", ...env }), { awaitTurn() {}, holdBack() {} });
  return (url, more = {}) => get({ url, signal: new AbortController().signal, ...more });
}
const ok = (_request, response) => response.end("ok");
const redirectTo = (location) => (_request, response) => response.writeHead(302, { location }).end();

test("only public addresses pass", () => {
  const ipv4 = [
    "127.0.0.1",
    "10.1.2.3",
    "172.16.0.1",
    "192.168.1.1",
    "169.254.1.1",
    "100.64.0.1",
    "0.0.0.0",
    "224.0.0.1",
  ];
  const ipv6 = ["::", "::1", "fe80::1", "fd00::1", "::ffff:10.0.0.1", "::a00:1", "64:ff9b::a00:1", "2002:a00:1::", "x"];
  expect([...ipv4, ...ipv6].filter(isPublicAddress)).toEqual([]);
  const open = ["151.101.3.42", "172.32.0.1", "2a04:4e42::810", "64:ff9b::9765:32a"];
  expect(open.filter(isPublicAddress)).toEqual(open);
});

test("a proxy's placeholder for a name is passed on to it, but is no address to connect to", () => {
  const answers = [[], ["198.18.0.5"], ["2a04:4e42::810", "198.19.255.1"], ["198.18.0.5", "10.0.0.1"], ["::1"]];
  expect(answers.map(mayAskProxyFor)).toEqual([true, true, true, false, false]);
  expect(isPublicAddress("198.18.0.5")).toBe(false);
});

test("a link to this machine is refused however it is spelt, even after a trusted request", async () => {
  const { port, seen } = await serve(ok);
  const get = client();
  await get(`http://localhost:${port}`, { service: "Trusted" });
  for (const host of ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "[::ffff:127.0.0.1]"]) {
    await expect(get(`http://${host}:${port}/a.pdf`)).rejects.toMatchObject({
      code: "private_address",
      temporary: false,
    });
  }
  expect(seen).toHaveLength(1);
});

test("every redirect is guarded, and a key stays with its service", async () => {
  const inner = await serve(ok);
  const outer = await serve(redirectTo(inner.url));
  const refused = { code: "private_address" };
  await expect(client({ CARREL_ALLOWED_HOSTS: outer.host })(outer.url)).rejects.toMatchObject(refused);
  await expect(client()(outer.url, { service: "Trusted" })).rejects.toMatchObject(refused);
  expect(inner.seen).toEqual([]);

  await client({ CARREL_ALLOWED_HOSTS: "127.0.0.1" })(outer.url, { headers: { "x-api-key": "k" } });
  expect(outer.seen.at(-1).headers["x-api-key"]).toBe("k");
  expect(inner.seen[0].headers["x-api-key"]).toBeUndefined();
  expect(inner.seen[0].headers["user-agent"]).toMatch(/^Carrel\//);
});

test.each([
  ["too_many_redirects", redirectTo("/again"), 9],
  ["bad_link", redirectTo("data:text/plain,x"), 1],
  ["file_too_large", (_, response) => response.writeHead(200, { "content-length": 2 ** 21 }).write("x"), 1],
  ["file_too_large", (_, response) => response.write(Buffer.alloc(2 ** 20 + 1)), 1],
  ["source_unavailable", (_, response) => response.writeHead(500).end(), 3],
  [
    "source_unavailable",
    (_, response) => response.writeHead(200, { "content-length": 9 }).write("x", () => response.destroy()),
    3,
  ],
  ["source_rate_limited", (_, response) => response.writeHead(429, { "retry-after": "3600" }).end(), 1],
])("gives up with %s (case %#)", async (code, handle, requests) => {
  const { url, host, seen } = await serve(handle);
  await expect(client({ CARREL_ALLOWED_HOSTS: host, CARREL_MAX_PDF_MB: "1" })(url)).rejects.toMatchObject({ code });
  expect(seen).toHaveLength(requests);
});

test("retries until the service recovers", async () => {
  const { url } = await serve((_, response, nth) => response.writeHead(nth < 3 ? 503 : 200).end("ok"));
  expect(String((await client()(url, { service: "S" })).bytes)).toBe("ok");
  expect(["2", "soon", "Thu, 01 Jan 2015 00:00:00 GMT"].map(retryAfterMs)).toEqual([2000, undefined, 0]);
});

test("silence times out, and a cancelled request is no outage", async () => {
  const { url } = await serve(() => {});
  const silent = client({ CARREL_HTTP_TIMEOUT_MS: "20" })(url, { service: "S", attempts: 1 });
  await expect(silent).rejects.toMatchObject({ temporary: true, message: expect.stringContaining("timed out") });
  const cancelled = client()(url, { service: "S", signal: AbortSignal.timeout(20) });
  await expect(cancelled).rejects.toMatchObject({ name: "TimeoutError" });
});

test("goes through the proxy, which opens no way to private hosts", async () => {
  const proxy = await serve(ok);
  const inner = await serve(ok);
  const get = client({ HTTP_PROXY: proxy.url, CARREL_ALLOWED_HOSTS: "papers.test" });
  expect(String((await get("http://papers.test/a.pdf")).bytes)).toBe("ok");
  for (const host of ["intranet", "wiki.internal", inner.host, `localhost:${inner.port}`])
    await expect(get(`http://${host}/a.pdf`)).rejects.toMatchObject({ code: "private_address" });
  expect([...proxy.seen, ...inner.seen].map(({ url }) => url)).toEqual(["http://papers.test/a.pdf"]);
});
