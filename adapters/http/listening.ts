import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import ipaddr from "ipaddr.js";
import type { Finding } from "../../src/chat/adapter.ts";
import { CarrelError } from "../../src/errors.ts";
import { httpWords } from "../../src/wording/http.ts";

export interface Address {
  host: string;
  port: number | undefined;
}

const shown = ({ host, port }: Address): string => `${host.includes(":") ? `[${host}]` : host}:${port}`;
const codeOf = (error: unknown): string => String(error instanceof Error && "code" in error ? error.code : error);

export function listenFailure(address: Address, cause: unknown): CarrelError {
  return new CarrelError("http_cannot_listen", httpWords.cannotListen(shown(address), codeOf(cause)), { cause });
}

/** Takes the port for a moment, to see whether it can be had. */
export async function diagnose(address: Address): Promise<Finding[]> {
  const trial = createServer().listen(address);
  try {
    await once(trial, "listening");
    const isLocal = ipaddr.process((trial.address() as AddressInfo).address).range() === "loopback";
    const exposure: Finding[] = isLocal ? [] : [{ status: "warning", wording: httpWords.unencrypted }];
    return [{ status: "ok", wording: httpWords.canListen(shown(address)) }, ...exposure];
  } catch (error) {
    if (codeOf(error) === "EADDRINUSE") return [{ status: "warning", wording: httpWords.portTaken(shown(address)) }];
    return [{ status: "fault", wording: listenFailure(address, error).wording }];
  } finally {
    trial.close();
  }
}
