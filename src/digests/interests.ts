import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { findPaperRefs } from "../sources/references.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { announcementDay } from "./feeds.ts";
import { type Options, optionNamed, readOptions, splitCategories, unquoted } from "./options.ts";
import { changedInterest, defaultName } from "./read-interest.ts";
import { readSettings } from "./read-settings.ts";
import { changeSubscription, freshStart } from "./subscribe.ts";
import { categoriesOf, type StoredInterest, type Subscription } from "./subscriptions.ts";

const MOST_INTERESTS = 12;

const folded = (name: string): string => unquoted(name).toLowerCase();

/** By its number, its name, or a part of its name that no other has. With one interest, nothing need be said. */
function interestNamed({ interests }: Subscription, typed: string): StoredInterest {
  const name = folded(typed);
  const partly = interests.filter((interest) => folded(interest.name).includes(name));
  const found = /^\d+$/.test(name)
    ? interests[Number(name) - 1]
    : (partly.find((interest) => folded(interest.name) === name) ?? (partly.length === 1 ? partly[0] : undefined));
  if (found) return found;
  throw new CarrelError("unknown_interest", digestFaults.whichInterest(interests.map((interest) => interest.name)));
}

function checkName(turn: Turn, { interests }: Subscription, { id, name }: StoredInterest): void {
  if (interests.some((other) => other.id !== id && folded(other.name) === folded(name)))
    throw new CarrelError("name_taken", digestFaults.nameTaken(name, turn.commandLine("digest")));
}

/** A new category starts from today, unless one still awaits its first digest, whose days would then be lost. */
function startOfNewCategories(turn: Turn, current: Subscription): Pick<Subscription, "since"> {
  const allBegun = categoriesOf(current).every((one) => current.cursors.some(({ category }) => category === one));
  return { since: allBegun ? announcementDay(turn.services.now()) : current.since };
}

/** What follows the categories is the sentence, but for any ids and links in it, which are examples. */
function optionsOfAdd(text: string): Options {
  const { lead, options } = readOptions(text);
  const { categories, rest } = splitCategories(lead);
  const words = unquoted(rest).split(" ");
  const isPaper = (word: string): boolean => findPaperRefs(word).some(({ kind }) => kind === "arxiv" || kind === "doi");
  const like = [...words.filter(isPaper), options.like].filter(Boolean).join(", ");
  const about = words.filter((word) => !isPaper(word)).join(" ");
  const isFromLibrary = /^(from )?((my|our|the) )?library$/i.test(about);
  return {
    categories: categories.join(" "),
    ...(isFromLibrary ? { library: "all" } : about && !/^like$/i.test(about) && { about }),
    ...options,
    ...(like && { like }),
  };
}

/** "2 exclude survey" lacks only a colon. */
function optionsOfEdit(text: string): ReturnType<typeof readOptions> {
  const read = readOptions(text);
  if (Object.keys(read.options).length > 0) return read;
  const words = text.match(/"[^"]*"|\S+/g) ?? [];
  const first = words.findIndex(optionNamed);
  return readOptions(words.map((word, at) => (at === first ? `${word}:` : word)).join(" "));
}

export function addInterest(turn: Turn, text: string): Promise<Subscription> {
  return changeSubscription(turn, async (current) => {
    if (current.interests.length >= MOST_INTERESTS)
      throw new CarrelError("too_many", digestFaults.tooManyInterests(MOST_INTERESTS));
    const options = optionsOfAdd(text);
    const settings = await readSettings(options);
    const empty = { id: turn.request.id, name: "", categories: [], examples: [], authors: [], excluded: [] };
    const described = await changedInterest(turn, empty, options);
    const interest = { ...described, name: described.name || defaultName(described) };
    checkName(turn, current, interest);
    const start = current.interests.length > 0 ? startOfNewCategories(turn, current) : await freshStart(turn);
    return { ...start, ...settings, interests: [...current.interests, interest] };
  });
}

export function editInterest(turn: Turn, text: string): Promise<Subscription> {
  return changeSubscription(turn, async (current) => {
    const { lead, options } = optionsOfEdit(text);
    if (Object.keys(options).length === 0)
      throw new CarrelError("nothing_to_change", digestFaults.whatToEdit(turn.commandLine("digest")));
    const before = interestNamed(current, lead);
    const settings = await readSettings(options);
    const after = await changedInterest(turn, before, options);
    if (options.name === undefined && before.name === defaultName(before)) after.name = defaultName(after);
    checkName(turn, current, after);
    const interests = current.interests.map((interest) => (interest === before ? after : interest));
    return { ...settings, interests, ...startOfNewCategories(turn, current) };
  });
}

export function removeInterest(turn: Turn, text: string): Promise<Subscription> {
  return changeSubscription(turn, (current) => {
    const removed = /^(all|全部)$/i.test(text) ? current.interests : [interestNamed(current, text)];
    return { interests: current.interests.filter((interest) => !removed.includes(interest)) };
  });
}
