/** The folder that Obsidian opens: an index, a folder for each direction, and a file for each paper. */
import pLimit from "p-limit";
import type { Turn } from "../../chat/turn.ts";
import { nameOf } from "../../citations/reference-items.ts";
import { FORMATS } from "../../library/bibliography/write.ts";
import type { Shelved } from "../../library/shelf.ts";
import { writeCsv } from "../../publishing/csv.ts";
import type { Prose } from "../../publishing/draft.ts";
import { markdownSpans } from "../../publishing/markdown.ts";
import { exportWords } from "../../wording/export.ts";
import { giveWay, pdfsAtOnce } from "../import/pace.ts";
import { linkTo, noteText, type Save, saveArticle } from "./article.ts";
import { fileName, namer } from "./file-names.ts";
import { entryOf, type Selection } from "./selection.ts";

interface Article {
  shelved: Shelved;
  /** Empty at the top. */
  folder: string[];
  name: string;
}

/** The year comes first, so that a folder lists its papers in time order. */
function labelOf({ paper: { year, authors }, title }: Shelved): string {
  const name = authors[0] ? nameOf(authors[0]) : undefined;
  const lead = [year, name && ("family" in name ? name.family : name.literal).slice(0, 20)].filter(Boolean).join(" ");
  return lead ? `${lead} - ${title}` : title;
}

function placed(papers: Shelved[], folder: string[], reserved: string[]): Article[] {
  const nameFor = namer("images", ...reserved);
  return papers.map((shelved) => ({ shelved, folder, name: nameFor(labelOf(shelved)) }));
}

const listOf = (articles: Article[], from: string[] = []): string =>
  articles.map(({ shelved, name }) => `- ${linkTo(labelOf(shelved), ...from, `${name}.md`)}`).join("\n");

/** A run's own writing, with its citations and their references. */
async function pageOf({ run }: Selection, title: string, about: string, paragraphs: Prose[]): Promise<string> {
  if (!run || paragraphs.length === 0)
    return [`# ${markdownSpans([title])}`, markdownSpans([about])].filter(Boolean).join("\n\n");
  const { publish } = await import("../../publishing/manuscript.ts");
  const papers = run.included.map(({ paper, title }) => ({ ...paper, title }));
  const manuscript = { title, language: run.language, sections: [{ heading: about || title, paragraphs }], papers };
  const [file] = await publish(manuscript, { formats: ["markdown"] });
  return new TextDecoder().decode(file?.data).trimEnd();
}

async function saveDirections(turn: Turn, selection: Selection, save: Save) {
  const directions = selection.run?.directions ?? [];
  const articles: Article[] = [];
  const links: string[] = [];
  for (const [at, { name, about, papers, paragraphs }] of directions.entries()) {
    const folder = fileName(`${String(at + 1).padStart(2, "0")} ${name}`);
    const own = placed(papers, [folder], [folder]);
    const page = [await pageOf(selection, name, about, paragraphs), `## ${turn.say(exportWords.papers)}`, listOf(own)];
    await save(`${folder}/${folder}.md`, `${page.join("\n\n")}\n`);
    articles.push(...own);
    links.push(`- ${linkTo(name, folder, `${folder}.md`)} (${papers.length})`);
  }
  return { articles, links };
}

/** Returns how many papers lack their pictures. */
export async function saveVault(
  turn: Turn,
  selection: Selection,
  save: Save,
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  const { run, papers, looseNotes } = selection;
  const [index, notes] = [turn.say(exportWords.index), turn.say(exportWords.notes)];
  const directed = await saveDirections(turn, selection, save);
  const inDirection = new Set(directed.articles.map(({ shelved }) => shelved.paper._id));
  const others = placed(
    papers.filter(({ paper }) => !inDirection.has(paper._id)),
    [],
    [index, notes],
  );
  const page = [
    await pageOf(selection, selection.name, run?.criteria ?? "", run?.overview ?? []),
    directed.links.join("\n"),
    ...(others.length > 0 ? [`## ${turn.say(exportWords.papers)}`, listOf(others)] : []),
  ];
  await save(`${index}.md`, `${page.filter(Boolean).join("\n\n")}\n`);
  await save("references.bib", FORMATS.bibtex.write(papers.map((shelved) => entryOf(selection, shelved))));
  if (run) await save("screening.csv", writeCsv(run.index));
  const loose = await Promise.all(looseNotes.map((note) => noteText(turn, selection, note)));
  if (loose.length > 0) await save(`${notes}.md`, `${loose.join("\n\n")}\n`);

  const articles = [...directed.articles, ...others];
  let done = 0;
  const drawn = await pLimit(pdfsAtOnce(turn)).map(articles, async ({ shelved, folder, name }) => {
    turn.signal.throwIfAborted();
    if (shelved.files.some(({ role }) => role === "paper")) await giveWay(turn);
    onProgress(done++, articles.length);
    return saveArticle(turn, selection, shelved, name, (path, data) => save([...folder, path].join("/"), data));
  });
  return drawn.filter((hasPictures) => !hasPictures).length;
}
