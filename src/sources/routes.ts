import type { Dispatcher } from "undici";
import type { Settings } from "../settings/settings.ts";
import { isListed, isLoopback, publicLookup, refusePrivateLiteral, refusePrivateName } from "./address-guard.ts";

export function proxyFor(url: URL, settings: Settings): string | undefined {
  const plain = settings.http_proxy ?? settings.HTTP_PROXY;
  const proxy = url.protocol === "https:" ? (settings.https_proxy ?? settings.HTTPS_PROXY ?? plain) : plain;
  const direct = (settings.no_proxy ?? settings.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
  if (!proxy || isLoopback(url) || direct.includes("*") || isListed(url, direct, { subdomains: true }))
    return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** Chooses how a request travels. Guarded and trusted requests never share a connection. */
export function createRoutes(settings: Settings): (url: URL, trusted: boolean) => Promise<Dispatcher> {
  const dispatchers = new Map<string, Dispatcher>();
  const timeout = settings.CARREL_HTTP_TIMEOUT_MS;

  return async (url, trusted) => {
    const guarded = !trusted && !isListed(url, settings.CARREL_ALLOWED_HOSTS);
    const proxy = proxyFor(url, settings);
    if (guarded) refusePrivateLiteral(url);
    if (guarded && proxy) await refusePrivateName(url);
    const { Agent, ProxyAgent } = await import("undici");
    const key = proxy ?? (guarded ? "guarded" : "trusted");
    const dispatcher =
      dispatchers.get(key) ??
      (proxy
        ? new ProxyAgent({ uri: proxy, connectTimeout: timeout })
        : new Agent({ connect: guarded ? { timeout, lookup: publicLookup } : { timeout } }));
    dispatchers.set(key, dispatcher);
    return dispatcher;
  };
}
