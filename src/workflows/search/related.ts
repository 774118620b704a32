import { type Block, bold, context, link, list, paragraph, prose } from "../../chat/cards.ts";
import type { Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import { CarrelError } from "../../errors.ts";
import { overlap, termsOf } from "../../retrieval/terms.ts";
import { type Direction, type Listing, withoutRepeats } from "../../sources/listing.ts";
import { chatWords } from "../../wording/chat.ts";
import { literatureWords as words } from "../../wording/search.ts";
import { openPapers } from "../converse/open-papers.ts";
import { withRetractions } from "./find.ts";
import { foundOutside } from "./found.ts";
import { markHeld } from "./in-library.ts";
import { type Shown, taskAction } from "./job.ts";
import { keepList } from "./last-search.ts";
import { outageBlocks, readButtons, resultJson, resultLine } from "./result-lines.ts";
import { type Seed, seedNamed } from "./seed.ts";
import type { Viewer } from "./viewer.ts";

/** It is stored, so it keeps its form. */
export interface Relating {
  paper: string;
  /** By default, both. */
  direction?: Direction;
  /** How many of each list have been shown. */
  skip?: number;
}

export const MOST_LINKS = 200;
const SHOWN = 10;
const ENTRY_CHARACTERS = 240;
/** Against 1 for sharing every word of its title and abstract. */
const WORTH_OF_TENFOLD_CITATIONS = 0.08;
const WORTH_OF_A_MENTION = 0.05;

const termsIn = ({ title, abstract }: Listing) => new Set(termsOf(`${title} ${abstract ?? ""}`));

/** By shared words, by how often the one paper mentions the other, and by citations. */
function nearestFirst(seed: Listing, listings: Listing[]): Listing[] {
  const own = termsIn(seed);
  const scored = withoutRepeats(listings).map((listing) => ({
    listing,
    score:
      overlap(own, termsIn(listing)) +
      WORTH_OF_A_MENTION * (listing.contexts?.length ?? 0) +
      WORTH_OF_TENFOLD_CITATIONS * Math.log10(1 + (listing.citationCount ?? 0)),
  }));
  return scored.sort((a, b) => b.score - a.score).map(({ listing }) => listing);
}

async function printedReferences(turn: Turn, { shelved }: Seed): Promise<string[]> {
  const [source] = shelved ? await openPapers(turn, [shelved]) : [];
  return source?.document.references.map(({ text }) => text) ?? [];
}

/** The reference list that the paper prints stands in when no service gives one. */
export async function showRelated(viewer: Viewer, relating: Relating, given?: Seed): Promise<Shown> {
  const { turn, label } = viewer;
  const { skip = 0 } = relating;
  const seed = given ?? (await seedNamed(turn, relating.paper));
  const { title, url, arxivId, doi } = seed.listing;
  const literature = turn.services.sources.literature(turn.signal);
  const directions: Direction[] = relating.direction ? [relating.direction] : ["references", "citers"];
  const each = SHOWN / directions.length;
  const shown: Shown = { card: { blocks: [] }, papers: [], held: seed.shelved ? [seed.shelved] : [] };
  const blocks: Block[] = [paragraph(turn.say(words.relatedTo), url ? link(title, url) : bold(title))];
  const lists: Record<string, unknown> = {};
  let [longest, isUnknown] = [0, false];

  for (const direction of directions) {
    const linked = seed.isPublic ? await literature.linked(seed.listing, direction, MOST_LINKS) : undefined;
    const all = nearestFirst(seed.listing, linked ?? []);
    const printed = direction === "references" && all.length === 0 ? await printedReferences(turn, seed) : [];
    const page = all.slice(skip, skip + each).map((listing) => foundOutside(listing, []));
    const { papers, held } = await markHeld(viewer, await withRetractions(literature, page));
    const entries = printed.slice(skip, skip + each);
    lists[direction] = linked ? papers.map(resultJson) : null;
    if (papers.length > 0) {
      const lines = papers.map((paper, at) => resultLine(turn, paper, shown.papers.length + at + 1));
      blocks.push(paragraph(bold(turn.say(words[direction](all.length, all.length >= MOST_LINKS)))), ...lines);
    } else if (entries.length > 0) {
      lists.printedReferences = entries;
      const items = entries.map((entry) => [shortened(entry, ENTRY_CHARACTERS)]);
      blocks.push(paragraph(bold(turn.say(words.asPrinted(printed.length)))), list(items));
    } else if (seed.isPublic && skip === 0) {
      blocks.push(paragraph(turn.say((linked ? words.noneKnown : words.couldNotGet)[direction])));
    }
    shown.papers.push(...papers);
    shown.held.push(...held);
    longest = Math.max(longest, all.length, printed.length);
    isUnknown ||= seed.isPublic && !linked;
  }

  const unanswered = [...literature.unanswered];
  if (isUnknown && longest === 0)
    throw new CarrelError("source_unavailable", words.outage(unanswered), { temporary: true });
  blocks.push(...outageBlocks(turn, unanswered, literature.cachedAt));
  if (!seed.isPublic) blocks.push(context(...prose(turn.say(words.privateSeed(turn.commandLine("related"))))));
  await keepList(turn, label, shown.papers);

  const buttons = await readButtons(turn, shown.papers);
  const same = { ...relating, paper: seed.shelved?.paper._id ?? arxivId ?? doi ?? title };
  const offer = async (label: typeof words.more, related: Relating) =>
    buttons.push(await turn.button({ label, action: taskAction, data: { related } }));
  if (longest > skip + each) await offer(words.more, { ...same, skip: skip + each });
  if (isUnknown) await offer(chatWords.tryAgain, same);
  const result = { paper: { title, arxivId, doi, paperId: seed.shelved?.paper._id }, ...lists, unanswered };
  return { ...shown, card: { blocks, buttons, result, threadTitle: title } };
}
