import { allowanceFor, isFirstRefusal, isServed } from "../chat/access.ts";
import { claimChoice, findIntent, type Intent, reactionIntentId } from "../chat/buttons.ts";
import type { ReactionEvent } from "../chat/events.ts";
import { reactionIntent } from "../chat/reactions.ts";
import type { Arrival } from "../chat/received.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { servingRequest, whileServing } from "../monitoring/context.ts";
import { runStep, type StepFacts } from "../monitoring/steps.ts";
import { tryTurn } from "../storage/pacer.ts";
import { accessWords } from "../wording/access.ts";
import { chatWords } from "../wording/chat.ts";
import type { Command, CommandInput } from "./command.ts";
import { help } from "./help.ts";
import { isLinkCode, link } from "./link.ts";
import { routeMessage, routeSeveral } from "./messages.ts";
import { commandIn, isAddressed } from "./recognise.ts";
import { keepToRestrictions } from "./restrictions.ts";

/** What Carrel has decided to do about an event. Its name and reason are logged, so they hold none of the event's text. */
export interface Route {
  name: string;
  why: string;
  run(): Promise<unknown>;
}

export function intentRoute(turn: Turn, intent: Intent, why: string, text = ""): Route {
  const { db, registry } = turn.services;
  const action = registry.actions.find(({ name }) => name === intent.action);
  return {
    name: `action ${intent.action}`,
    why,
    async run() {
      if (!action) return turn.whisper(chatWords.buttonExpired);
      if (intent.onlyFor && intent.onlyFor !== turn.request.personId) return turn.whisper(chatWords.notYourButton);
      if (!(await claimChoice(db, intent, turn.request.id))) return turn.whisper(chatWords.alreadyChosen);
      return action.run(turn, intent.data as never, text);
    },
  };
}

/** Phones turn two hyphens into a dash. */
const ASKS_FOR_HELP = /^(?:(?:--|[—–])?help|帮助)$/i;

function commandRoute(turn: Turn, name: string, command: Command | undefined, input: CommandInput): Route {
  const why = input.isSpoken ? "the message starts with a command's name" : "a command was given";
  if (command && !command.secret && input.files.length === 0 && ASKS_FOR_HELP.test(input.text))
    return { name: "command help", why, run: () => help.run(turn, { text: command.name, files: [] }) };
  if (command) return { name: `command ${command.name}`, why, run: () => command.run(turn, input) };
  const wording = chatWords.unknownCommand(name, turn.commandLine("help"));
  return { name: "unknown command", why, run: () => Promise.reject(new CarrelError("unknown_command", wording)) };
}

async function reactionRoute(turn: Turn, event: ReactionEvent): Promise<Route | undefined> {
  const { db, outbox } = turn.services;
  // Each platform has its own emoji for reading an offered link, so that offer is stored under none.
  const mayAcceptOffer = event.added && event.emoji === outbox.adapter(event.place).readEmoji;
  const intent =
    (await reactionIntent(db, event)) ??
    (mayAcceptOffer ? await findIntent(db, reactionIntentId(event.place, event.messageId), event.place) : null);
  return intent ? intentRoute(turn, intent, "the reaction has a meaning on that message") : undefined;
}

/** A stranger is told once how to be allowed, and only if they spoke to Carrel. */
async function strangerRoute(turn: Turn, arrival: Arrival): Promise<Route | undefined> {
  const { kind } = arrival.event;
  const spokeToCarrel = kind === "message" ? isAddressed(arrival) : kind !== "reaction";
  if (!spokeToCarrel) return undefined;
  const isFirst = await isFirstRefusal(turn.services.db, turn.request);
  // Discord has told them "Received.", and lets a command be answered for their eyes alone.
  if (!isFirst && !(kind === "command" && arrival.place.platform === "discord" && !arrival.place.direct))
    return undefined;
  const words = accessWords.stranger(allowanceFor(turn.request));
  return {
    name: "stranger",
    why: "neither the sender nor the place is allowed",
    run: () => (isFirst ? turn.reply(words, { place: arrival.origin }) : turn.whisper(words)),
  };
}

async function route(turn: Turn, arrival: Arrival): Promise<Route | undefined> {
  const { db, registry } = turn.services;
  const { event } = arrival;
  const found = commandIn(registry, arrival);
  // A link code shows that its holder is already served elsewhere.
  const offersCode = found?.command === link && isLinkCode(found.text);
  if (!offersCode && !(await isServed(turn.services, turn.request.personId, arrival.place)))
    return strangerRoute(turn, arrival);
  if (found) {
    const several = await routeSeveral(turn, event);
    if (several) return several;
    return commandRoute(turn, found.name, found.command, {
      text: found.text,
      files: "files" in event ? event.files : [],
      isSpoken: event.kind === "message" && !/^[\s:,]*\//.test(event.text),
    });
  }
  switch (event.kind) {
    case "message":
      return routeMessage(turn, arrival, event);
    case "button": {
      const intent = await findIntent(db, event.buttonId, event.place);
      return intent
        ? intentRoute(turn, intent, "a button was pressed")
        : { name: "old button", why: "the button has expired", run: () => turn.whisper(chatWords.buttonExpired) };
    }
    case "reaction":
      return reactionRoute(turn, event);
    case "joined":
      return {
        name: "joined",
        why: "Carrel was added to a channel",
        run: () => turn.reply(chatWords.greeting(turn.commandLine("read"), turn.commandLine("help"))),
      };
    default:
      return undefined;
  }
}

async function keepToRate(turn: Turn): Promise<void> {
  const { db, settings } = turn.services;
  const perMinute = settings.CARREL_REQUESTS_PER_MINUTE;
  const rate = {
    key: `requests:${turn.request.personId}`,
    intervalMs: Math.ceil(60_000 / perMinute),
    burst: perMinute,
  };
  const waitMs = await tryTurn(db, rate);
  if (waitMs > 0) throw new CarrelError("rate_limited", chatWords.tooFast(perMinute, Math.ceil(waitMs / 1000)));
}

/** Routes one event, checks that its sender may ask now, and runs it. */
export function dispatch(turn: Turn, arrival: Arrival): Promise<void> {
  return whileServing({ ...servingRequest(turn.services.log, turn.request), step: "turn" }, async () => {
    const choice: StepFacts = {};
    const chosen = await runStep("route", choice, async () => {
      const found = await route(turn, arrival);
      Object.assign(choice, { route: found?.name ?? "none", why: found?.why ?? "it asks nothing of Carrel" });
      return found;
    });
    if (!chosen) return;
    await runStep("request", { route: chosen.name }, async () => {
      await keepToRate(turn);
      await keepToRestrictions(turn.services, turn.request, "routes", chosen.name);
      await chosen.run();
    });
  });
}
