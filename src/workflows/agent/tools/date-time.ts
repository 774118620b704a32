import { z } from "zod";
import { paragraph } from "../../../chat/cards.ts";
import { CarrelError } from "../../../errors.ts";
import { agentWords } from "../../../wording/agent.ts";
import { defineTool } from "../tool.ts";

const ASKS =
  /^(?:what(?:'s| is) (?:the |today's )(?:current )?(?:date|time)(?: and (?:date|time))?|what (?:day|date|time|year) is (?:it|today)|(?:tell me )?the (?:date|time))(?: (?:today|now|right now))?$|^(?:现在|今天)是?(?:几点|几号|几月几[号日]|星期几|周几|什么(?:时间|日期))了?$/i;

function formatIn(locale: string, timeZone: string): Intl.DateTimeFormat {
  try {
    return new Intl.DateTimeFormat(locale, { dateStyle: "full", timeStyle: "short", timeZone: timeZone || undefined });
  } catch (cause) {
    throw new CarrelError("bad_arguments", agentWords.unknownZone, { cause });
  }
}

export const dateTime = defineTool({
  name: "date_time",
  description: "Gives today's date and the time.",
  schema: z.object({ zone: z.string().max(60).default("").describe("Such as Asia/Shanghai; empty unless asked for") }),
  rule: (clause) => (ASKS.test(clause) ? {} : undefined),
  async run({ turn }, { zone }) {
    const now = new Date();
    const format = formatIn(turn.request.language === "zh" ? "zh-CN" : "en-GB", zone);
    const { timeZone } = format.resolvedOptions();
    const blocks = [paragraph(`${format.format(now)} (${timeZone})`)];
    return { card: { blocks, result: { now: now.toISOString(), timeZone } } };
  },
});
