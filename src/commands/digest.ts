import { code, context, list, paragraph, prose } from "../chat/cards.ts";
import type { Turn } from "../chat/turn.ts";
import { closest } from "../digests/closest.ts";
import { startPreview } from "../digests/delivery/preview.ts";
import { libraryExamples } from "../digests/delivery/taste.ts";
import { addInterest, editInterest, removeInterest } from "../digests/interests.ts";
import { categoryNamed, type OptionName, optionNamed, readOptions, SETTING_NAMES } from "../digests/options.ts";
import { overviewCard, statusCard } from "../digests/overview.ts";
import { readSettings } from "../digests/read-settings.ts";
import { changeSubscription, freshStart, subscriptionHere } from "../digests/subscribe.ts";
import { findSubscription, getsDeliveries, type Subscription } from "../digests/subscriptions.ts";
import { CarrelError } from "../errors.ts";
import { digestWords } from "../wording/digest.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import type { Phrase } from "../wording/phrase.ts";
import { summaries } from "../wording/summaries.ts";
import type { Command } from "./command.ts";

type Subcommand = (turn: Turn, text: string) => Promise<unknown>;

const isSetting = (name: OptionName | undefined): boolean => name !== undefined && SETTING_NAMES.includes(name);

const help: Subcommand = (turn) => {
  const digest = turn.commandLine("digest");
  const lines = digestWords.usages.map(({ usage, does }) => [code(`${digest} ${usage}`), ` ${turn.say(does)}`]);
  const blocks = [paragraph(turn.say(summaries.digest)), list(lines), context(...prose(turn.say(digestWords.options)))];
  return turn.reply({ blocks });
};

const show: Subcommand = async (turn) => {
  const subscription = await findSubscription(turn.services.db, turn.request.place);
  const digest = turn.commandLine("digest");
  if (subscription?.interests.length)
    return turn.reply(overviewCard(turn, subscription, undefined, digestWords.moreInHelp(digest)));
  const words = [digestFaults.noDigest(digest), digestWords.moreInHelp(digest)];
  return turn.reply({ blocks: words.map((one) => paragraph(...prose(turn.say(one)))), result: { subscription: null } });
};

/** A mistyped tag would otherwise pass unnoticed. */
async function emptyLibraryHint(turn: Turn, subscription: Subscription): Promise<Phrase | undefined> {
  for (const interest of subscription.interests) {
    if (interest.library && (await libraryExamples(turn.services.db, subscription, interest)).length === 0)
      return digestWords.noExamplesYet(interest.name);
  }
  return undefined;
}

const add: Subcommand = async (turn, text) => {
  const subscription = await addInterest(turn, text);
  const isFirst = subscription.interests.length === 1 && getsDeliveries(subscription.place);
  const firstSteps = isFirst ? digestWords.firstSteps(turn.commandLine("digest")) : undefined;
  const hint = (await emptyLibraryHint(turn, subscription)) ?? firstSteps;
  return turn.reply(overviewCard(turn, subscription, digestWords.added, hint));
};

const set: Subcommand = async (turn, text) => {
  const subscription = await changeSubscription(turn, () => {
    const { lead, options } = readOptions(text, { bare: true });
    const names = Object.keys(options).map(optionNamed);
    if (lead || names.length === 0 || !names.every(isSetting))
      throw new CarrelError("nothing_to_change", digestFaults.whatToSet(turn.commandLine("digest")));
    return readSettings(options);
  });
  const mayBeMissing = subscription.readEmoji && subscription.place.platform === "telegram";
  return turn.reply(
    overviewCard(turn, subscription, digestWords.saved, mayBeMissing ? digestWords.fewEmoji : undefined),
  );
};

const edit: Subcommand = async (turn, text) => {
  const subscription = await editInterest(turn, text);
  return turn.reply(overviewCard(turn, subscription, digestWords.saved, await emptyLibraryHint(turn, subscription)));
};

const remove: Subcommand = async (turn, text) => {
  const subscription = await removeInterest(turn, text);
  const opening = subscription.interests.length > 0 ? digestWords.removed : digestWords.removedAll;
  return turn.reply(overviewCard(turn, subscription, opening));
};

const pause: Subcommand = async (turn) =>
  turn.reply(overviewCard(turn, await changeSubscription(turn, () => ({ paused: true })), digestWords.saved));

const resume: Subcommand = async (turn) => {
  const subscription = await changeSubscription(turn, async ({ paused, language }) => {
    const start = await freshStart(turn);
    return paused ? { ...start, language } : { personId: start.personId, allowedAsPlace: start.allowedAsPlace };
  });
  return turn.reply(overviewCard(turn, subscription, digestWords.saved));
};

const roundup: Subcommand = async (turn, text) => {
  if (!/^(on|off)$/i.test(text))
    throw new CarrelError("bad_choice", digestFaults.onOrOff(`${turn.commandLine("digest")} roundup`));
  const subscription = await changeSubscription(turn, () => ({ roundup: text.toLowerCase() === "on" }));
  return turn.reply(overviewCard(turn, subscription, digestWords.saved));
};

const status: Subcommand = async (turn) => turn.reply(await statusCard(turn, await subscriptionHere(turn)));

const needingDigest =
  (subcommand: Subcommand): Subcommand =>
  async (turn, text) => {
    await subscriptionHere(turn);
    return subcommand(turn, text);
  };

/** "pause 2" hopes for one interest or for two weeks, and would get neither. */
const takingNothing =
  (name: string, subcommand: Subcommand): Subcommand =>
  (turn, text) => {
    if (/^(all|全部)?$/i.test(text)) return subcommand(turn, text);
    throw new CarrelError("bad_choice", digestFaults.wholeDigest(name, turn.commandLine("digest")));
  };

const SUBCOMMANDS = new Map<string, Subcommand>([
  ...Object.entries({ add, list: show, now: startPreview, status, help }),
  ...Object.entries({ edit, set, remove, pause: takingNothing("pause", pause), resume, roundup }).map(
    ([name, subcommand]) => [name, needingDigest(subcommand)] as const,
  ),
]);

const SYNONYMS = new Map(
  Object.entries({
    "": "list",
    subscribe: "add",
    preview: "now",
    delete: "remove",
    unsubscribe: "remove",
    stop: "pause",
  }),
);

function subcommandIn(text: string): { word: string; rest: string; subcommand: Subcommand | undefined } {
  const [, word = "", rest = ""] = /^([^\s:=]*)\s*(.*)$/s.exec(text.trim()) ?? [];
  if (isSetting(optionNamed(word))) return { word, rest: text, subcommand: SUBCOMMANDS.get("set") };
  return { word, rest, subcommand: SUBCOMMANDS.get(SYNONYMS.get(word.toLowerCase()) ?? word.toLowerCase()) };
}

function actionsMeant(word: string, digest: string): string[] {
  const [category, option] = [categoryNamed(word), optionNamed(word)];
  if (category) return [`${digest} add ${category} …`];
  return option ? [`${digest} edit 1 ${option}: …`] : closest(word, [...SUBCOMMANDS.keys()]);
}

export const digest: Command = {
  name: "digest",
  summary: summaries.digest,
  usage: 'add CATEGORY "interest" | list | edit | set | now | status | pause | resume | remove | help',
  // "digest this paper for me" is no command.
  meantBy: (text) => subcommandIn(text).subcommand !== undefined,
  run(turn, { text }) {
    const { word, rest, subcommand } = subcommandIn(text);
    if (subcommand) return subcommand(turn, rest);
    const line = turn.commandLine("digest");
    throw new CarrelError("unknown_action", digestFaults.unknownAction(word, actionsMeant(word, line), line));
  },
};
