import type { FastifyRequest } from "fastify";
import type { FastifyPluginAsyncZod } from "fastify-type-provider-zod";
import { z } from "zod";
import { CarrelError } from "../../src/errors.ts";
import { STATUSES } from "../../src/library/holdings.ts";
import { marksOf } from "../../src/library/marks.ts";
import { queryLibrary } from "../../src/library/query.ts";
import { readFilters } from "../../src/library/query-rules.ts";
import type { Scope } from "../../src/library/scope.ts";
import type { Shelved } from "../../src/library/shelf.ts";
import { tryTurn } from "../../src/storage/pacer.ts";
import { chatWords } from "../../src/wording/chat.ts";
import { type Api, askerOf } from "./api.ts";
import { searchLibrary } from "./library-search.ts";
import { failures, words } from "./schemas.ts";
import { placeOf } from "./tasks.ts";

const limit = z.coerce.number().int().min(1).max(100).default(20);

const listedPaper = z.object({
  id: z.string(),
  title: z.string(),
  authors: z.array(z.string()),
  arxivId: z.string().nullish(),
  doi: z.string().nullish(),
  fullText: z.boolean(),
  tags: z.array(z.string()),
  starred: z.boolean(),
  status: z.enum(STATUSES).nullish(),
});

const foundPassage = z.object({
  paperId: z.string(),
  fileId: z.string(),
  title: z.string(),
  section: z.string(),
  page: z.number().describe("Where the passage starts, from 1."),
  text: z.string(),
});

function listed(shelved: Shelved): z.infer<typeof listedPaper> {
  const { paper, title, files } = shelved;
  const { _id: id, authors, arxivId, doi } = paper;
  return {
    id,
    title,
    authors,
    arxivId,
    doi,
    fullText: files.some(({ role }) => role === "paper"),
    ...marksOf(shelved),
  };
}

/** Tasks are counted where they are handled. A search is no task, but costs as much. */
async function keepToRate({ db, settings }: Api, { personId }: Scope): Promise<void> {
  const burst = settings.CARREL_REQUESTS_PER_MINUTE;
  const retryAfterMs = await tryTurn(db, { key: `searches:${personId}`, intervalMs: Math.ceil(60_000 / burst), burst });
  if (retryAfterMs === 0) return;
  throw new CarrelError("rate_limited", chatWords.tooFast(burst, Math.ceil(retryAfterMs / 1000)), { retryAfterMs });
}

export const libraryRoutes: FastifyPluginAsyncZod<{ api: Api }> = async (app, { api }) => {
  function scopeFor(request: FastifyRequest): Promise<Scope> {
    const { person, account } = askerOf(request);
    return api.inbox.scope(person._id, placeOf(account));
  }

  app.get("/library", {
    schema: {
      operationId: "listLibrary",
      summary: "List your papers and those shared with you, the latest read first",
      querystring: z.object({
        limit,
        offset: z.coerce.number().int().min(0).max(1_000_000).default(0),
        filter: words.max(200).default("").describe('As the library command takes it, such as "starred last month".'),
      }),
      response: { 200: z.object({ total: z.number(), papers: z.array(listedPaper) }), ...failures },
    },
    async handler(request) {
      const { filter, ...page } = request.query;
      const { total, papers } = await queryLibrary(api, await scopeFor(request), readFilters(filter, new Date()), page);
      return { total, papers: papers.map(listed) };
    },
  });

  app.get("/library/search", {
    schema: {
      operationId: "searchLibrary",
      summary: "Find papers by title, author or identifier, and passages by their words and meaning",
      querystring: z.object({ q: words.min(1), limit }),
      response: {
        200: z.object({
          papers: z.array(listedPaper),
          passages: z.array(foundPassage),
          searched: z
            .object({ papers: z.number(), texts: z.number() })
            .describe("How many papers there are, and of how many the text was searched."),
        }),
        ...failures,
      },
    },
    async handler(request) {
      const scope = await scopeFor(request);
      await keepToRate(api, scope);
      const { papers, passages, searched } = await searchLibrary(api, scope, request.query.q, request.query.limit);
      return {
        papers: papers.map(listed),
        passages: passages.map(({ source: { paperId, fileId, title }, section, page, text }) => ({
          paperId,
          fileId,
          title,
          section,
          page,
          text,
        })),
        searched,
      };
    },
  });
};
