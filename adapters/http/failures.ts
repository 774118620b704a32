import type { FastifyReply, FastifyRequest } from "fastify";
import { explain } from "../../src/chat/failure.ts";
import { CarrelError } from "../../src/errors.ts";
import { isPassingTrouble } from "../../src/storage/job.ts";
import { httpWords } from "../../src/wording/http.ts";
import { type Api, languageFor } from "./api.ts";
import { MAX_BODY_KB } from "./uploads.ts";

const STATUSES: Record<string, number> = {
  unauthorized: 401,
  not_found: 404,
  idempotency_conflict: 409,
  body_too_large: 413,
  file_too_large: 413,
  too_many_files: 413,
  unsupported_media_type: 415,
  rate_limited: 429,
  internal: 500,
  database_unreachable: 503,
};

function failureOf(error: unknown, requestId: string): CarrelError {
  if (isPassingTrouble(error)) return new CarrelError("database_unreachable", httpWords.databaseDown);
  if (error instanceof Error && "statusCode" in error && Number(error.statusCode) < 500) {
    if (error.statusCode === 413) return new CarrelError("body_too_large", httpWords.bodyTooLarge(MAX_BODY_KB));
    if (error.statusCode === 415) return new CarrelError("unsupported_media_type", httpWords.wrongMediaType);
    return new CarrelError("bad_request", httpWords.badRequest(error.message));
  }
  return explain(error, requestId);
}

/** Logs a failure, and words it for the asker. The log names the route and never the address, which may hold anything. */
export function describeFailure(api: Api, request: FastifyRequest, error: unknown) {
  const { code, wording, retryAfterMs } = failureOf(error, request.id);
  const status = STATUSES[code] ?? 400;
  const context = { requestId: request.id, route: request.routeOptions.url, code };
  if (status >= 500) api.log.error({ ...context, err: error }, "an API request failed");
  else api.log.debug(context, "an API request was refused");
  return { status, retryAfterMs, body: { error: { code, message: wording[languageFor(api, request)] } } };
}

export function sendFailure(api: Api, request: FastifyRequest, reply: FastifyReply, error: unknown): void {
  const { status, retryAfterMs, body } = describeFailure(api, request, error);
  if (status === 401) reply.header("www-authenticate", "Bearer");
  if (retryAfterMs) reply.header("retry-after", Math.ceil(retryAfterMs / 1000));
  reply.code(status).send(body);
}
