/** Runs pymupdf4llm from an environment of its own, and reads its Markdown as the scorer's kind of document. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const PYMUPDF4LLM_VERSION = "2.2";

const CAPTION = /^(?:(fig(?:ure)?|图)|table|表)\.? ?([A-Z]?\d+(?:\.\d+)*|[IVX]+\b)(?! ?(?:[,)]|\p{Ll}))/iu;
const REFERENCES = /^[\dIVX. ]*(references?|bibliography|literature cited|参 ?考 ?文 ?献)\W*$/i;

function install(cacheFolder) {
  const folder = join(cacheFolder, "bench", "pymupdf4llm");
  const onWindows = process.platform === "win32";
  const python = onWindows ? join(folder, "Scripts", "python.exe") : join(folder, "bin", "python");
  if (!existsSync(python)) execFileSync(onWindows ? "python" : "python3", ["-m", "venv", folder]);
  execFileSync(python, ["-m", "pip", "install", "--quiet", `pymupdf4llm==${PYMUPDF4LLM_VERSION}`], { stdio: "pipe" });
  return python;
}

/** It takes many minutes, so with `resume` the papers that an earlier run converted keep their results and times. */
export function runPymupdf4llm(paths, cacheFolder, resume) {
  const python = install(cacheFolder);
  const output = join(cacheFolder, "bench", `pymupdf4llm-${PYMUPDF4LLM_VERSION}.jsonl`);
  writeFileSync(output, "", { flag: resume ? "a" : "w" });
  const results = () =>
    readFileSync(output, "utf8")
      .split("\n")
      .flatMap((line) => (line ? JSON.parse(line) : []))
      .filter((result) => paths.includes(result.file));
  const done = new Set(results().map((result) => result.file));
  const script = join(import.meta.dirname, "pymupdf4llm-run.py");
  execFileSync(python, [script, output, ...paths.filter((path) => !done.has(path))], {
    stdio: ["ignore", "ignore", "inherit"],
    env: { ...process.env, OPENBLAS_NUM_THREADS: "1" },
  });
  return results().map(({ pages, ...result }) => ({ ...result, ...(pages && readMarkdown(pages)) }));
}

/** It names no authors. Its title is its first heading of the highest rank, and each item under "References" is one. */
function readMarkdown(pages) {
  const blocks = pages.flatMap((markdown, index) =>
    markdown
      .replace(/<!-- Start of picture text -->.*?<!-- End of picture text -->/gs, "")
      .split(/\n{2,}|\n(?=- |#)/)
      .map((block) => block.trim())
      .filter((block) => block && !/^(\||\*\*==>)/.test(block))
      .map((block) => ({
        page: index + 1,
        rank: /^#+/.exec(block)?.[0].length,
        text: block.replace(/^#+ |^- |[*_`]|<\/?\w+>/g, "").trim(),
      })),
  );
  const [title] = blocks.filter(({ page, rank }) => page === 1 && rank).sort((a, b) => a.rank - b.rank);
  const paper = { title: title?.text, sections: [{ heading: "", paragraphs: [] }], captions: [], references: [] };
  for (const { page, rank, text } of blocks.filter((block) => block !== title)) {
    const caption = CAPTION.exec(text.replace(/(?<=\d) (?=\p{Lu})/u, ". "));
    const section = paper.sections.at(-1);
    if (caption) paper.captions.push({ kind: caption[1] ? "figure" : "table", number: caption[2], page, text });
    else if (rank || REFERENCES.test(text)) paper.sections.push({ heading: text, paragraphs: [] });
    else (REFERENCES.test(section.heading) ? paper.references : section.paragraphs).push({ text, page });
  }
  return paper;
}
