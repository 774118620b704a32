import { type Button, bold, type Card, context, link, paragraph, prose } from "../../chat/cards.ts";
import type { Envelope } from "../../chat/outbox.ts";
import { shortened } from "../../citations/render.ts";
import { fingerprint } from "../../storage/keys.ts";
import { deliveryWords } from "../../wording/digest-delivery.ts";
import { readWords } from "../../wording/read.ts";
import type { Item, VoteKind } from "../items.ts";
import type { Plan } from "./plan.ts";

const NAMED_AUTHORS = 3;
const LONGEST_TITLE = 300;
const LONGEST_BYLINE = 200;

export const abstractPage = (arxivId: string): string => `https://arxiv.org/abs/${arxivId}`;
export const buttonIdOf = (item: Item, kind: VoteKind): string => fingerprint(item._id, kind);

export function itemEnvelope({ _id, place, owner }: Item): Envelope {
  return { key: `digest ${_id}`, place, owner, requestId: fingerprint(_id) };
}

export function headerCard(plan: Plan, readEmoji: string[], votesNeeded: number): Card {
  const { language, kind, entries, considered, categories, days, lacking } = plan;
  const hints = [
    ...(readEmoji.length > 0 ? [deliveryWords.howToReact(readEmoji, votesNeeded)] : []),
    ...(lacking.length > 0 ? [deliveryWords.lacking(lacking)] : []),
  ];
  return {
    blocks: [
      paragraph(
        bold(deliveryWords.title[kind][language]),
        ` · ${deliveryWords.pickedFrom(entries.length, considered, categories, days)[language]}`,
      ),
      ...hints.map((hint) => context(...prose(hint[language]))),
    ],
    result: { digest: { kind, papers: entries.length, considered, categories, days, lacking } },
  };
}

/** What an item's message shows of its votes. Reactions count themselves, so `up` and `down` are presses. */
export interface Tally {
  up: number;
  down: number;
  /** While a read waits for more people. */
  asking?: { have: number; needed: number };
  read?: "requested" | "read";
}

export const NO_VOTES: Tally = { up: 0, down: 0 };

export function itemCard(item: Item, { up, down, asking, read }: Tally): Card {
  const { paper, sentence, why, language } = item;
  const names = shortened(paper.authors.slice(0, NAMED_AUTHORS).join(", "), LONGEST_BYLINE);
  const byline = paper.authors.length > NAMED_AUTHORS ? readWords.andOthers(names)[language] : names;
  const state = read ? deliveryWords[read] : asking && deliveryWords.asking(asking.have, asking.needed);
  const button = (kind: VoteKind, label: string, presses = 0): Button => ({
    id: buttonIdOf(item, kind),
    label: presses > 0 ? `${label} ${presses}` : label,
  });
  const url = abstractPage(paper.id);
  return {
    blocks: [
      paragraph(link(shortened(paper.title, LONGEST_TITLE), url), ...(byline ? [`\n${byline}`] : [])),
      ...(sentence ? [paragraph(sentence)] : []),
      context([why, state?.[language]].filter(Boolean).join(" · ")),
    ],
    buttons: [button("read", readWords.readButton[language]), button("up", "👍", up), button("down", "👎", down)],
    threadTitle: paper.title,
    silent: true,
    result: { paper: { arxivId: paper.id, title: paper.title, authors: paper.authors, url }, sentence, why },
  };
}
