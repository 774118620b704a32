import { CarrelError } from "../errors.ts";
import { digestFaults } from "../wording/digest-faults.ts";
import { closest } from "./closest.ts";
import { isNone, type Options, unquoted } from "./options.ts";
import type { Subscription } from "./subscriptions.ts";
import { WEEKDAYS } from "./timetable.ts";

/** With its header, a digest of this size fits in the 20 messages a minute that a Telegram group takes. */
const LARGEST_SIZE = 15;
const MOST_VOTES = 50;
const MOST_EMOJI = 3;
const DAY_NAMES = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
/** Cities and abbreviations that the zone database lacks, or takes for a zone with no summer time. */
const ZONE_HINTS: [RegExp, string][] = [
  [/beijing|peking|china|北京|上海|中国/i, "Asia/Shanghai"],
  [/^(E[SD]?T|eastern|boston)$/i, "America/New_York"],
  [/^(P[SD]?T|pacific|seattle|san.francisco)$/i, "America/Los_Angeles"],
  [/^C[SD]?T$/i, "America/Chicago"],
  [/^CST$/i, "Asia/Shanghai"],
  [/^M[SD]?T$/i, "America/Denver"],
  [/^CES?T$/i, "Europe/Berlin"],
  [/^BST$/i, "Europe/London"],
  [/^(IST|india|delhi|mumbai|kolkata)$/i, "Asia/Kolkata"],
];

function readTime(value: string): string {
  const [, hours = "", minutes = "00", half] =
    /^(\d{1,2})(?:[:：.](\d\d)|点)?\s*(?:([ap])\.?m\.?)?$/i.exec(value) ?? [];
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : Number(hours);
  if (!hours || Number(hours) > (half ? 12 : 23) || Number(minutes) > 59)
    throw new CarrelError("bad_time", digestFaults.badTime(value));
  return `${String(hour).padStart(2, "0")}:${minutes}`;
}

function readZone(value: string): string {
  const known = Intl.supportedValuesOf("timeZone");
  const hints = ZONE_HINTS.filter(([pattern]) => pattern.test(value)).map(([, zone]) => zone);
  const refusal = (cause?: unknown) =>
    new CarrelError("unknown_zone", digestFaults.unknownZone(value, hints.length > 0 ? hints : closest(value, known)), {
      cause,
    });
  const timeZone = value
    .replace(/^(?:UTC|GMT)\s?([+-])(\d\d?)(:\d\d)?$/i, (_, sign, hours, minutes = ":00") => {
      return `${sign}${hours.padStart(2, "0")}${minutes}`;
    })
    .replaceAll(" ", "_");
  const city = known.find((zone) => zone.toLowerCase().endsWith(`/${timeZone.toLowerCase()}`));
  if (city) return city;
  if (!/\/|^(UTC|GMT|[+-]\d\d:\d\d)$/i.test(timeZone)) throw refusal();
  try {
    const resolved = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    // Asia/Kolkata resolves to its former name, which nobody asked for.
    return resolved.toLowerCase() === timeZone.toLowerCase() ? resolved : timeZone;
  } catch (cause) {
    throw refusal(cause);
  }
}

function dayNumber(word: string, whole: string): number {
  const chinese = /^(?:周|星期)?([日天一二三四五六])$/.exec(word)?.[1]?.replace("天", "日");
  const stem = word.replace(/(?<=day)s$/, "");
  const day = chinese
    ? "日一二三四五六".indexOf(chinese)
    : DAY_NAMES.findIndex((name) => stem.length > 1 && name.startsWith(stem));
  if (day < 0) throw new CarrelError("bad_days", digestFaults.badDays(whole));
  return day;
}

function readDays(value: string): number[] {
  if (/^(weekdays?|工作日)$/i.test(value)) return WEEKDAYS;
  if (/^(daily|all|every\s?day|每天)$/i.test(value)) return [0, ...WEEKDAYS, 6];
  const ranges = value.toLowerCase().replace(/\s*[-–到至]\s*| to /g, "-");
  const days = (ranges.replace(/ and /g, ",").match(/[^\s,，、]+/g) ?? [""]).flatMap((range) => {
    const [from = 0, to = from] = range.split("-").map((word) => dayNumber(word, value));
    return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, step) => (from + step) % 7);
  });
  return [...new Set(days)].sort();
}

function readCount(name: string, value: string, most: number): number {
  if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= most) return Number(value);
  throw new CarrelError("bad_number", digestFaults.badNumber(name, most));
}

/** In the form that reaction events have: Unicode without tone or variation, and a custom one by its name. */
async function readEmoji(value: string): Promise<string[] | undefined> {
  if (isNone(value)) return undefined;
  const { nameToEmoji } = await import("gemoji");
  const typed = value
    .replace(/<a?(:\w+:)\d+>/g, "$1")
    .match(/:[\w+\-]+:|\p{Emoji}\uFE0F?\u20E3|\p{RGI_Emoji}|[^\s,]/gv);
  const emoji = (typed ?? [""]).map((one) => {
    const name = /^:(.+):$/.exec(one)?.[1];
    if (name) return Object.hasOwn(nameToEmoji, name) ? (nameToEmoji[name] ?? name) : name;
    return /\p{Extended_Pictographic}|\p{Regional_Indicator}|\u20E3/u.test(one) ? one : "";
  });
  const plain = [...new Set(emoji.map((one) => one.replace(/\uFE0F|\p{Emoji_Modifier}/gu, "")))];
  if (plain.length > MOST_EMOJI || plain.some((one) => ["", "👍", "👎"].includes(one)))
    throw new CarrelError("bad_emoji", digestFaults.badEmoji(MOST_EMOJI));
  return plain;
}

export type DigestSettings = Pick<Subscription, "time" | "zone" | "days" | "size" | "votesNeeded" | "readEmoji">;

/** The settings that the options name, checked. */
export async function readSettings({ time, zone, days, size, votes, emoji }: Options) {
  const settings: Partial<DigestSettings> = {};
  // "time: 8:30 Europe/Berlin" is how people say it.
  const [, clock = time, zoneOfTime] = /^(.*?(?:\d|[ap]m))\s+(?![ap]\.?m\b)(\D.+)$/i.exec(unquoted(time ?? "")) ?? [];
  const anyZone = zone ?? zoneOfTime;
  if (clock !== undefined) settings.time = readTime(unquoted(clock));
  if (anyZone !== undefined) settings.zone = readZone(unquoted(anyZone));
  if (days !== undefined) settings.days = readDays(unquoted(days));
  if (size !== undefined) settings.size = readCount("size", unquoted(size), LARGEST_SIZE);
  if (votes !== undefined) settings.votesNeeded = readCount("votes", unquoted(votes), MOST_VOTES);
  if (emoji !== undefined) settings.readEmoji = await readEmoji(unquoted(emoji));
  return settings;
}
