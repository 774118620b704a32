import { z } from "zod";
import type { Claim, Passage } from "../../citations/citation.ts";
import { estimateTokens } from "../../models/tokens.ts";
import { searchPassages } from "../../retrieval/search.ts";
import { CLAIM_RULES, claimSchema, type Draft, judge, keyIn, listOf, saysSomething } from "./claims.ts";
import type { ModelEnv } from "./env.ts";
import { fitPassages, type KeyedPassages, oneLine } from "./keyed-passages.ts";
import { askOnce, inParallel, type Prompt, replyTokens, roomLeft } from "./model-calls.ts";

export interface Failure {
  draft: Draft;
  fault: string;
}

const FIELD_CHARACTERS = 300;
const TOKENS_PER_REPAIR = 200;
/** A claim, its fault, a passage for it and its repair. */
const CONTEXT_PER_REPAIR = 900;
const PASSAGES_PER_CLAIM = 3;

const repairSchema = (most: number) =>
  z.object({ repairs: listOf(z.object({ id: z.number(), ...claimSchema.shape }), most) });

const SYSTEM = `These claims about a paper failed a check against its text. Mend each from the passages: copy a quote that is really there, and correct the claim to what the passage says, in the language that the claim is in. Leave out a claim that the passages do not support.
${CLAIM_RULES}
Reply in JSON: {"repairs": [{"id", "evidence", "text"}]}.`;

function describe({ draft, fault }: Failure, id: number): string {
  const short = (text: string): string => oneLine(text, FIELD_CHARACTERS);
  return JSON.stringify({
    id,
    text: short(draft.text),
    quote: short(draft.evidence[0]?.quote ?? ""),
    fault: short(fault),
  });
}

/** The passages that a claim named, then those that resemble it. */
async function passagesFor({ draft }: Failure, passages: KeyedPassages): Promise<Passage[]> {
  const named = draft.evidence.flatMap(({ key }) => passages.byKey.get(keyIn(key)) ?? []);
  const text = [draft.text, ...draft.evidence.map(({ quote }) => quote)].join(" ");
  return [...new Set([...named, ...(await searchPassages(passages.all, { text }))])].slice(0, PASSAGES_PER_CLAIM);
}

async function repairBatch(env: ModelEnv, passages: KeyedPassages, failures: Failure[]): Promise<(Claim | null)[]> {
  const claims = `<claims>\n${failures.map((failure, index) => describe(failure, index + 1)).join("\n")}\n</claims>`;
  const prompt: Prompt<z.infer<ReturnType<typeof repairSchema>>> = {
    purpose: "repair",
    system: SYSTEM,
    user: claims,
    schema: repairSchema(failures.length),
    maxOutputTokens: replyTokens(env, estimateTokens(claims) + TOKENS_PER_REPAIR * (failures.length + 2)),
  };
  const wanted = await Promise.all(failures.map((failure) => passagesFor(failure, passages)));
  const inTurn = Array.from({ length: PASSAGES_PER_CLAIM }, (_, rank) =>
    wanted.flatMap((own) => own[rank] ?? []),
  ).flat();
  const shown = fitPassages(inTurn, roomLeft(env, prompt));
  if (shown.length === 0) return failures.map(() => null);
  const outcome = await askOnce(env, { ...prompt, user: `${passages.show(shown)}\n\n${claims}` });
  const repairs = "reply" in outcome ? outcome.reply.repairs : [];
  return failures.map((_, index) => {
    const repair = repairs.find(({ id }) => id === index + 1);
    const verdict = repair && saysSomething(repair) ? judge(repair, passages) : undefined;
    return verdict && "claim" in verdict ? verdict.claim : null;
  });
}

/**
 * One round of repair: for each failure, a claim that passed the check, or null. It takes one call, or several at
 * once where the context is small; what `mostCalls` cannot hold stays unrepaired.
 */
export async function repairClaims(
  env: ModelEnv,
  passages: KeyedPassages,
  failures: Failure[],
  mostCalls = Number.POSITIVE_INFINITY,
): Promise<(Claim | null)[]> {
  const size = Math.max(1, Math.floor(env.contextTokens / CONTEXT_PER_REPAIR) - 1);
  const batches = Array.from({ length: Math.min(mostCalls, Math.ceil(failures.length / size)) }, (_, index) =>
    failures.slice(index * size, (index + 1) * size),
  );
  const repaired = (await inParallel(batches, (batch) => repairBatch(env, passages, batch))).flat();
  return failures.map((_, index) => repaired[index] ?? null);
}
