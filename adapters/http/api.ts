import type { FastifyRequest } from "fastify";
import type { Inbox } from "../../src/chat/adapter.ts";
import { CarrelError } from "../../src/errors.ts";
import { type Bearer, bearerOf } from "../../src/library/tokens.ts";
import type { Services } from "../../src/services.ts";
import { httpWords } from "../../src/wording/http.ts";
import type { Language } from "../../src/wording/phrase.ts";

/** What the routes of one running server share. */
export interface Api extends Pick<Services, "db" | "settings" | "log"> {
  inbox: Inbox;
  stopping: AbortSignal;
}

const bearers = new WeakMap<FastifyRequest, Bearer>();

const unauthorized = (): CarrelError => new CarrelError("unauthorized", httpWords.unauthorized);

export async function authenticate({ db }: Api, request: FastifyRequest): Promise<void> {
  const [, token] = /^Bearer +(\S+) *$/i.exec(request.headers.authorization ?? "") ?? [];
  const bearer = token && (await bearerOf(db, token));
  if (!bearer) throw unauthorized();
  bearers.set(request, bearer);
}

export function askerOf(request: FastifyRequest): Bearer {
  const bearer = bearers.get(request);
  if (!bearer) throw unauthorized();
  return bearer;
}

export function languageFor({ settings }: Api, request: FastifyRequest): Language {
  return bearers.get(request)?.person.language ?? settings.CARREL_LANGUAGE;
}
