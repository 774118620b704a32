import { allowanceFor, isFirstRefusal, isServed } from "../chat/access.ts";
import { claimChoice, findIntent, type Intent, reactionIntentId } from "../chat/buttons.ts";
import type { ReactionEvent } from "../chat/events.ts";
import { reactionIntent } from "../chat/reactions.ts";
import type { Arrival } from "../chat/received.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { tryTurn } from "../storage/pacer.ts";
import { accessWords } from "../wording/access.ts";
import { chatWords } from "../wording/chat.ts";
import type { Command, CommandInput } from "./command.ts";
import { isLinkCode, link } from "./link.ts";
import { routeMessage, routeSeveral } from "./messages.ts";
import { commandIn, isAddressed } from "./recognise.ts";

/** What Carrel has decided to do about an event. The name says why, in the log. */
export interface Route {
  name: string;
  run(): Promise<unknown>;
}

export function intentRoute(turn: Turn, intent: Intent, text = ""): Route {
  const { db, registry } = turn.services;
  const action = registry.actions.find(({ name }) => name === intent.action);
  return {
    name: `action ${intent.action}`,
    async run() {
      if (!action) return turn.whisper(chatWords.buttonExpired);
      if (intent.onlyFor && intent.onlyFor !== turn.request.personId) return turn.whisper(chatWords.notYourButton);
      if (!(await claimChoice(db, intent, turn.request.id))) return turn.whisper(chatWords.alreadyChosen);
      return action.run(turn, intent.data as never, text);
    },
  };
}

function commandRoute(turn: Turn, name: string, command: Command | undefined, input: CommandInput): Route {
  if (command) return { name: `command ${command.name}`, run: () => command.run(turn, input) };
  const wording = chatWords.unknownCommand(name, turn.commandLine("help"));
  return { name: "unknown command", run: () => Promise.reject(new CarrelError("unknown_command", wording)) };
}

async function reactionRoute(turn: Turn, event: ReactionEvent): Promise<Route | undefined> {
  const { db, outbox } = turn.services;
  // Each platform has its own emoji for reading an offered link, so that offer is stored under none.
  const mayAcceptOffer = event.added && event.emoji === outbox.adapter(event.place).readEmoji;
  const intent =
    (await reactionIntent(db, event)) ??
    (mayAcceptOffer ? await findIntent(db, reactionIntentId(event.place, event.messageId), event.place) : null);
  return intent ? intentRoute(turn, intent) : undefined;
}

/** A stranger is told once how to be allowed, and only if they spoke to Carrel. */
async function strangerRoute(turn: Turn, arrival: Arrival): Promise<Route | undefined> {
  const { kind } = arrival.event;
  const spokeToCarrel = kind === "message" ? isAddressed(arrival) : kind !== "reaction";
  if (!spokeToCarrel || !(await isFirstRefusal(turn.services.db, turn.request))) return undefined;
  const words = accessWords.stranger(allowanceFor(turn.request));
  return { name: "stranger", run: () => turn.reply(words, { place: arrival.origin }) };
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
        ? intentRoute(turn, intent)
        : { name: "old button", run: () => turn.whisper(chatWords.buttonExpired) };
    }
    case "reaction":
      return reactionRoute(turn, event);
    case "joined":
      return {
        name: "joined",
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
export async function dispatch(turn: Turn, arrival: Arrival): Promise<void> {
  const chosen = await route(turn, arrival);
  if (!chosen) return;
  const startedAt = performance.now();
  await keepToRate(turn);
  await chosen.run();
  turn.log.info({ route: chosen.name, latencyMs: Math.round(performance.now() - startedAt) }, "turn handled");
}
