import type { Passage } from "../../citations/citation.ts";
import { searchPassages } from "../../retrieval/search.ts";
import { termsOf } from "../../retrieval/terms.ts";
import { extractOf, type Sentence, sentencesIn } from "../grounding/extracts.ts";
import { type Picker, sentencePicker } from "../grounding/topic-extracts.ts";
import type { Topic } from "../grounding/topics.ts";
import type { Cell } from "./comparison.ts";
import { type Dimension, GUIDES } from "./dimensions.ts";

const OURS = /\b(?:we|our|this (?:paper|study|work))\b|本文|我们|本研究/i;
const OTHERS =
  /\b(?:previous|prior|existing|recent|other) (?:\w+ )?(?:work|stud|models?|methods?|approach)|^\w+ et al/i;
const BY_OTHERS = /related|previous|prior|background|相关/i;
const ANNOUNCES = /\b(?:not without (?:\w+ )?|(?:has|have|are) (?:some|several|a few|a number of|\w+) )limitations\.$/i;
const MOST_TRIES = 3;
const PASSAGES_SEARCHED = 6;
const LEAST_SCORE = 3;
/** Of a column's own words, the share that a sentence must have. */
const LEAST_SHARE = 0.6;

/** The first sign is needed; the others add to it. */
const SIGNS: Record<"data" | "cost", [RegExp, number][]> = {
  data: [
    [
      /\b(?:data ?sets?|corpus|corpora|benchmarks?|participants|patients|subjects|cohort|samples)\b|数据集|语料|样本/i,
      1.5,
    ],
    [
      /\bwe (?:\w+ )?(?:use|train|evaluate|test|collect|recruit|conduct|perform)\w*|\bconsist\w+ of|\bcontain|\bwere (?:recruited|collected|enrolled)|采用|包含|选取/i,
      1.5,
    ],
    [/\d[\d,.]*\s*(?:[kKMB]\b|million|billion|thousand|万)|\d,\d{3}|\d+ (?:participants|patients|subjects|images)/, 1],
    [/\b(?:outperform|achiev|improv|overfit)/i, -1.5],
  ],
  cost: [
    [
      /\d[\d,.]*\s*(?:[KMB]|million|billion)?[ -]?(?:\w+ ){0,3}(?:[GT]PUs?|parameters|FLOPs|machines|cores)\b|\d\s*(?:hours|days|weeks|minutes|seconds|ms|[MGT]B)\b|\$\s?\d|\d\s*(?:小时|天|秒)|参数量/,
      2,
    ],
    [/\b(?:took|takes?|train\w*|costs?|requires?|runs?|inference)\b|耗时|训练|开销/i, 1],
    [/\b[GT]PUs?\b|\bCPU/, 0.7],
    [/\b(?:hours|days|weeks)\b|小时/, 0.7],
  ],
};

const isOfOtherWork = ({ section, passage }: Sentence): boolean =>
  section === "back" || section === "related" || BY_OTHERS.test(passage.section);

function score(sentence: Sentence, signs: [RegExp, number][]): number {
  const { text, section, awkwardness } = sentence;
  if (!signs[0]?.[0].test(text) || isOfOtherWork(sentence)) return 0;
  const own = signs.reduce((sum, [pattern, worth]) => sum + (pattern.test(text) ? worth : 0), 0);
  const place = section === "setup" || section === "abstract" ? 0.6 : 0;
  return own + place + (OURS.test(text) ? 0.6 : 0) - (OTHERS.test(text) ? 2 : 0) - 2 * awkwardness;
}

function best(sentences: Sentence[], worth: (sentence: Sentence) => number, least: number): Sentence[] {
  const scored = sentences.map((sentence) => ({ sentence, worth: worth(sentence) }));
  return scored
    .filter((one) => one.worth >= least)
    .sort((a, b) => b.worth - a.worth)
    .map(({ sentence }) => sentence);
}

/** The best sentence may be about other people's results, or only announce what follows. */
function firstTelling(picker: Picker, topic: Topic): Sentence[] {
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const [sentence] = picker.pick(topic, 1);
    if (!sentence) break;
    const isOthers = topic !== "problem" && OTHERS.test(sentence.text) && !OURS.test(sentence.text);
    if (!isOthers && !ANNOUNCES.test(sentence.text)) return [sentence];
  }
  return [];
}

/** For each dimension, the paper's sentences that speak to it, the best first. */
export async function sentencesFor(passages: Passage[], dimensions: Dimension[], focus = ""): Promise<Sentence[][]> {
  const picker = sentencePicker(passages, focus);
  const prose = passages.filter(({ kind }) => kind !== "table");
  const sentences = prose.flatMap(sentencesIn);
  const found: Sentence[][] = [];
  for (const { kind, label } of dimensions) {
    const topic = kind && GUIDES[kind].topic;
    if (kind === "data" || kind === "cost") found.push(best(sentences, (one) => score(one, SIGNS[kind]), LEAST_SCORE));
    else if (kind === "method") found.push([...picker.pick("aim", 1), ...picker.pick("method", 1)]);
    else if (topic) found.push(firstTelling(picker, topic));
    else {
      const wanted = new Set(termsOf(label));
      const near = (await searchPassages(prose, { text: label })).slice(0, PASSAGES_SEARCHED).flatMap(sentencesIn);
      const fitting = near.filter(
        (one) =>
          one.terms.intersection(wanted).size >= wanted.size * LEAST_SHARE &&
          (!isOfOtherWork(one) || BY_OTHERS.test(label)),
      );
      const worth = ({ text, terms, awkwardness }: Sentence): number =>
        2 * terms.intersection(wanted).size + Number(OURS.test(text)) + Number(/\d/.test(text)) / 2 - awkwardness;
      found.push(best(fitting, worth, 1));
    }
  }
  return found;
}

export function extractCell([first]: Sentence[]): Cell {
  return first ? { claims: [extractOf(first)] } : { claims: [], gap: "not_found" };
}
