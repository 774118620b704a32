import { awaitedReply, awaitsAnyReply, stopAwaitingReply } from "../chat/buttons.ts";
import { addSpeaker, type Conversation, findConversation, updateConversation } from "../chat/conversations.ts";
import type { ChatEvent, MessageEvent, Place } from "../chat/events.ts";
import { isGreeting, isPleasantry } from "../chat/language.ts";
import type { Arrival } from "../chat/received.ts";
import type { Turn } from "../chat/turn.ts";
import type { Services } from "../services.ts";
import { barePaperLinks } from "../sources/references.ts";
import { chatWords } from "../wording/chat.ts";
import { errandIn, startErrand } from "../workflows/agent/job.ts";
import { asksSeveral } from "../workflows/agent/rules.ts";
import { tools } from "../workflows/agent/tools.ts";
import { askInConversation } from "../workflows/converse/ask.ts";
import { isPdf, offerLinks, takeUploads } from "../workflows/read/offers.ts";
import { isReadingIn, startReading } from "../workflows/read/start.ts";
import { typedTranslation } from "../workflows/review/typed-translation.ts";
import { searchFollowUp } from "../workflows/search/follow-ups.ts";
import { surveyFollowUp } from "../workflows/survey/steering.ts";
import { intentRoute, type Route } from "./dispatch.ts";
import { help } from "./help.ts";
import { importCommand } from "./import.ts";
import { isAddressed } from "./recognise.ts";
import { shorthandIn } from "./shorthand.ts";

/** Once two people talk in a thread, Carrel says so once and then waits to be addressed. */
function stepBack(turn: Turn, conversation: Conversation): Route | undefined {
  const { id, place } = turn.request;
  if ((conversation.steppedBackIn ?? id) !== id) return undefined;
  return {
    name: "step back",
    why: "a second person has spoken in the thread",
    async run() {
      await updateConversation(turn.services.db, place, { steppedBackIn: id });
      await turn.reply(chatWords.steppingBack);
    },
  };
}

async function awaitedRoute(turn: Turn, event: MessageEvent, namesPapers: boolean): Promise<Route | undefined> {
  const { db, registry } = turn.services;
  const { place, personId } = turn.request;
  const intent = event.text.trim() === "" ? null : await awaitedReply(db, place, personId);
  const action = registry.actions.find(({ name }) => name === intent?.action);
  if (!intent || (namesPapers && !action?.takesPapers?.(intent.data as never))) return undefined;
  const { run, ...route } = intentRoute(turn, intent, "Carrel was waiting for this reply", event.text.trim());
  return { ...route, run: () => run().then(() => stopAwaitingReply(db, place, personId)) };
}

/**
 * Whether `routeMessage` could make anything of plain talk in this thread. A read leaves a conversation when it ends,
 * so it is looked for first.
 */
export async function takesPartIn(services: Services, place: Place): Promise<boolean> {
  if (await isReadingIn(services, place)) return true;
  return (await Promise.all([findConversation(services.db, place), awaitsAnyReply(services.db, place)])).some(Boolean);
}

/** A message that starts with a command's name, but asks for more than that command does, is the agent's. */
export async function routeSeveral(turn: Turn, event: ChatEvent): Promise<Route | undefined> {
  if (event.kind !== "message" || event.files.length > 0 || !asksSeveral(tools, event.text)) return undefined;
  // The lines of a pasted list are titles, whatever they seem to ask.
  if (/^\W*import\b.*\n/i.test(event.text)) return undefined;
  const errand = await errandIn(turn, event.text.trim());
  return (
    errand && { name: "errand", why: "it asks for more than its command does", run: () => startErrand(turn, errand) }
  );
}

/** What to do about a message that is no command. Most talk between people gets no route at all. */
export async function routeMessage(turn: Turn, arrival: Arrival, event: MessageEvent): Promise<Route | undefined> {
  const { place, personId } = turn.request;
  const addressed = isAddressed(arrival);
  const conversation = await addSpeaker(turn.services.db, place, personId);
  const text = event.text.trim();
  const pdfs = event.files.filter(isPdf);
  const links = barePaperLinks(text);

  const awaited = pdfs.length === 0 ? await awaitedRoute(turn, event, links.length > 0) : undefined;
  if (awaited) return awaited;
  if (conversation?.muted && !event.mentionsCarrel) return undefined;

  const isForOthers = event.mentionsOthers === true && !event.mentionsCarrel;
  if (pdfs.length > 0)
    return {
      name: "upload",
      why: "a PDF is attached",
      run: () => takeUploads(turn, pdfs, isForOthers ? "" : text, addressed),
    };
  if (links.length > 0) {
    const targets = links.map((ref) => ({ ref }));
    return addressed
      ? { name: "link", why: "paper links were sent to Carrel", run: () => startReading(turn, targets, "") }
      : {
          name: "link offered",
          why: "paper links were posted for others",
          run: () => offerLinks(turn, event.messageId, links),
        };
  }
  if (addressed && text === "" && event.files.some(({ name }) => /\.(?:zip|bib|ris)$/i.test(name)))
    return {
      name: "import",
      why: "an archive or a bibliography is attached",
      run: () => importCommand.run(turn, { text, files: event.files }),
    };
  if (addressed && event.files.length > 0)
    return { name: "not a PDF", why: "another kind of file is attached", run: () => turn.reply(chatWords.onlyPdfs) };
  if (addressed && isGreeting(text))
    return { name: "greeting", why: "it only greets", run: () => help.run(turn, { text, files: [] }) };
  const isAlone = arrival.origin.thread !== undefined && conversation?.speakers?.length === 1 && !isForOthers;
  const steering = addressed || isAlone ? await surveyFollowUp(turn, text) : undefined;
  if (steering) return { name: "survey follow-up", why: "it steers the survey here", run: steering };
  const afterSearch = addressed || isAlone ? await searchFollowUp(turn, text) : undefined;
  if (afterSearch) return { name: "search follow-up", why: "it refers to the last search", run: afterSearch };
  if (!addressed) {
    if (!conversation?.focus?.length && !(await isReadingIn(turn.services, place))) return undefined;
    if (conversation && (conversation.speakers?.length ?? 0) > 1) return stepBack(turn, conversation);
  }
  if (isPleasantry(text) || (isForOthers && !place.direct)) return undefined;
  const meant = shorthandIn(turn.services.registry, text);
  if (meant) {
    const run = () => meant.command.run(turn, { text: meant.text, files: [], isSpoken: true });
    return { name: `command ${meant.command.name}`, why: "the whole message means that command", run };
  }
  const translation = await typedTranslation(turn, text);
  if (translation) return { name: "translate", why: "it asks for the note in another language", run: translation };
  const errand = await errandIn(turn, text);
  // Talk in a thread is not worth a model's planning unless it is meant for Carrel.
  if (errand && (addressed || errand.triage.by === "rules")) {
    const why = errand.triage.by === "rules" ? "a tool's rule matches it" : "it may need tools, which the model picks";
    return { name: "errand", why, run: () => startErrand(turn, errand) };
  }
  const run = () => askInConversation(turn, text);
  return addressed
    ? { name: "question", why: "it is for Carrel, and names no command or tool", run }
    : { name: "follow-up", why: "its thread is about papers", run };
}
