import { lookup } from "node:dns/promises";
import type { LookupFunction } from "node:net";
import ipaddr from "ipaddr.js";
import type { Dispatcher } from "undici";
import { CarrelError } from "../errors.ts";
import { createDispatcher } from "../network/connections.ts";
import { hostOf, isListed } from "../network/hosts.ts";
import { proxyFor } from "../network/proxy.ts";
import type { Settings } from "../settings/settings.ts";
import { sourceWords } from "../wording/sources.ts";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");
const LOCAL_NAME = /^[^.]*\.?$|\.(?:localhost|local|internal|home\.arpa)\.?$/;

const refusal = (host: string): CarrelError => new CarrelError("private_address", sourceWords.privateAddress(host));

export function isPublicAddress(address: string): boolean {
  if (!ipaddr.isValid(address)) return false;
  const parsed = ipaddr.process(address);
  if (parsed.kind() === "ipv4") return parsed.range() === "unicast";
  // A network with only IPv6 reaches IPv4 hosts through addresses that end in theirs.
  if (parsed.range() === "rfc6052") return isPublicAddress(parsed.toByteArray().slice(12).join("."));
  return parsed.range() === "unicast" && parsed.match(GLOBAL_IPV6);
}

/** A host written as an address is never looked up, so `publicLookup` would not see it. */
function refusePrivateLiteral(url: URL): void {
  if (ipaddr.isValid(hostOf(url)) && !isPublicAddress(hostOf(url))) throw refusal(url.host);
}

/** The socket connects to the very addresses checked here, so a name cannot change its answer in between. */
const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }).then(
    (found) => {
      const [first] = found;
      if (!first || !found.every(({ address }) => isPublicAddress(address))) done(refusal(hostname), []);
      else if (options.all) done(null, found);
      else done(null, first.address, first.family);
    },
    (error) => done(error, []),
  );
};

/** Clash and Surge answer every name from this range, and look it up themselves when they connect. */
const PROXY_PLACEHOLDERS = ipaddr.parseCIDR("198.18.0.0/15");

export function mayAskProxyFor(addresses: string[]): boolean {
  const isPlaceholder = (address: string): boolean =>
    ipaddr.IPv4.isValid(address) && ipaddr.parse(address).match(PROXY_PLACEHOLDERS);
  return addresses.every((address) => isPublicAddress(address) || isPlaceholder(address));
}

/** A proxy makes the connection itself, so the name is judged beforehand. Closed networks resolve no public names. */
async function refusePrivateName(url: URL): Promise<void> {
  const host = hostOf(url);
  if (ipaddr.isValid(host)) return;
  if (LOCAL_NAME.test(host)) throw refusal(host);
  const found = await lookup(host, { all: true }).catch(() => []);
  if (!mayAskProxyFor(found.map(({ address }) => address))) throw refusal(host);
}

/** Chooses how a request travels. One that is not trusted never uses a trusted one's direct connection. */
export function createGuard(settings: Settings): (url: URL, trusted: boolean) => Promise<Dispatcher> {
  const timeout = settings.CARREL_HTTP_TIMEOUT_MS;
  let open: Promise<Dispatcher> | undefined;
  let publicOnly: Promise<Dispatcher> | undefined;

  return async (url, trusted) => {
    if (!trusted && !isListed(url, settings.CARREL_ALLOWED_HOSTS)) {
      refusePrivateLiteral(url);
      if (!proxyFor(url, settings)) {
        publicOnly ??= import("undici").then(({ Agent }) => new Agent({ connect: { timeout, lookup: publicLookup } }));
        return publicOnly;
      }
      await refusePrivateName(url);
    }
    open ??= createDispatcher(settings, { connectTimeout: timeout });
    return open;
  };
}
