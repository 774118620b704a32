import type { Turn } from "../../chat/turn.ts";
import { notesOn } from "../../library/notes.ts";
import { papersInFocus } from "../converse/focus.ts";
import { startTranslation } from "./rewrite.ts";

/** "Translate this" is left out, as it may mean the last answer. */
const REQUESTS = [
  /^(?:please )?translate(?: (?:the|this|that|your) notes?)? (?:in)?to ([a-z]+(?: [a-z]+)?)$/i,
  /^请?(?:把笔记)?翻译[成为](\p{Script=Han}{1,5}[文语])$/u,
];

/** The way to do what the Translate button does, if the message asks for that and one paper's note is meant. */
export async function typedTranslation(turn: Turn, message: string): Promise<(() => Promise<void>) | undefined> {
  const said = message.replace(/(?:,? please)?[\s.!。！]*$/i, "");
  const into = REQUESTS.map((request) => request.exec(said)?.[1]).find(Boolean);
  const [shelved, another] = into ? await papersInFocus(turn) : [];
  if (!into || !shelved || another) return undefined;
  const fileIds = shelved.files.map(({ fileId }) => fileId);
  const [latest] = await notesOn(turn.services.db, await turn.scope(), fileIds);
  return latest && (() => startTranslation(turn, latest.stored._id, into));
}
