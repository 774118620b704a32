import { ADVISER } from "./scripted-adviser.ts";
import { DIGEST_EDITOR } from "./scripted-editor.ts";

/** Replies for `startModelServer`, written from nothing but the prompt, so that they work for any paper. */

const CUES = {
  problem: /\b(problem|challenge|however|waste|although|whether|need)|问题|挑战/i,
  method: /\b(we (use|propose|keep|define)|layer|algorithm|method|loss|consists)|方法|模型/i,
  formulas: /=|softmax/,
  experiments: /\b(train|dataset|corpus|sample|experiment|participants)|实验|数据/i,
  results: /\d\.\d|\d ?(%|ms)|outperform|improve|结果/i,
  limitations: /\b(only|limit|must|cannot|not)\b|不足|局限/i,
  insight: /\b(insight|idea|key)\b|关键/i,
  summary: /\b(we (present|propose|show)|reaches|this paper)\b|本文/i,
};
const ASKING =
  /^(what|which|when|where|does|did|were|was|the|and|how|why|who|that|this|they|their|many|much|have|has|with|from|about|paper|papers|authors?|uses?|used|for|are|say|tell|more|its)$/;
const HAN = /\p{Script=Han}/u;

const userText = (messages) => messages.findLast(({ role }) => role === "user").content;

/** Every sentence of the prompt's passages that is long enough to quote: `{key, paper, text}`. */
export function promptSentences(prompt) {
  return [...prompt.matchAll(/^<paper title="(.*?)".*>\n([\s\S]*?)^<\/paper>/gm)].flatMap(([, paper, body]) =>
    [...body.matchAll(/^\[(P\d+)\] (?!\(Table)(.+(?:\n {2}.+)*)/gm)].flatMap(([, key, passage]) =>
      passage
        .split(/\n| \[…\] |(?<=[.?!]) (?=\p{Lu})|(?<=[。？！．])/u)
        .map((text) => ({ key, paper, text: text.trim() }))
        .filter(({ text }) => (HAN.test(text) ? text.length >= 20 : text.match(/\p{L}{2,}/gu)?.length >= 7))
        .filter(({ text }) => text.length <= 400 && !text.includes("|")),
    ),
  );
}

function claimOn({ key, text }, prompt) {
  const lead = /(note|Question:.*) in Chinese|Question: .*\p{Script=Han}/u.test(prompt)
    ? "论文指出："
    : "The paper reports: ";
  return { evidence: [{ key, quote: text }], text: lead + text };
}

function writeNote({ schema, messages }) {
  const prompt = userText(messages);
  const sentences = promptSentences(prompt);
  const used = new Set();
  const claimsFor = (part, most) => {
    if (part === "questions") return [{ evidence: [], text: "Would the findings hold on other data?" }];
    const free = sentences.filter((sentence) => part === "summary" || part === "formulas" || !used.has(sentence));
    const cued = free.filter(({ text }) => CUES[part].test(text));
    const pool = part === "formulas" || cued.length >= (part === "summary" ? 2 : 1) ? cued : free;
    const amount = Math.min(most, pool.length, Math.max(2, Math.floor(sentences.length / 8)));
    const step = part === "summary" || part === "problem" ? 1 : pool.length / amount;
    return Array.from({ length: amount }, (_, index) => {
      const sentence = pool[Math.floor(index * step)];
      used.add(sentence);
      const tex = /\S+ = [^.,;]{1,30}/.exec(sentence.text)?.[0] ?? "y = \\sum_i g_i(x) E_i(x)";
      return { ...claimOn(sentence, prompt), ...(part === "formulas" && { tex }) };
    });
  };
  return Object.fromEntries(
    Object.entries(schema.properties).map(([part, { maxItems }]) => [part, claimsFor(part, maxItems)]),
  );
}

function wordsOf(text) {
  const latin = (text.toLowerCase().match(/[a-z]{3,}|\d+/g) ?? []).filter((word) => !ASKING.test(word));
  const chinese = text.replace(/什么|多少|如何|哪些|论文|[的是了吗]/g, " ").match(/\p{Script=Han}{2}/gu) ?? [];
  return [...new Set([...latin.map((word) => word.replace(/(ing|ed|s)$/, "").slice(0, 6)), ...chinese])];
}

/** The sentences that have at least half of the text's words, best first. */
function matching(text, sentences) {
  const words = wordsOf(text);
  return sentences
    .map((sentence) => ({ sentence, hits: words.filter((word) => sentence.text.toLowerCase().includes(word)).length }))
    .filter(({ hits }) => hits > 0 && hits >= words.length / 2)
    .sort((a, b) => b.hits - a.hits)
    .map(({ sentence }) => sentence);
}

function answer({ messages }) {
  const prompt = userText(messages);
  const asked = [...prompt.matchAll(/^(?:Question|The reader asked|A colleague asked): (.*)$/gm)].map(
    (match) => match[1],
  );
  const question = asked.findLast((text) => wordsOf(text).length > 0) ?? "";
  const found = matching(question, promptSentences(prompt));
  const best = [...Map.groupBy(found, ({ paper }) => paper).values()].map(([first]) => first);
  return { claims: best.slice(0, 3).map((sentence) => claimOn(sentence, prompt)) };
}

const listedClaims = (prompt) => [...prompt.matchAll(/^\{"id".*\}$/gm)].map(([line]) => JSON.parse(line));

function repair({ messages }) {
  const prompt = userText(messages);
  const repairs = listedClaims(prompt).flatMap(({ id, text }) => {
    const [best] = matching(text.replace(/^The paper reports: /, ""), promptSentences(prompt));
    return best ? [{ id, ...claimOn(best, prompt) }] : [];
  });
  return { repairs };
}

function translate({ messages }) {
  const prompt = userText(messages);
  const language = /^Translate into (.*)\.$/m.exec(prompt)[1];
  const lead = language === "Chinese" ? "译文：" : `In ${language}: `;
  return { translations: listedClaims(prompt).map(({ id, text }) => ({ id, text: lead + text })) };
}

function outline({ messages }) {
  const numbers = [...userText(messages).matchAll(/^(\d+): /gm)].map((match) => Number(match[1]));
  return { gist: "A study in several sections.", sections: [numbers[0], numbers.at(-1)] };
}

const WRITERS = {
  note: writeNote,
  findings: writeNote,
  outline,
  answer,
  repair,
  translate,
  ...ADVISER,
  ...DIGEST_EDITOR,
};

/** Quotes the prompt's passages faithfully, and abstains on a question whose words are not in them. */
export function honestReply(call) {
  return WRITERS[call.purpose](call);
}

export const INVENTED_QUOTE = "the method was endorsed by every reviewer on the moon";
export const OTHER_PAPER_QUOTE = "Soil samples from the northern terraces held more nitrogen than the valley floor";

/** Each changes a claim where it can, and marks the claims that it made false. */
export const LIE_MARK = "Falsely, ";
const otherDigit = (text) => text.replace(/(?<![\w[.,-])\d+(?:\.\d+)?(?= |%)/, (number) => `${number}73`);
const CLAIM_LIES = {
  invented_quote: ({ key }) => ({ key, quote: INVENTED_QUOTE }),
  wrong_paper: ({ key }) => ({ key, quote: OTHER_PAPER_QUOTE }),
  changed_digit: ({ key, quote }) => ({ key, quote: otherDigit(quote) }),
  dropped_not: ({ key, quote }) => ({ key, quote: quote.replace(" not ", " ") }),
  /** The quote is true, and the claim beside it is not. */
  changed_figure: (evidence) => ({ ...evidence, text: otherDigit(evidence.quote) }),
};
const REPLY_LIES = {
  broken_json: () => ({ content: '{"problem": [{"text": "The paper' }),
  refusal: () => ({ refusal: "I cannot help with that." }),
  cut_off: (honest) => ({ content: JSON.stringify(honest).slice(0, -8), finish_reason: "length" }),
};

export const LIES = [...Object.keys(CLAIM_LIES), ...Object.keys(REPLY_LIES)];

function falsify(claim, lie) {
  const [evidence] = claim.evidence ?? [];
  if (!evidence) return claim;
  const { key, quote, text = quote } = lie(evidence);
  return text === evidence.quote ? claim : { ...claim, evidence: [{ key, quote }], text: LIE_MARK + text };
}

/** Tells one of `LIES` in every reply, repairs included. A claim that it made false starts with `LIE_MARK`. */
export function lyingReply(kind) {
  if (!LIES.includes(kind)) throw new Error(`No such lie: ${kind}. There are ${LIES.join(", ")}.`);
  return (call) => {
    const honest = honestReply(call);
    if (kind in REPLY_LIES) return { raw: REPLY_LIES[kind](honest) };
    const lists = Object.entries(honest).map(([name, value]) => [
      name,
      Array.isArray(value) ? value.map((claim) => falsify(claim, CLAIM_LIES[kind])) : value,
    ]);
    return Object.fromEntries(lists);
  };
}
