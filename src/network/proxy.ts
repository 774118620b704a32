import { CarrelError } from "../errors.ts";
import type { Settings } from "../settings/settings.ts";
import { networkWords } from "../wording/network.ts";
import { isInRange, isListed, isThisMachine } from "./hosts.ts";

/** Each list is in order of precedence. */
const FOR_PLAIN = ["http_proxy", "HTTP_PROXY"] as const;
const FOR_SECURE = ["https_proxy", "HTTPS_PROXY", ...FOR_PLAIN] as const;

export type ProxySettings = Pick<Settings, (typeof FOR_SECURE)[number] | "no_proxy" | "NO_PROXY">;

function isDecodable(text: string): boolean {
  try {
    return typeof decodeURIComponent(text) === "string";
  } catch {
    return false;
  }
}

/** The first of these settings that has a value. The error leaves the value out, as it may hold a password. */
function firstProxy(names: typeof FOR_PLAIN | typeof FOR_SECURE, settings: ProxySettings): string | undefined {
  const name = names.find((one) => settings[one]);
  if (!name) return undefined;
  const given = settings[name] ?? "";
  const url = URL.parse(given.includes("://") ? given.replace(/^socks5h?:|^socks:/i, "socks5:") : `http://${given}`);
  // A bare "#", "?" or "/" in a password ends the host early, and would send the rest to a stranger.
  const isWhole = url?.hostname && !`${url.pathname}${url.search}${url.hash}`.includes("@");
  if (isWhole && /^(https?|socks5):$/.test(url.protocol) && isDecodable(`${url.username}:${url.password}`))
    return url.href;
  throw new CarrelError("bad_setting", networkWords.badProxy(name));
}

/** Throws if a proxy's address cannot be used. */
export function hasProxy(settings: ProxySettings): boolean {
  return [firstProxy(FOR_SECURE, settings), firstProxy(FOR_PLAIN, settings)].some(Boolean);
}

/** The proxy on the way to an http or https address, if there is one. */
export function proxyFor(url: URL, settings: ProxySettings): string | undefined {
  const direct = (settings.no_proxy ?? settings.NO_PROXY ?? "").split(/[\s,]+/).filter(Boolean);
  if (isThisMachine(url) || direct.includes("*")) return undefined;
  if (isListed(url, direct, { subdomains: true }) || isInRange(url, direct)) return undefined;
  return firstProxy(url.protocol === "https:" ? FOR_SECURE : FOR_PLAIN, settings);
}

export class ProxyUnreachable extends Error {}

/** A few words on what the proxy did, if a request failed there rather than at its destination. */
export function proxyFault(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (error instanceof ProxyUnreachable) return error.message;
  const status = /^Proxy (?:response|Authentication Required) \((\d+)\)/.exec(error.message)?.[1];
  if (!status) return proxyFault(error.cause);
  return status === "407" ? "the proxy wants a valid name and password" : `the proxy answered HTTP ${status}`;
}
