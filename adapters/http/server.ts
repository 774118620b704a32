import type { IncomingMessage } from "node:http";
import multipart from "@fastify/multipart";
import swagger from "@fastify/swagger";
import { type FastifyInstance, fastify } from "fastify";
import { type FastifyPluginAsyncZod, serializerCompiler, validatorCompiler } from "fastify-type-provider-zod";
import { z } from "zod";
import { CarrelError } from "../../src/errors.ts";
import { databaseAnswers } from "../../src/monitoring/in-time.ts";
import { randomId } from "../../src/storage/keys.ts";
import { httpWords } from "../../src/wording/http.ts";
import { type Api, authenticate } from "./api.ts";
import { sendFailure } from "./failures.ts";
import { libraryRoutes } from "./library-routes.ts";
import { openApiOptions } from "./openapi.ts";
import { failures } from "./schemas.ts";
import { followRoutes, submitRoutes } from "./task-routes.ts";
import { MAX_BODY_KB } from "./uploads.ts";

const UPLOAD_WITHIN_MS = 15 * 60_000;
const LINGER_MS = 3000;

/** A refused sender gets a moment to read the answer, which closing at once would lose, and is then cut off. */
function endUnread(request: IncomingMessage): void {
  if (request.complete) return;
  request.unpipe().resume();
  setTimeout(() => request.complete || request.destroy(), LINGER_MS).unref();
}

const openRoutes: FastifyPluginAsyncZod<{ api: Api }> = async (app, { api }) => {
  const probe = { security: [], response: { 200: z.object({ status: z.literal("ok") }), ...failures } };
  const ok = { status: "ok" } as const;
  app.get("/health", { schema: { ...probe, operationId: "health", summary: "The process is up" } }, async () => ok);
  app.get("/ready", { schema: { ...probe, operationId: "ready", summary: "The database answers" } }, async () => {
    if (!(await databaseAnswers(api.db))) throw new CarrelError("database_unreachable", httpWords.databaseDown);
    return ok;
  });
  app.get("/openapi.json", { schema: { hide: true } }, async () => app.swagger());
};

export async function createServer(api: Api): Promise<FastifyInstance> {
  const app = fastify({
    bodyLimit: MAX_BODY_KB * 1024,
    requestTimeout: UPLOAD_WITHIN_MS,
    forceCloseConnections: true,
    genReqId: randomId,
    frameworkErrors: (error, request, reply) => sendFailure(api, request, reply, error),
  });
  app.setValidatorCompiler(validatorCompiler);
  app.setSerializerCompiler(serializerCompiler);
  app.removeContentTypeParser("text/plain");
  app.setErrorHandler((error, request, reply) => sendFailure(api, request, reply, error));
  app.setNotFoundHandler(() => Promise.reject(new CarrelError("not_found", httpWords.noSuchRoute)));
  app.addHook("onRequest", async (_request, reply) => {
    reply.headers({ "cache-control": "no-store", "x-content-type-options": "nosniff" });
  });
  app.addHook("onResponse", async (request) => endUnread(request.raw));
  await app.register(swagger, openApiOptions);
  await app.register(multipart);
  await app.register(openRoutes, { api });
  await app.register(
    async (guarded) => {
      // Before any of the body is read.
      guarded.addHook("onRequest", (request) => authenticate(api, request));
      for (const routes of [submitRoutes, followRoutes, libraryRoutes]) await guarded.register(routes, { api });
    },
    { prefix: "/v1" },
  );
  return app;
}
