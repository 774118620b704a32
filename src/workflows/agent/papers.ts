import { z } from "zod";
import { CarrelError } from "../../errors.ts";
import { keysIn, papersByKey, papersNamed, type Shelved } from "../../library/shelf.ts";
import { searchWords } from "../../sources/catalogue.ts";
import { agentWords } from "../../wording/agent.ts";
import { libraryWords } from "../../wording/library.ts";
import { papersInFocus } from "../converse/ask.ts";
import type { ToolUse } from "./tool.ts";

const MOST_LISTED = 5;

export const paperArgument = z
  .string()
  .trim()
  .max(500)
  .default("")
  .describe("Its id, arXiv id, DOI or words of its title; empty for the paper under discussion");

/** Whether every word of the text is the person's. An editor's user answers for what their editor sends. */
export function inOwnWords({ message }: Pick<ToolUse, "message">, text: string): boolean {
  const said = message?.toLowerCase();
  return said === undefined || searchWords(text).every((word) => said.includes(word));
}

/** "2" is the second paper of the latest list, and no name is the paper that the latest step was about. */
export function foundAs({ found }: ToolUse, name: string): string | undefined {
  if (name === "") return found[0];
  return /^\d{1,2}$/.test(name) ? found[Number(name) - 1] : found.find((id) => id === name);
}

/** In a channel, a paper of the asker's own library is reached only if they pointed to it, and not their model. */
export async function papersCalled(use: ToolUse, name: string): Promise<Shelved[]> {
  const { db } = use.turn.services;
  const scope = await use.turn.scope();
  const id = foundAs(use, name);
  if (id) return (await papersByKey(db, scope, [id, ...keysIn(id)])).filter(use.mayShow);
  if (name === "") return (await papersInFocus(use.turn)).filter(use.mayShow);
  if (/^\d{1,2}$/.test(name)) return [];
  const isPointedTo = inOwnWords(use, name) && name.length > 2;
  const isHere = ({ holdings }: Shelved): boolean => holdings.some(({ owner }) => scope.owners.includes(owner));
  const { found } = await papersNamed(db, scope, name);
  const here = found.filter(isHere);
  return (here.length > 0 || !isPointedTo ? here : found.slice(0, 1)).filter(use.mayShow);
}

export async function paperCalled(use: ToolUse, name: string): Promise<Shelved> {
  const found = await papersCalled(use, name);
  const [only, another] = found;
  if (only && !another) return only;
  const library = use.turn.commandLine("library");
  if (!only) throw new CarrelError("not_found", name ? libraryWords.notHere(library) : agentWords.whichPaper);
  const candidates = found
    .slice(0, MOST_LISTED)
    .map(({ title, paper, files }) => (files.some(({ guard }) => guard) ? paper._id : `${title} (${paper._id})`));
  throw new CarrelError("ambiguous_paper", libraryWords.severalMatch(candidates));
}

/** A paper's name as a rule caught it, without the words that only point. */
export function nameIn(words = ""): string {
  return words
    .replace(/^(?:the|this|that|it|one)\b|\b(?:paper|article|pdf)$|^(?:这|那|该|本)[篇个]?|的?(?:论文|文章)$/gi, "")
    .trim();
}
