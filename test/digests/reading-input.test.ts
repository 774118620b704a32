import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readOptions, splitCategories } from "../../src/digests/options.ts";
import { readSettings } from "../../src/digests/read-settings.ts";
import { addDays, dayIn, nextSlot } from "../../src/digests/timetable.ts";
import { CarrelError } from "../../src/errors.ts";
import { readAnnouncement } from "../../src/sources/arxiv-listing.ts";
import { hasShared, SHARED } from "../support/shared.ts";

const recorded = (name) => readFileSync(join(SHARED, "corpus", "responses", "arxiv", `${name}.xml`), "utf8");
const DAILY = [0, 1, 2, 3, 4, 5, 6];

test.skipIf(!hasShared)(
  "recorded feeds give their new and cross-listed papers, and a damaged one no quiet day",
  async () => {
    const xml = recorded("rss_new_2026");
    const { day, papers } = await readAnnouncement(xml);
    expect([day, papers.length]).toEqual(["2026-04-27", 3]);
    expect(papers[0]).toMatchObject({
      arxivId: "2604.22002",
      abstract: expect.stringMatching(/^Social media platforms/),
    });
    expect(papers[0].authors).toHaveLength(5);
    expect((await readAnnouncement(recorded("rss_new_and_replace"))).papers).toMatchObject([{ arxivId: "2406.06009" }]);
    expect(await readAnnouncement(recorded("rss_replace_cross"))).toMatchObject({ papers: [], unreadable: 0 });
    expect(await readAnnouncement(recorded("rss_empty_weekend"))).toMatchObject({ day: "2024-06-16", papers: [] });

    const creator = '<dc:creator>A. M\\"uller (Lab, Town), B. Second, Jr. and C. Third</dc:creator>';
    const renamed = await readAnnouncement(xml.replace(/<dc:creator>.*/, creator));
    expect(renamed.papers[0].authors).toEqual(["A. Müller", "B. Second Jr.", "C. Third"]);
    const oneBroken = await readAnnouncement(
      xml.replace("</title>\n      <link>https://arxiv.org/abs/2604.22027", "<"),
    );
    expect([oneBroken.papers.length, oneBroken.unreadable]).toEqual([2, 1]);
    for (const bad of [xml.slice(0, 3000), "<html>Rate exceeded.</html>", "", xml.replaceAll("guid", "id")])
      await expect(readAnnouncement(bad)).rejects.toThrow();
  },
);

test("a day has one slot, whatever its clocks do", async () => {
  const slot = (time, after) =>
    nextSlot({ time, zone: "America/New_York", days: DAILY }, new Date(after)).toISOString();
  expect(slot("02:30", "2026-03-08T00:00Z")).toBe("2026-03-08T07:30:00.000Z");
  expect(slot("01:30", "2026-11-01T00:00Z")).toBe("2026-11-01T05:30:00.000Z");
  expect(slot("01:30", "2026-11-01T05:30Z")).toBe("2026-11-02T06:30:00.000Z");
  const zones = fc.constantFrom("Europe/Berlin", "Australia/Lord_Howe", "America/Santiago", "Asia/Kathmandu", "+14:00");
  const times = fc.constantFrom("00:00", "00:30", "02:00", "02:15", "08:00", "23:30");
  const starts = fc.constantFrom("2026-03-27", "2026-04-02", "2026-09-03", "2026-10-01", "2026-10-22");
  const property = fc.property(zones, times, starts, (zone, time, start) => {
    const slots = [nextSlot({ time, zone, days: DAILY }, new Date(start))];
    while (slots.length < 6) slots.push(nextSlot({ time, zone, days: DAILY }, slots.at(-1)));
    const days = slots.map((one) => dayIn(one, zone));
    expect(days).toEqual(days.map((_, index) => addDays(days[0], index)));
  });
  await fc.assert(property, { seed: 6, numRuns: 150 });
});

test("options are read as people type them", async () => {
  const read = (text) => readSettings(readOptions(text, { bare: true }).options);
  expect(await read("at 8am Asia/Shanghai days 周一至周三")).toEqual({
    time: "08:00",
    zone: "Asia/Shanghai",
    days: [1, 2, 3],
  });
  expect(await read("—time=12 am tz: UTC+8 days: Fri - Mon")).toEqual({
    time: "00:00",
    zone: "+08:00",
    days: [0, 1, 5, 6],
  });
  expect(await read("zone new york emoji ✍️ <:paper:123> 👀")).toEqual({
    zone: "America/New_York",
    readEmoji: ["✍", "paper", "👀"],
  });
  await expect(read("zone EST")).rejects.toThrow("America/New_York");
  for (const bad of [
    "time 25:00",
    "time",
    "days",
    "days funday",
    "size 0",
    "size 16",
    "emoji 👍🏽",
    "emoji book",
    "zone",
  ])
    await expect(read(bad), bad).rejects.toBeInstanceOf(CarrelError);
  expect(readOptions('cs.CL "model size: small" Note: this author: A B author: C D')).toEqual({
    lead: 'cs.CL "model size: small" Note: this',
    options: { authors: "A B, C D" },
  });
  expect(() => readOptions("cs.CL x exlude: survey")).toThrow("`exclude`");
  expect(splitCategories("cs.CL,stat.ml hep-th physics of node.js")).toEqual({
    categories: ["cs.CL", "stat.ML", "hep-th"],
    rest: "physics of node.js",
  });

  const words = fc.oneof(fc.constantFrom("time:", "zone", "days=", "--size", "emoji:", '"', "cs.CL"), fc.string());
  const property = fc.asyncProperty(fc.array(words), async (parts) => {
    try {
      await read(parts.join(" "));
      splitCategories(readOptions(parts.join(" ")).lead);
    } catch (error) {
      expect(error).toBeInstanceOf(CarrelError);
    }
  });
  await fc.assert(property, { seed: 6, numRuns: 200 });
});
