import { notice } from "../chat/cards.ts";
import { files } from "../library/files.ts";
import { holdings } from "../library/holdings.ts";
import { feedbackWords } from "../wording/feedback.ts";
import { summaries } from "../wording/summaries.ts";
import { evaluationCase, feedback as ratings } from "../workflows/ask/feedback.ts";
import type { Command } from "./command.ts";

export const feedback: Command = {
  name: "feedback",
  summary: summaries.feedback,
  async run(turn) {
    const { db } = turn.services;
    const { home, owners } = await turn.scope();
    const rated = await ratings(db).find({ owner: home }).sort({ at: 1 }).toArray();
    // An upload that has been taken away, or whose shelf is no longer shared, takes its quotes along.
    const told = [...new Set(rated.flatMap(({ fileIds }) => fileIds))];
    const [held, published] = await Promise.all([
      holdings(db).distinct("files.fileId", { owner: { $in: owners }, "files.fileId": { $in: told } }),
      files(db).distinct("_id", { _id: { $in: told }, published: { $exists: true } }),
    ]);
    const open = new Set([...held, ...published]);
    const rows = rated.filter(({ fileIds }) => fileIds.every((fileId) => open.has(fileId)));
    const cases = rows.map(evaluationCase);
    if (cases.length === 0) return turn.reply({ ...notice(turn.say(feedbackWords.none)), result: { cases } });
    const up = cases.filter(({ rating }) => rating === "up").length;
    const data = Buffer.from(cases.map((one) => `${JSON.stringify(one)}\n`).join(""));
    const { blocks } = notice(turn.say(feedbackWords.exported(up, cases.length - up)));
    blocks.push({ kind: "file", name: "feedback.jsonl", mediaType: "application/x-ndjson", data });
    return turn.reply({ blocks, result: { cases } }, { fileIds: [...new Set(rows.flatMap(({ fileIds }) => fileIds))] });
  },
};
