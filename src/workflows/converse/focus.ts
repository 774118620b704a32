import { type Conversation, currentConversation } from "../../chat/conversations.ts";
import type { Turn } from "../../chat/turn.ts";
import { papersByKey, type Shelved } from "../../library/shelf.ts";

export function conversationOf({ services, request }: Turn): Promise<Conversation | null> {
  return currentConversation(services.db, request.place, services.settings.CARREL_FOCUS_HOURS);
}

export async function papersById(turn: Turn, paperIds: string[] = []): Promise<Shelved[]> {
  return paperIds.length > 0 ? papersByKey(turn.services.db, await turn.scope(), paperIds) : [];
}

export async function papersInFocus(turn: Turn): Promise<Shelved[]> {
  return papersById(turn, (await conversationOf(turn))?.focus);
}

export const idsOf = (papers: Shelved[]): string[] => papers.map(({ paper }) => paper._id);

export function distinctPapers(papers: Shelved[]): Shelved[] {
  return [...Map.groupBy(papers, ({ paper }) => paper._id).values()].flatMap((same) => same.slice(0, 1));
}
