import { DAY_MS } from "../storage/collections.ts";

export interface Timetable {
  /** On the zone's clocks, as HH:MM. */
  time: string;
  zone: string;
  /** 0 is Sunday. */
  days: number[];
}

export const WEEKDAYS = [1, 2, 3, 4, 5];

const formats = new Map<string, Intl.DateTimeFormat>();

/** What the zone's clocks show at an instant, as YYYY-MM-DD HH:MM. */
export function wallClock(instant: Date, zone: string): string {
  const format =
    formats.get(zone) ?? new Intl.DateTimeFormat("sv-SE", { timeZone: zone, dateStyle: "short", timeStyle: "short" });
  formats.set(zone, format);
  return format.format(instant);
}

/** Days are YYYY-MM-DD, which sorts as time does. */
export const dayIn = (instant: Date, zone: string): string => wallClock(instant, zone).slice(0, 10);
export const weekdayOf = (day: string): number => new Date(day).getUTCDay();
export const addDays = (day: string, days: number): string =>
  new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);

/** When the zone's clocks first show this time on this day. A time that they skip comes as much later as they jump. */
export function instantOf(day: string, time: string, zone: string): Date {
  const asUtc = (wall: string): number => Date.parse(`${wall.replace(" ", "T")}Z`);
  const wanted = asUtc(`${day} ${time}`);
  const byOffsetAt = (near: number): Date => new Date(wanted - (asUtc(wallClock(new Date(near), zone)) - near));
  const [before, after] = [byOffsetAt(wanted - DAY_MS), byOffsetAt(wanted + DAY_MS)];
  return [before, after].find((instant) => asUtc(wallClock(instant, zone)) === wanted) ?? before;
}

/** The first slot after an instant. A day has one slot, however its clocks change. */
export function nextSlot({ time, zone, days }: Timetable, after: Date): Date {
  for (let day = dayIn(after, zone); ; day = addDays(day, 1)) {
    const slot = instantOf(day, time, zone);
    if (slot > after && (days.length === 0 || days.includes(weekdayOf(day)))) return slot;
  }
}
