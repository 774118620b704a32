import { typesetter } from "./pdf-fixtures.ts";
import { honestReply, promptSentences } from "./scripted-model.ts";

/**
 * Replies for the calls of `screen`, written from nothing but the prompt, and small articles to screen. An article is
 * included if its title or excerpts have a word of the criteria, and unsure if its title has "Perhaps".
 */

const EMPTY =
  /^(about|after|among|article|articles|based|between|developed|include|other|paper|papers|research|since|studies|study|their|these|those|through|under|using|where|which|would)$/;

const wordsOf = (text) =>
  (text.toLowerCase().match(/[a-z]{5,}|\p{sc=Han}{2}/gu) ?? []).filter((word) => !EMPTY.test(word));
const stem = (word) => word.slice(0, 6);
const shared = (wanted, text) => new Set(wordsOf(text).map(stem)).intersection(new Set(wordsOf(wanted).map(stem))).size;
const inChinese = (prompt) => /^Write in Chinese/m.test(prompt);
const notesIn = (prompt) => /^<notes>\n([\s\S]*)\n<\/notes>/m.exec(prompt)[1].split("\n");

/** The most frequent first. */
function commonest(words) {
  return [...Map.groupBy(words, (word) => word)].sort((a, b) => b[1].length - a[1].length).map(([word]) => word);
}

function article({ prompt }) {
  const criteria = /^Criteria: (.*)$/m.exec(prompt)[1];
  const title = /^<paper title="(.*?)"/m.exec(prompt)[1];
  const whole = [...prompt.matchAll(/^\[(P\d+)\] (.+)$/gm)].map(([, key, text]) => ({ key, text }));
  const sentences = promptSentences(prompt).length > 0 ? promptSentences(prompt) : whole;
  const matching = sentences.filter(({ text }) => shared(criteria, text) > 0);
  const fits = matching.length > 0 || shared(criteria, title) > 0;
  const verdict = /\bPerhaps\b/.test(title) ? "unsure" : fits ? "include" : "exclude";
  const quote = ({ key, text }) => ({ key, quote: text });
  const keywords = [...new Set(wordsOf(title))].slice(0, 5);
  const reasons = inChinese(prompt)
    ? ["文章讨论了所问的主题。", "文章讨论的是别的主题。"]
    : ["It deals with the subject.", "It deals with another subject."];
  return {
    topic: keywords.slice(0, 3).join(" ") || "unnamed",
    keywords,
    evidence: quote(matching[0] ?? sentences[0]),
    reason: reasons[fits ? 0 : 1],
    relevance: fits ? Math.min(10, 6 + matching.length) : 1,
    verdict,
    findings: verdict === "exclude" ? [] : sentences.slice(0, 3).map(quote),
  };
}

function directions({ prompt }) {
  const subject = /^The reader's subject: (.*)$/m.exec(prompt)[1];
  const lines = notesIn(prompt).map((line) => (line.includes(" | ") ? line.split(" | ")[0] : line.split(":")[0]));
  const words = lines.flatMap((line) => [...new Set(wordsOf(line))]).filter((word) => shared(subject, word) === 0);
  const isGeneral = (word) => lines.length > 4 && words.filter((other) => other === word).length > lines.length * 0.6;
  const taken = new Set();
  const names = commonest(words).filter((word) => {
    if (isGeneral(word)) return false;
    const fresh = lines.filter((line) => shared(word, line) > 0 && !taken.has(line));
    for (const line of fresh) taken.add(line);
    return fresh.length > 0;
  });
  const about = (name) => (inChinese(prompt) ? `关于 ${name} 的工作。` : `Work on ${name}.`);
  return {
    directions: names.slice(0, 5).map((name) => ({ name: name[0].toUpperCase() + name.slice(1), about: about(name) })),
  };
}

function sort({ prompt }) {
  const listed = [...prompt.matchAll(/^\d+\. ([^:\n]+)/gm)].map(([, name]) => name);
  return {
    sorted: notesIn(prompt)
      .map((line) => JSON.parse(line))
      .map(({ id, article }) => ({ id, direction: 1 + listed.findIndex((name) => shared(name, article) > 0) })),
  };
}

/** The quotes in a writer's prompt: `{key, about, text}`, where `about` has the year and the title. */
export const evidenceIn = (prompt) =>
  [...prompt.matchAll(/^\[(Q\d+)\] \((.*?)\) (.*)$/gm)].map(([, key, about, text]) => ({ key, about, text }));

/** A sentence on each article, or on `most` that are spread over the list. */
const paragraph =
  (most) =>
  ({ prompt }) => {
    const firsts = [...Map.groupBy(evidenceIn(prompt), ({ about }) => about).values()].map(([first]) => first);
    const gap = Math.ceil(firsts.length / most);
    const lead = inChinese(prompt) ? "该文指出：" : "One article reports: ";
    const sentences = firsts
      .filter((_, at) => at % gap === 0)
      .map(({ key, text }) => ({ quotes: [key], text: lead + text }));
    return { sentences };
  };

export const SCREENER = {
  screen_article: article,
  screen_directions: directions,
  screen_sort: sort,
  screen_period: paragraph(12),
  screen_summary: paragraph(4),
  screen_overview: paragraph(6),
};

export const screenReply = (call) => (SCREENER[call.purpose] ?? honestReply)(call);

const WAYS = ["Phonics", "Fluency", "Vocabulary"];
const PLACES = ["Village", "Urban", "Coastal", "Mountain", "Island", "Border", "Valley"];

/** A made-up record, different for each index. Every fourth is on soil, and the rest on reading. */
export function madeUpRecord(index, lead = "") {
  const [way, place, year] = [WAYS[index % 3], PLACES[index % 7], 1990 + ((index * 7) % 34)];
  const pupils = 100 + index;
  const [title, ...sentences] =
    index % 4 === 3
      ? [
          `Nitrogen in ${place} Soil at ${pupils} Sites`,
          `We measure nitrogen in the soil of ${pupils} fields over two dry summers.`,
          "Terraced fields held more nitrogen than the fields on the valley floor.",
        ]
      : [
          `${way} and Reading in ${pupils} ${place} Pupils`,
          `We study how daily ${way.toLowerCase()} lessons change the reading of ${pupils} pupils in their first year.`,
          `Reading scores rose by ${10 + (index % 20)}% in the classes that had the lessons.`,
        ];
  return { title: lead + title, year, sentences, abstract: sentences.join(" "), authors: [`First ${place}`] };
}

/** That record as a PDF of one page, with its year in the running head. */
export async function madeUpArticle(index, { lead = "", banner = "" } = {}) {
  const record = madeUpRecord(index, lead);
  const pen = await typesetter();
  pen.newPage(200 + index);
  pen.put(`Journal of Examples, Vol. ${record.year - 1980} (${record.year})`, 54, 36, { size: 8 });
  if (banner) pen.centre(banner, 9);
  pen.centre(record.title, 14, "bold");
  pen.centre("First Author and Second Author", 11);
  pen.moveTo(54, pen.y + 10);
  pen.section("Abstract", record.sentences);
  pen.section("1 Introduction", ["Little is known about this question outside a few large and wealthy districts."]);
  pen.section("2 Conclusion", ["The effect was still there when the same measures were taken a year later."]);
  return { ...record, pdf: await pen.save() };
}
