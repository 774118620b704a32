import { askerIsOperator } from "../chat/access.ts";
import { type Block, bold, type Card, code, context, list, paragraph, type Span } from "../chat/cards.ts";
import { channelKey } from "../chat/events.ts";
import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { footprintOf } from "../library/forget/footprint.ts";
import { currentPerson } from "../library/people.ts";
import { INSTALLATION, type Spender, tallies } from "../models/tallies.ts";
import { latestRequests, type Spent, spentBy, topChannels, topPeople } from "../models/usage-report.ts";
import type { Phrase } from "../wording/phrase.ts";
import { summaries } from "../wording/summaries.ts";
import { usageWords } from "../wording/usage.ts";
import type { Command, PersonalData } from "./command.ts";

type Standing = Awaited<ReturnType<typeof spentBy>>;

const FORMS = /^(?:me|(all)|(channel)(?:\s+([a-z]+:\S+))?|)$/i;

function line(turn: Turn, label: Span[], { tokens, calls, cost, unpricedModels }: Spent): Span[] {
  const price = usageWords.cost(cost, unpricedModels.length > 0, turn.services.settings.CARREL_CURRENCY);
  const spent = tokens === 0 ? usageWords.nothing : usageWords.spent(tokens, calls, price);
  return [...label, turn.say({ en: ": ", zh: "：" }), turn.say(spent)];
}

function leftLines(turn: Turn, { budget, currency, ...spent }: Standing): Span[][] {
  return (["tokens", "cost"] as const).flatMap((unit) => {
    const limit = budget[unit];
    if (limit === undefined) return [];
    const left = Math.max(0, limit - spent[budget.span][unit]);
    return [[turn.say(usageWords.left(budget.span, unit, left, limit, currency))]];
  });
}

const section = (turn: Turn, title: Phrase, lines: Span[][]): Block[] =>
  lines.length > 0 ? [paragraph(bold(turn.say(title))), list(lines)] : [];

function usageCard(turn: Turn, title: Phrase, standing: Standing, details: Block[], more: object): Card {
  const totals = (["day", "month"] as const).map((span) =>
    line(turn, [turn.say(usageWords.spans[span])], standing[span]),
  );
  const left = leftLines(turn, standing);
  const { unpricedModels } = standing.month;
  const notes = [
    ...(unpricedModels.length > 0 ? [usageWords.unpriced(unpricedModels)] : []),
    ...(standing.scope === "installation" && left.length === 0 ? [usageWords.noCap] : []),
    usageWords.inUtc,
  ];
  const smallPrint = context(notes.map((note) => turn.say(note)).join(" "));
  return {
    blocks: [...section(turn, title, [...totals, ...left]), ...details, smallPrint],
    result: { ...standing, ...more },
  };
}

async function ownUse(turn: Turn): Promise<Card> {
  const { db, settings } = turn.services;
  const { _id = turn.request.personId, formerIds = [] } = (await currentPerson(db, turn.request.personId)) ?? {};
  const person = (who: string): Spender => ({ scope: "person", who });
  const standing = await spentBy(db, settings, [person(_id), ...formerIds.map(person)]);
  const requests = await latestRequests(db, [_id, ...formerIds]);
  const lines = requests.map((one) =>
    line(turn, [`${one.at.toISOString().slice(5, 16).replace("T", " ")} `, code(one.id)], one),
  );
  return usageCard(turn, usageWords.titles.person, standing, section(turn, usageWords.latest, lines), { requests });
}

async function channelUse(turn: Turn, named: string | undefined): Promise<Card> {
  const { db, settings } = turn.services;
  const channel = named ?? channelKey(turn.request.place);
  const standing = await spentBy(db, settings, [{ scope: "channel", who: channel }]);
  return usageCard(turn, named ? usageWords.ofChannel(named) : usageWords.titles.channel, standing, [], { channel });
}

async function allUse(turn: Turn): Promise<Card> {
  const { db, settings } = turn.services;
  const [standing, people, channels] = await Promise.all([
    spentBy(db, settings, [INSTALLATION]),
    topPeople(db),
    topChannels(db),
  ]);
  const byPerson = people.map((one) =>
    line(turn, [...(one.name ? [`${one.name} `] : []), code(one.accounts[0] ?? "")], one),
  );
  const byChannel = channels.map((one) => line(turn, [code(one.channel)], one));
  const details = [
    ...section(turn, usageWords.topPeople, byPerson),
    ...section(turn, usageWords.topChannels, byChannel),
  ];
  return usageCard(turn, usageWords.titles.installation, standing, details, { people, channels });
}

export const usage: Command = {
  name: "usage",
  summary: summaries.usage,
  usage: "[channel [ID]|all]",
  meantBy: (text) => FORMS.test(text),
  async run(turn, { text }) {
    const { personId, place } = turn.request;
    const typed = turn.commandLine("usage");
    const [matched, all, channel, named] = FORMS.exec(text) ?? [];
    if (matched === undefined) throw new CarrelError("usage", usageWords.choices(typed));
    if ((all || named) && !(await askerIsOperator(turn.services, personId)))
      throw new CarrelError("not_allowed", usageWords.operatorsOnly(typed));
    if (all) return place.direct ? turn.reply(await allUse(turn)) : turn.whisper(usageWords.allInDirect);
    if (!channel) return turn.whisper(await ownUse(turn));
    if (!named && place.direct) throw new CarrelError("usage", usageWords.notAChannel(typed));
    return named ? turn.whisper(await channelUse(turn, named)) : turn.reply(await channelUse(turn, undefined));
  },
};

export const usageData: PersonalData = {
  name: "usageTotals",
  export: (db, who) =>
    tallies(db)
      .find({ who }, { projection: { _id: 0, period: 1, calls: 1, tokens: 1, cost: 1 } })
      .toArray(),
  // `forgetUsage` erases their own totals. A digest in a direct chat is tallied under that chat, which names them.
  async erase(db, personId) {
    const person = await currentPerson(db, personId);
    if (person) await tallies(db).deleteMany({ who: { $in: (await footprintOf(db, person)).directChannels } });
  },
};
