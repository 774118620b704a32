import http, { type RequestOptions } from "node:http";
import https from "node:https";
import { loadProxyAgents } from "../../src/network/connections.ts";
import { hasProxy, type ProxySettings } from "../../src/network/proxy.ts";

/**
 * The SDK has no option for its gateway's agent, and its WebSocket library ignores Node's global one. So the
 * library's handshakes, and no other request, are given an agent on their way into Node. Returns the way to stop.
 */
export async function proxyWebSockets(settings: ProxySettings): Promise<() => void> {
  if (!hasProxy(settings)) return () => {};
  const agentFor = await loadProxyAgents(settings);
  const undo = Object.entries({ http, https }).map(([scheme, client]) => {
    const { request } = client;
    client.request = (...args: unknown[]) => {
      const options = args[0] as RequestOptions;
      const { host, port, headers, agent } = options;
      if (!agent && headers && "Sec-WebSocket-Key" in headers)
        options.agent = agentFor(new URL(`${scheme}://${host?.includes(":") ? `[${host}]` : host}:${port}`));
      return Reflect.apply(request, client, args);
    };
    return () => Object.assign(client, { request });
  });
  return () => {
    for (const restore of undo) restore();
  };
}
