import pLimit from "p-limit";
import type { Passage } from "../../citations/citation.ts";
import { loadStoredDocument } from "../../library/files.ts";
import type { Shelved } from "../../library/shelf.ts";
import type { Services } from "../../services.ts";
import { passagesOf } from "../passages.ts";
import type { Ranked } from "../search.ts";
import type { Candidate } from "./candidates.ts";
import { unlessRemoved } from "./index-words.ts";
import { passageKey } from "./rows.ts";

const OPENED_AT_ONCE = 8;

/** A passage that can be cited, with the paper as the asker sees it. */
export interface Hit extends Ranked {
  shelved: Shelved;
}

export interface Opened {
  hits: (Hit & Pick<Candidate, "vector">)[];
  /** Files whose parse has changed since they were indexed. */
  stale: string[];
}

/** Opens only files that `shelves` holds, so what was removed since the search began is not shown. */
export async function openHits({ db }: Services, shelves: Shelved[], candidates: Candidate[]): Promise<Opened> {
  const held = new Map(shelves.flatMap((shelved) => shelved.files.map((file) => [file.fileId, { shelved, file }])));
  const opened = new Map<string, { shelved: Shelved; passages: Map<number, Passage> }>();
  await pLimit(OPENED_AT_ONCE).map(new Set(candidates.map(({ fileId }) => fileId)), async (fileId) => {
    const { shelved, file } = held.get(fileId) ?? {};
    const document = file && (await loadStoredDocument(db, fileId).catch(unlessRemoved));
    if (!shelved || !document) return;
    const source = {
      paperId: shelved.paper._id,
      fileId,
      title: shelved.title,
      role: file.role,
      url: file.url,
      document,
    };
    opened.set(fileId, { shelved, passages: new Map(passagesOf(source).map((one) => [passageKey(one), one])) });
  });
  const stale = new Set<string>();
  const hits = candidates.flatMap(({ fileId, key, ...signs }) => {
    const file = opened.get(fileId);
    const passage = file?.passages.get(key);
    if (file && !passage) stale.add(fileId);
    return file && passage ? [{ ...signs, shelved: file.shelved, passage }] : [];
  });
  return { hits, stale: [...stale] };
}
