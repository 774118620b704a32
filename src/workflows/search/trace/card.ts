import { type Block, bold, context, paragraph, prose, type Span } from "../../../chat/cards.ts";
import type { Turn } from "../../../chat/turn.ts";
import { placeSpans, shortened } from "../../../citations/render.ts";
import { CarrelError } from "../../../errors.ts";
import { chatWords } from "../../../wording/chat.ts";
import { literatureWords } from "../../../wording/search.ts";
import { traceWords as words } from "../../../wording/trace.ts";
import { citationJson } from "../../review/post-note.ts";
import { withRetractions } from "../find.ts";
import { type Shown, taskAction } from "../job.ts";
import { keepList } from "../last-search.ts";
import { outageBlocks, readButtons, resultJson, resultLine, sentences } from "../result-lines.ts";
import type { Viewer } from "../viewer.ts";
import type { Step } from "./follow.ts";
import { traceStatement } from "./trace.ts";

/** Empty for "this". It is stored, so it keeps its form. */
export interface Tracing {
  statement: string;
}

const QUOTE_CHARACTERS = 400;
const MOST_ENTRIES = 3;

/** `followed` says that the next step is a paper that this one cites for the statement. */
function evidence(turn: Turn, { citation, inAbstract, cites, link }: Step, followed: boolean): Block[] {
  const quote = (text: string, ...place: Span[]): Block => ({
    kind: "quote",
    spans: [`“${shortened(text, QUOTE_CHARACTERS)}” `, ...place],
  });
  const entries = followed ? [] : cites.slice(0, MOST_ENTRIES).map((entry) => shortened(entry, QUOTE_CHARACTERS));
  const notes = [link && words[link], !citation && !inAbstract && words.noSentence].flatMap((note) => note || []);
  return [
    ...(citation ? [quote(citation.quote, ...placeSpans(citation, turn.request.language))] : []),
    ...(!citation && inAbstract ? [quote(inAbstract, turn.say(words.ofAbstract))] : []),
    ...(notes.length > 0 ? [context(sentences(turn, notes))] : []),
    ...entries.map((entry) => context(turn.say(words.citesEntry), entry)),
  ];
}

export async function showTrace(viewer: Viewer, tracing: Tracing): Promise<Shown> {
  const { turn, label } = viewer;
  const { statement, steps, end, tracer } = await traceStatement(viewer, tracing.statement);
  const { literature } = tracer;
  const papers = await withRetractions(
    literature,
    steps.map(({ paper }) => paper),
  );
  const unanswered = [...literature.unanswered];
  const last = papers.at(-1);
  if (!last && end === "outage") {
    throw new CarrelError("source_unavailable", literatureWords.outage(unanswered), { temporary: true });
  }
  if (!last) throw new CarrelError("not_found", words.nowhere);

  const citesFurther = (steps.at(-1)?.cites.length ?? 0) > 0;
  const stop = end === "private" && tracing.statement ? "privateAndSearched" : end;
  const ending = citesFurther && end === "origin" ? words.citesFurther : words[stop];
  const blocks = [
    paragraph(
      turn.say(citesFurther ? words.citedIn : words.earliest),
      bold(last.title),
      last.year ? ` (${last.year})` : "",
    ),
    ...steps.flatMap((step, at) => [
      resultLine(turn, papers[at] ?? step.paper, at + 1),
      ...evidence(turn, step, steps[at + 1]?.link === "cited"),
    ]),
    paragraph(...prose(turn.say(ending))),
    ...outageBlocks(turn, unanswered, literature.cachedAt),
    context(turn.say(words.caveat)),
  ];
  await keepList(turn, label, papers);
  const buttons = await readButtons(turn, papers);
  if (end === "outage") {
    buttons.push(await turn.button({ label: chatWords.tryAgain, action: taskAction, data: { trace: tracing } }));
  }
  const trail = steps.map(({ paper, citation, inAbstract, cites, link }, at) => ({
    paper: resultJson(papers[at] ?? paper),
    citation: citation && citationJson(citation),
    inAbstract,
    cites,
    link,
  }));
  const held = steps.flatMap(({ shelved }) => shelved ?? []);
  return { card: { blocks, buttons, result: { statement, trail, end, unanswered } }, papers, held };
}
