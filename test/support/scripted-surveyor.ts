import { typesetter } from "./pdf-fixtures.ts";
import { honestReply, promptSentences } from "./scripted-model.ts";

/** Replies for a survey's calls, written from nothing but the prompt, and small papers to survey. */

const jsonLines = (prompt) => [...prompt.matchAll(/^\{"id".*\}$/gm)].map(([line]) => JSON.parse(line));

/** The papers in a writer's or critic's prompt, each with its quotes. */
export function quotesIn(prompt) {
  return [...prompt.matchAll(/^<paper title="(.*?)".*>\n([\s\S]*?)^<\/paper>/gm)].map(([, title, body]) => ({
    title,
    quotes: [...body.matchAll(/^\[(Q\d+)\] \((\w+)\) (.*)$/gm)].map(([, key, topic, text]) => ({ key, topic, text })),
  }));
}

export const sentenceOn = ({ key, text }, lead = "It is reported that ") => ({
  quotes: [key],
  text: lead + text.replace(/^\p{Lu}(?=\p{Ll}| )/u, (letter) => letter.toLowerCase()),
});

function section({ prompt }, lead = /^The reader asks/m.test(prompt) ? "On a second look, " : undefined) {
  const papers = quotesIn(prompt);
  const paragraph = (rank) => ({
    sentences: papers.flatMap(({ quotes }) => (quotes[rank] ? sentenceOn(quotes[rank], lead) : [])),
  });
  return { paragraphs: [paragraph(0), ...(papers.length <= 6 ? [paragraph(1)] : [])] };
}

function outline({ prompt }) {
  const numbers = [...prompt.matchAll(/^(\d+)\. /gm)].map(([, number]) => Number(number));
  const count = /^The reader asks/m.test(prompt) ? 1 : Math.min(8, Math.max(2, Math.round(numbers.length / 4)));
  const sections = Array.from({ length: count }, (_, index) => ({
    heading: `Approach ${"ABCDEFGH"[index]}`,
    aim: "What this line of work does.",
    papers: numbers.filter((_, at) => at % count === index),
  }));
  return { title: "A scripted survey", sections };
}

const CUES = [
  /problem|challenge/i,
  /we (use|propose)/i,
  /data ?set|corpus/i,
  /improve|outperform/i,
  /hours|GPU/,
  /only/,
];

function cells({ prompt }) {
  const sentences = promptSentences(prompt);
  const found = CUES.flatMap((cue, index) => {
    const { key, text } = sentences.find((sentence) => cue.test(sentence.text)) ?? {};
    return text ? [{ column: index + 1, evidence: [{ key, quote: text }], text: `The paper reports: ${text}` }] : [];
  });
  return { cells: found, numbers: [] };
}

export const SURVEYOR = {
  compare_cells: cells,
  compare_findings: () => ({ findings: [] }),
  survey_triage: ({ prompt }) => ({
    verdicts: jsonLines(prompt).map(({ id, title }) => ({
      id,
      fit: /unrelated/i.test(title) ? "off_topic" : "central",
    })),
  }),
  survey_next: () => ({ next: "compare", query: null }),
  survey_outline: outline,
  survey_section: (call) => section(call),
  survey_revise: (call) => section(call),
  survey_critic: () => ({ missed: [] }),
  support: ({ prompt }) => ({
    verdicts: jsonLines(prompt).map(({ id, claim }) => ({
      id,
      verdict: /^Wrongly/.test(claim) ? "contradicted" : "supported",
    })),
  }),
};

export const surveyReply = (call) => (SURVEYOR[call.purpose] ?? honestReply)(call);

const WAYS = ["Weight Pruning", "Integer Quantisation", "Knowledge Distillation", "Sparse Attention", "Early Exits"];
const SYLLABLES = ["ba", "ko", "mi", "ru", "ze", "lo", "ta"];
const nameOf = (index) =>
  `X${[1, 7, 49].map((place) => SYLLABLES[Math.floor(index / place) % SYLLABLES.length]).join("")}`;

/** A made-up paper of one page, different for each index. */
export async function smallPaper(index, { topic = "Lightweight Encoders", banner = "" } = {}) {
  const [name, way] = [nameOf(index), WAYS[index % WAYS.length]];
  const title = `${name}: ${way} for ${topic}`;
  const abstract = `We present ${name}, which applies ${way.toLowerCase()} to ${topic.toLowerCase()} on phones.`;
  const sections = {
    Abstract: [abstract, `It reaches ${60 + (index % 30)}.5% accuracy on a sentence classification benchmark.`],
    "1 Introduction": ["The main problem is that large models need more memory than a phone can offer."],
    "2 Method": [`We use ${way.toLowerCase()} in every layer of ${name} and tune the model afterwards.`],
    "3 Experiments": [
      `We train ${name} on a dataset of ${10 + index},000 sentences for three epochs in all.`,
      `On the test set ${name} improves latency from 90 ms to ${20 + (index % 50)} ms for each sentence.`,
    ],
    "4 Limitations": [`We evaluate ${name} only on English text, so the gains may not carry over.`],
  };
  const pen = await typesetter();
  pen.newPage(1);
  if (banner) pen.centre(banner, 9);
  pen.centre(title, 14, "bold");
  pen.centre("First Author and Second Author", 11);
  pen.moveTo(54, pen.y + 10);
  for (const [heading, sentences] of Object.entries(sections)) pen.section(heading, sentences);
  const id = `2401.${String(10_001 + index)}`;
  return { id, name, title, abstract, authors: [`First Author${name}`, "Second Author"], pdf: await pen.save() };
}
