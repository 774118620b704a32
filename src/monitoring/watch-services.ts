import type { Logger } from "pino";
import type { Adapter } from "../chat/adapter.ts";
import type { Request } from "../chat/turn.ts";
import { keepToRestrictions } from "../commands/restrictions.ts";
import type { Parser } from "../documents/parser.ts";
import type { Encoders } from "../models/encoder.ts";
import type { Services } from "../services.ts";
import type { Sources } from "../sources/record.ts";
import type { Job } from "../storage/job.ts";
import { randomId } from "../storage/keys.ts";
import { type Serving, servingRequest, whileServing } from "./context.ts";
import { runStep } from "./steps.ts";

type Around = (method: string, call: () => Promise<unknown>) => Promise<unknown>;

function wrapped<Service extends object>(service: Service, methods: PropertyKey[], around: Around): Service {
  return new Proxy(service, {
    get(target, name) {
      const member = Reflect.get(target, name);
      if (typeof member !== "function" || !methods.includes(name)) return member;
      return (...args: unknown[]) => around(String(name), () => member.apply(target, args));
    },
  });
}

/** The same service, where each call of one of `methods` is a step. Arguments and results are never logged. */
const watched = <Service extends object>(service: Service, step: string, methods: (keyof Service)[]): Service =>
  wrapped(service, methods, (route, call) => runStep(step, { route }, call));

/** The same adapter, which also tells `onFailure` why it could not start. */
export const watchStart = (adapter: Adapter, onFailure: (error: unknown) => void): Adapter =>
  wrapped(adapter, ["start", "prepare"], (_, call) =>
    call().catch((error: unknown) => {
      onFailure(error);
      throw error;
    }),
  );

export const watchParser = (parser: Parser): Parser =>
  watched(parser, "parse", ["parse", "split", "survey", "crop", "cropAll"]);

export function watchSources(sources: Sources): Sources {
  const nested: Sources = {
    ...sources,
    literature: (signal) => watched(sources.literature(signal), "fetch", ["search", "linked", "checked"]),
    arxivListing: watched(sources.arxivListing, "fetch", ["announcement", "submittedBetween"]),
  };
  return watched(nested, "fetch", [
    "fetchPaper",
    "fetchRecord",
    "fetchArxivHtml",
    "findByTitle",
    "searchArxiv",
    "latestOnArxiv",
  ]);
}

/** The embedder's steps come with its bill: see `meteredEncoders`. */
export function watchReranker(encoders: Encoders): Encoders {
  return {
    ...encoders,
    async reranker() {
      const reranker = await encoders.reranker();
      return reranker && watched(reranker, "rerank", ["score"]);
    },
  };
}

/** What a job's data says of the request behind it. */
type JobData = { request?: Request; requestId?: string } | undefined;

function servingJob(log: Logger, data: JobData): Serving {
  // Work that nobody asked for gets an id for each run, so that its steps can be told apart.
  const whom = data?.request ? servingRequest(log, data.request) : { log, requestId: data?.requestId ?? randomId() };
  return { ...whom, step: "job" };
}

/** The job, run as part of its request and within the restrictions. */
export function watchJob(job: Job<Services, never>): Job<Services, never> {
  return {
    ...job,
    run: (services, data, attempt) =>
      whileServing(servingJob(services.log, data), async () => {
        const request = (data as JobData)?.request;
        if (request) await keepToRestrictions(services, request, "jobs", job.name);
        return job.run(services, data, attempt);
      }),
    giveUp: (services, data, error) =>
      whileServing(servingJob(services.log, data), () => job.giveUp(services, data, error)),
  };
}
