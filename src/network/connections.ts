/** The ways out of this process, one for each kind of client that the SDKs use. Each obeys the proxy settings. */
import type { Agent as NodeAgent } from "node:http";
import type { Agent, buildConnector, Dispatcher, ProxyAgent } from "undici";
import { hasProxy, type ProxySettings, ProxyUnreachable, proxyFor } from "./proxy.ts";

type Undici = typeof import("undici");
type Options = Pick<Agent.Options, "connectTimeout" | "headersTimeout" | "bodyTimeout" | "allowH2"> &
  Pick<ProxyAgent.Options, "proxyTunnel">;

/** Otherwise a proxy that is down or misspelt would look like a fault of the destination. */
function blamingProxy(connect: buildConnector.connector, host: string): buildConnector.connector {
  return (target, done) =>
    connect(target, (error, socket) => {
      if (!error) return done(null, socket);
      const code = "code" in error ? error.code : error.name;
      done(new ProxyUnreachable(`the proxy at ${host} cannot be reached: ${code}`), null);
    });
}

function proxyAgent(undici: Undici, uri: string, options: Options): Dispatcher {
  const { protocol, host } = new URL(uri);
  const connect = blamingProxy(undici.buildConnector({ timeout: options.connectTimeout }), host);
  if (protocol === "socks5:") return new undici.Socks5ProxyAgent(uri, { ...options, connect });
  return new undici.ProxyAgent({ ...options, uri, clientFactory: (origin) => new undici.Pool(origin, { connect }) });
}

/** For undici. It chooses for each request, so a redirect goes its own way. */
export async function createDispatcher(settings: ProxySettings, options: Options = {}): Promise<Dispatcher> {
  const undici = await import("undici");
  const proxies = new Map<string, Dispatcher>();
  return new undici.Agent(options).compose((direct) => (request, handler) => {
    const proxy = proxyFor(new URL(request.origin ?? ""), settings);
    if (!proxy) return direct(request, handler);
    const agent = proxies.get(proxy) ?? proxyAgent(undici, proxy, options);
    proxies.set(proxy, agent);
    return agent.dispatch(request, handler);
  });
}

const dispatchers = new WeakMap<ProxySettings, Promise<unknown>>();

async function dispatcherForFetch(settings: ProxySettings): Promise<unknown> {
  // Node's fetch is an older copy of undici.
  return new (await import("undici")).Dispatcher1Wrapper(await createDispatcher(settings));
}

/** Node's own `fetch`, whose FormData the SDKs send. */
export function fetcher(settings: ProxySettings): typeof fetch {
  return async (input, init) => {
    if (!hasProxy(settings)) return fetch(input, init);
    if (!dispatchers.has(settings)) dispatchers.set(settings, dispatcherForFetch(settings));
    return fetch(input, { ...init, dispatcher: await dispatchers.get(settings) } as RequestInit);
  };
}

/** For clients of node:http. The function gives nothing for an address that is reached directly. */
export async function loadProxyAgents(settings: ProxySettings): Promise<(url: URL) => NodeAgent | undefined> {
  const [{ HttpsProxyAgent }, { SocksProxyAgent }] = await Promise.all([
    import("https-proxy-agent"),
    import("socks-proxy-agent"),
  ]);
  return (url) => {
    const proxy = proxyFor(url, settings);
    if (!proxy) return undefined;
    // With the "h", the proxy looks the name up, as it does for undici.
    return proxy.startsWith("socks5:")
      ? new SocksProxyAgent(proxy.replace("socks5:", "socks5h:"))
      : new HttpsProxyAgent(proxy);
  };
}
