import { files, saveExact } from "../../library/files.ts";
import { indexFile } from "../../retrieval/index/library-search.ts";
import type { Services } from "../../services.ts";
import { findPaperRefs } from "../../sources/references.ts";
import { DAY_MS } from "../../storage/collections.ts";
import { type Job, PRIORITY } from "../../storage/job.ts";

/** The version of a file whose HTML is still to be asked for. Only arXiv's own address for it says which that is. */
async function versionWanted({ db, settings }: Services, fileId: string) {
  const { published, html } = (await files(db).findOne({ _id: fileId })) ?? {};
  // arXiv converts some papers only after it has announced them.
  if (html && (html.found || Date.now() - html.askedAt.getTime() < DAY_MS)) return undefined;
  const [ref] = findPaperRefs(published?.url?.replace(settings.CARREL_ARXIV_URL, "https://arxiv.org") ?? "");
  return ref?.kind === "arxiv" && ref.version ? { ...ref, version: ref.version } : undefined;
}

/** A page that cannot be read counts as none, so that it is not fetched again at every read. */
async function exhibitsIn({ log }: Services, fileId: string, html: string) {
  const { readLatexml } = await import("../../documents/html/latexml.ts");
  try {
    return readLatexml(html);
  } catch (error) {
    log.warn({ fileId, err: error, recovery: "use the PDF alone" }, "arXiv's HTML could not be read");
    return undefined;
  }
}

export const arxivHtmlJob: Job<Services, { fileId: string }> = {
  name: "html",
  // One at a time books at most one of arXiv's turns ahead of a reader's PDF.
  concurrency: () => 1,

  async run(services, { fileId }, { signal }) {
    const ref = await versionWanted(services, fileId);
    if (!ref) return undefined;
    const html = await services.sources.fetchArxivHtml(ref, signal);
    const found = html ? await exhibitsIn(services, fileId, html) : undefined;
    await saveExact(services.db, fileId, found);
    if (found?.length) await indexFile(services, fileId, { signal });
    return undefined;
  },

  async giveUp({ log }, { fileId }, error) {
    log.warn({ fileId, err: error, recovery: "ask again at the next read" }, "arXiv's HTML could not be had");
  },
};

/** Fetches a file's exact formulas and tables in the background, if it came from arXiv. No request waits for them. */
export async function queueArxivHtml(services: Services, fileId: string, requestId: string): Promise<void> {
  if (!(await versionWanted(services, fileId))) return;
  await services.queue.enqueue(arxivHtmlJob, { fileId }, { key: `${requestId} ${fileId}`, priority: PRIORITY.bulk });
}
