import { Readable } from "node:stream";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";
import { z } from "zod";
import { commandListings } from "../../src/commands/registry.ts";
import { CarrelError } from "../../src/errors.ts";
import { readBlob } from "../../src/storage/blobs.ts";
import { httpWords } from "../../src/wording/http.ts";
import { type Api, askerOf } from "./api.ts";
import { resultBlob } from "./cards.ts";
import { describeFailure } from "./failures.ts";
import { conversationName, failures, idempotency, type TaskView, taskView, waiting, words } from "./schemas.ts";
import { cardsOf, ownTask, type Submission, submit, type Task, type Upload, watch } from "./tasks.ts";
import { discardUploads, receiveForm } from "./uploads.ts";

/** Proxies close a connection that has been silent for a minute or less. */
const HEARTBEAT_MS = 15_000;

const ofTask = z.object({ id: z.string() });
const ofConversation = z.object({ name: conversationName });
const submitting = {
  headers: idempotency,
  querystring: waiting,
  response: { 200: taskView.describe("Finished."), 202: taskView.describe("Stored, and running."), ...failures },
};

type Submitted = FastifyRequest<{ Querystring: z.infer<typeof waiting> }>;

function untilGone(api: Api, reply: FastifyReply): AbortSignal {
  const left = new AbortController();
  reply.raw.once("close", () => left.abort());
  return AbortSignal.any([left.signal, api.stopping]);
}

async function awaited(api: Api, reply: FastifyReply, task: Task, seconds: number): Promise<TaskView> {
  const deadline = Date.now() + seconds * 1000;
  let latest: TaskView | undefined;
  for await (latest of watch(api.db, task, untilGone(api, reply))) if (Date.now() >= deadline) break;
  return latest as TaskView;
}

async function start(api: Api, request: Submitted, reply: FastifyReply, submission: Submission): Promise<TaskView> {
  const key = request.headers["idempotency-key"]?.toString();
  const task = await submit(api.db, api.inbox, askerOf(request).account, submission, key);
  const view = await awaited(api, reply, task, request.query.wait);
  reply.code(view.status === "running" ? 202 : 200).header("location", `/v1/tasks/${task._id}`);
  return view;
}

async function* eventsOf(api: Api, request: FastifyRequest, task: Task, signal: AbortSignal): AsyncGenerator<string> {
  let sent = { data: "", at: 0 };
  try {
    for await (const view of watch(api.db, task, signal)) {
      const data = JSON.stringify(view);
      if (data === sent.data && Date.now() - sent.at < HEARTBEAT_MS) continue;
      yield data === sent.data ? ":\n\n" : `event: ${view.status}\ndata: ${data}\n\n`;
      sent = { data, at: Date.now() };
    }
  } catch (error) {
    yield `event: error\ndata: ${JSON.stringify(describeFailure(api, request, error).body)}\n\n`;
  }
}

export const submitRoutes: FastifyPluginAsyncZod<{ api: Api }> = async (app, { api }) => {
  const commands = commandListings();
  const uploadsOf = new WeakMap<FastifyRequest, Upload[]>();
  const body = z.strictObject({
    command: z
      .enum(commands.map(({ name }) => name))
      .optional()
      .describe("Without one, `text` is an ordinary message, such as the reply that a button asked for."),
    text: words.default("").describe("What would follow the command in a chat."),
    conversation: conversationName.optional(),
  });

  app.post("/tasks", {
    schema: { ...submitting, operationId: "submitTask", summary: "Run a command, with PDFs if it is a form", body },
    async preValidation(request) {
      if (!request.isMultipart()) return;
      const { fields, uploads } = await receiveForm(api, request);
      uploadsOf.set(request, uploads);
      Object.assign(request, { body: fields });
    },
    async onError(request, _reply, error) {
      // After any other failure the event may have been stored, and then needs its files.
      if (error instanceof CarrelError || error.validation) await discardUploads(api, uploadsOf.get(request) ?? []);
    },
    handler(request, reply) {
      const { command, text } = request.body;
      const uploads = uploadsOf.get(request) ?? [];
      if (!command && !text && uploads.length === 0) throw new CarrelError("bad_request", httpWords.emptyTask);
      const takesFile = command === "ask" || commands.some(({ name, takesFile }) => name === command && takesFile);
      if (command && uploads.length > 0 && !takesFile)
        throw new CarrelError("bad_request", httpWords.takesNoFile(command));
      return start(api, request, reply, { ...request.body, uploads });
    },
  });

  app.post("/tasks/:id/buttons/:button", {
    schema: {
      ...submitting,
      operationId: "pressButton",
      summary: "Press one of a task's buttons, which starts a task of its own",
      params: ofTask.extend({ button: z.string() }),
    },
    async handler(request, reply) {
      const { id, button: buttonId } = request.params;
      const task = await ownTask(api.db, askerOf(request), id);
      const card = (await cardsOf(api.db, task)).find(({ offered }) => offered.includes(buttonId));
      if (!card) throw new CarrelError("not_found", httpWords.notInTask);
      const press = { messageId: card._id, buttonId, place: task.place, revision: card.revision };
      return start(api, request, reply, { press, conversation: task.conversation });
    },
  });

  app.post("/conversations/:name/questions", {
    schema: {
      ...submitting,
      operationId: "ask",
      summary: "Ask within a conversation",
      params: ofConversation,
      body: z.strictObject({
        question: words.min(1),
        paper: words
          .min(1)
          .optional()
          .describe("An id, arXiv id, DOI or title. By default, the conversation's papers, or else the library."),
      }),
    },
    handler(request, reply) {
      const { question, paper } = request.body;
      const text = paper ? `--paper "${paper.replace(/["“”]/g, " ")}" ${question}` : question;
      return start(api, request, reply, { command: "ask", text, conversation: request.params.name });
    },
  });

  app.delete("/conversations/:name", {
    schema: { ...submitting, operationId: "clear", summary: "Clear a conversation", params: ofConversation },
    handler: (request, reply) => start(api, request, reply, { command: "clear", conversation: request.params.name }),
  });
};

export const followRoutes: FastifyPluginAsyncZod<{ api: Api }> = async (app, { api }) => {
  const { db } = api;

  app.get("/tasks/:id", {
    schema: {
      operationId: "getTask",
      summary: "Poll a task",
      params: ofTask,
      querystring: waiting,
      response: { 200: taskView, ...failures },
    },
    handler: async (request, reply) =>
      awaited(api, reply, await ownTask(db, askerOf(request), request.params.id), request.query.wait),
  });

  app.get("/tasks/:id/events", {
    schema: {
      operationId: "streamTask",
      summary: "Stream a task's progress",
      description: "Server-sent events. Each holds the whole task and is named after its status.",
      params: ofTask,
      produces: ["text/event-stream"],
    },
    async handler(request, reply) {
      const task = await ownTask(db, askerOf(request), request.params.id);
      const events = Readable.from(eventsOf(api, request, task, untilGone(api, reply)));
      return reply.type("text/event-stream; charset=utf-8").header("x-accel-buffering", "no").send(events);
    },
  });

  app.get("/tasks/:id/files/:file", {
    schema: {
      operationId: "getFile",
      summary: "Download a file that a task produced",
      params: ofTask.extend({ file: z.string() }),
      produces: ["application/octet-stream"],
    },
    async handler(request, reply) {
      const cards = await cardsOf(db, await ownTask(db, askerOf(request), request.params.id));
      const file = cards.flatMap(({ message }) => message.files).find(({ id }) => id === request.params.file);
      const bytes = file && (await readBlob(db, resultBlob(file.id)));
      if (!file || !bytes) throw new CarrelError("not_found", httpWords.notInTask);
      return reply.type(file.mediaType).header("content-disposition", "attachment").send(bytes);
    },
  });
};
