import ipaddr from "ipaddr.js";

export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

/** Servers often print 0.0.0.0 as their address, which also leads to this machine. */
export function isThisMachine(url: URL): boolean {
  const host = hostOf(url);
  if (!ipaddr.isValid(host)) return /(^|\.)localhost\.?$/.test(host);
  return ["loopback", "unspecified"].includes(ipaddr.process(host).range());
}

/** Whether a list of `host` and `host:port` entries names the link's host, or with `subdomains` a parent of it. */
export function isListed(url: URL, entries: string[], { subdomains = false } = {}): boolean {
  const port = url.port || (url.protocol === "https:" ? "443" : "80");
  return entries.some((entry) => {
    const wanted = subdomains ? entry.toLowerCase().replace(/^\*?\./, "") : entry.toLowerCase();
    const names = [url.hostname, hostOf(url), `${url.hostname}:${port}`];
    return names.some((name) => name === wanted || (subdomains && name.endsWith(`.${wanted}`)));
  });
}

/** Whether the host is written as an address inside one of the entries that are ranges, such as 10.0.0.0/8. */
export function isInRange(url: URL, entries: string[]): boolean {
  if (!ipaddr.isValid(hostOf(url))) return false;
  const address = ipaddr.process(hostOf(url));
  const ranges = entries.filter((entry) => ipaddr.isValidCIDR(entry)).map((entry) => ipaddr.parseCIDR(entry));
  return ranges.some((range) => range[0].kind() === address.kind() && address.match(range));
}
