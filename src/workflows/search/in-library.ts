import type { Turn } from "../../chat/turn.ts";
import { identifierKeys, papers } from "../../library/papers.ts";
import { listPapers, type Shelved } from "../../library/shelf.ts";
import { searchPapers } from "../../retrieval/index/library-search.ts";
import { hasChinese, termsOf } from "../../retrieval/terms.ts";
import { cosines } from "./by-meaning.ts";
import { CLOSE_COSINE, CLOSE_SHARE, meetsFilters, shareOfWords } from "./fit.ts";
import { type Found, foundInLibrary, listingOf } from "./found.ts";
import { spelledOut } from "./glossary.ts";
import type { Viewer } from "./viewer.ts";
import type { Wish } from "./wish.ts";

/** One passage mentions many things that the paper is not about, so it must have nearly every word. */
const PASSAGE_SHARE = 0.8;
/** For the same reason, a paper with a passage that is near in meaning must not itself be far. */
const LEAST_COSINE_AS_A_WHOLE = 0.35;
const MOST_CONFIRMED = 60;
/** In words, not counting stop words. */
const NEAR = 2;

/** Two words meet in a passage by chance, so they count only when they stand together. */
export function passageSays(wording: string, text: string): boolean {
  const [first, second, third] = termsOf(wording);
  if (shareOfWords([wording], text) < PASSAGE_SHARE) return false;
  if (!first || !second || third || spelledOut(wording) !== wording) return true;
  const terms = termsOf(text);
  return terms.some(
    (term, at) => term === first && terms.slice(Math.max(0, at - NEAR), at + NEAR + 1).includes(second),
  );
}

/** The papers in scope that are about the topic, best first. */
export async function papersOnTopic(turn: Turn, wish: Wish, queries: string[], most: number): Promise<Shelved[]> {
  const { services } = turn;
  const scope = await turn.scope();
  const isWanted = (shelved: Shelved): boolean => meetsFilters(wish, listingOf(shelved));
  if (!wish.topic) return (await listPapers(services.db, scope)).filter(isWanted).slice(0, most);
  const [english = wish.topic] = queries;
  const texts = new Set([hasChinese(wish.topic) ? wish.topic : english, english]);
  const wordings = [wish.topic, ...queries];
  const found = new Map<string, Shelved>();
  for (const text of texts) {
    const hits = (await searchPapers(services, scope, text, most * 2)).filter(({ shelved }) => isWanted(shelved));
    const near = hits.filter(({ similarity = 0 }) => similarity >= CLOSE_COSINE).slice(0, MOST_CONFIRMED);
    const asWholes = await cosines(
      turn,
      text,
      near.map(({ shelved }) => listingOf(shelved)),
    );
    const confirmed = near.filter((_, at) => (asWholes[at] ?? 1) >= LEAST_COSINE_AS_A_WHOLE);
    for (const hit of hits) {
      const { shelved, passage } = hit;
      const isAbout =
        confirmed.includes(hit) ||
        shareOfWords(wordings, `${shelved.title} ${shelved.paper.abstract ?? ""}`) >= CLOSE_SHARE ||
        wordings.some((wording) => passageSays(wording, passage.text));
      if (isAbout) found.set(shelved.paper._id, shelved);
    }
  }
  return [...found.values()].slice(0, most);
}

/** Which of these results the scope already holds. In a channel, the asker's own library is not told of. */
export async function heldAmong(turn: Turn, results: Found[]): Promise<Map<Found, Shelved>> {
  const { db } = turn.services;
  const ids = await papers(db).distinct("_id", { keys: { $in: results.flatMap(identifierKeys) } });
  const held = await listPapers(db, await turn.scope(), { paperId: { $in: ids } });
  return new Map(
    results.flatMap((result) => {
      const shelved = held.find(({ paper }) => identifierKeys(result).some((key) => paper.keys.includes(key)));
      return shelved ? [[result, shelved] as const] : [];
    }),
  );
}

/** The same results, with those that the scope holds marked as the library's. */
export async function markHeld(
  { turn, mayShow }: Viewer,
  results: Found[],
): Promise<{ papers: Found[]; held: Shelved[] }> {
  const held = new Map([...(await heldAmong(turn, results))].filter(([, shelved]) => mayShow(shelved)));
  const marked = results.map((result) => {
    const shelved = held.get(result);
    return shelved ? foundInLibrary(shelved, result) : result;
  });
  return { papers: marked, held: [...held.values()] };
}
