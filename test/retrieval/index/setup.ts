import { pino } from "pino";
import { onTestFinished } from "vitest";
import { wire } from "../../../src/cli/wiring.ts";
import { storeAbstract } from "../../../src/library/files.ts";
import { hold } from "../../../src/library/holdings.ts";
import { papers } from "../../../src/library/papers.ts";
import { indexFile, searchLibrary } from "../../../src/retrieval/index/library-search.ts";
import { loadSettings } from "../../../src/settings/settings.ts";
import { randomId } from "../../../src/storage/keys.ts";
import { BACKGROUND } from "../../../src/storage/queue.ts";
import { startEmbeddingServer } from "../../support/embedding-server.ts";

/** Words that only the embedder knows to be alike, so a search for one shows that vectors were used. */
const SYNONYMS = { felines: "cats", canines: "dogs", avians: "birds", equines: "horses" };

export const scopeFor = (name, ...shared) => ({
  personId: name,
  library: `person:${name}`,
  home: `person:${name}`,
  owners: [`person:${name}`, ...shared],
});
export const ME = scopeFor("me");

/** Carrel's services with an embedding stand-in. `start` gives another process on the same database. */
export async function startIndex(uri, options = {}) {
  const embeddings = await startEmbeddingServer({ synonyms: SYNONYMS, ...options });
  onTestFinished(() => embeddings.close());
  async function start(env = {}) {
    const settings = loadSettings({ MONGODB_URI: uri, CARREL_RETRY_MS: "20", ...embeddings.env, ...env });
    const lane = { name: randomId(), passing: true };
    const running = await wire({ settings, log: pino({ level: "error" }), lane, adapters: () => [] });
    const { services } = running;
    let stopped;
    const stop = () => (stopped ??= running.stop());
    onTestFinished(stop);
    const search = (text, scope = ME, more = {}) => searchLibrary(services, scope, { text, ...more });
    return {
      services,
      stop,
      search,
      titles: async (...given) => (await search(...given)).map(({ shelved }) => shelved.title),
      embedded: () => services.queue.idle([BACKGROUND]),
      /** The paper's id is its title. */
      async add(title, text, { owner = ME.home, index = true, ...held } = {}) {
        const fileId = await storeAbstract(services, title, [], text);
        const paper = { title, authors: [], keys: [title], catalogued: false };
        await papers(services.db).replaceOne({ _id: title }, paper, { upsert: true });
        const file = { fileId, role: "abstract", addedBy: "me", private: true, ...held };
        await hold(services.db, owner, { paperId: title, personId: "me", files: [file] });
        if (index) await indexFile(services, fileId);
        return fileId;
      },
    };
  }
  return { embeddings, start, ...(await start()) };
}
