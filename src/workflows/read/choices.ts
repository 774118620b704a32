import { bold, type Card, list, paragraph } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { CarrelError } from "../../errors.ts";
import { filesToRead, papersNamed } from "../../library/shelf.ts";
import type { PaperRecord, PaperRef } from "../../sources/record.ts";
import { readWords } from "../../wording/read.ts";
import { byline } from "./paper-card.ts";
import type { Reading, Target } from "./reading.ts";
import { resumeAction } from "./start.ts";

function refOf({ arxivId, doi, pdfUrls: [url] }: PaperRecord): PaperRef | undefined {
  if (arxivId) return { kind: "arxiv", id: arxivId };
  if (doi) return { kind: "doi", doi };
  return url ? { kind: "url", url } : undefined;
}

/** The paper that a title means, looking in the library first; or, when that is unclear, a card of candidates. */
export async function settleTitle(turn: Turn, reading: Reading, title: string): Promise<Target | Card> {
  const { db, sources } = turn.services;
  const { found, exact } = await papersNamed(db, await turn.scope(), title);
  const [own] = exact && found.length === 1 ? found : [];
  const [file] = own ? filesToRead(own) : [];
  if (own && file) return { paperId: own.paper._id, fileId: file.fileId };

  const { candidates, certain } = await sources.findByTitle(title, turn.signal);
  const options = candidates.flatMap((record) => {
    const ref = refOf(record);
    return ref ? [{ record, ref }] : [];
  });
  const [best] = options;
  if (!best) throw new CarrelError("not_found", readWords.noSuchTitle(title));
  if (certain && best.record === candidates[0]) return { ref: best.ref };

  const onceIn = `${turn.request.id} ${reading.card.key}`;
  const buttons = await Promise.all(
    options.map(({ ref }, index) =>
      turn.button({ label: String(index + 1), action: resumeAction, data: { ...reading, target: { ref } }, onceIn }),
    ),
  );
  const lines = options.map(({ record }, index) => [bold(`${index + 1}. ${record.title}`), ` ${byline(turn, record)}`]);
  const named = options.map(({ record }) => `${record.title} (${record.arxivId ?? record.doi ?? record.pdfUrls[0]})`);
  return {
    blocks: [paragraph(turn.say(readWords.whichOne(title))), list(lines)],
    buttons,
    error: { code: "ambiguous_title", message: turn.say(readWords.ambiguous(title, named)) },
  };
}
