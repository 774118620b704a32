import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { papersNamed, type Shelved } from "../library/shelf.ts";
import { libraryWords } from "../wording/library.ts";
import { papersInFocus } from "../workflows/converse/ask.ts";
import { papersDescribed } from "../workflows/converse/pointed-papers.ts";

const MOST_LISTED = 5;

/** Asks which is meant if there are several. */
export function onlyOne(found: Shelved[]): Shelved {
  const [only, another] = found;
  if (only && !another) return only;
  const candidates = found.slice(0, MOST_LISTED).map(({ title, paper }) => `${title} (${paper._id})`);
  throw new CarrelError("ambiguous_paper", libraryWords.severalMatch(candidates));
}

/** The one paper that a command's text names, or with no text the one under discussion. */
export async function namedPaper(turn: Turn, text: string): Promise<Shelved & { exact: boolean }> {
  const name = text.replace(/^((this|that|it)( (paper|one|file|pdf))?|[这那]篇(论文)?)$/i, "");
  const { found, exact } = name
    ? await papersNamed(turn.services.db, await turn.scope(), name)
    : { found: await papersInFocus(turn), exact: turn.request.place.thread !== undefined };
  if (found.length > 0) return { ...onlyOne(found), exact };
  const described = name ? await papersDescribed(turn, name) : [];
  if (described.length > 0) return { ...onlyOne(described), exact: false };
  const library = turn.commandLine("library");
  throw new CarrelError("not_found", name ? libraryWords.notHere(library) : libraryWords.whichPaper(library));
}
