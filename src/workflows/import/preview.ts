import pLimit from "p-limit";
import type { Turn } from "../../chat/turn.ts";
import { contentsOf } from "./contents.ts";
import { type ImportInput, originsOf } from "./inputs.ts";
import { Tally } from "./kinds.ts";
import { Opener } from "./opener.ts";
import type { Outcome } from "./outcome.ts";
import { pdfsAtOnce } from "./pace.ts";
import { inspectPdf } from "./pdf.ts";
import { withPdf } from "./pdfs.ts";
import type { Content, Skipped } from "./store.ts";

/** Counts from before duplicates are merged and volumes split. */
export interface ImportPreview {
  pdfs: number;
  pages: number;
  ocrPages: number;
  ocrSeconds: number;
  /** For reading the PDFs on one core, OCR included. */
  seconds: number;
  records: number;
  /** The length of the records' titles and abstracts. */
  characters: number;
  /** Papers that are only named, by an id or a title. */
  named: number;
  failures: Outcome[];
  skipped: Skipped;
}

/** What an import would bring. It stores nothing, and asks no service. */
export async function previewImport(turn: Turn, inputs: ImportInput[]): Promise<ImportPreview> {
  const { origins, skipped } = await originsOf(turn, inputs);
  const tally = new Tally(turn.services.settings, skipped);
  await using opener = new Opener(turn, origins);
  const contents: Content[] = (await Array.fromAsync(contentsOf(turn, opener, tally))).flat();
  const at = (step: Content["step"]): Content[] => contents.filter((content) => content.step === step);
  const inspected = await pLimit(pdfsAtOnce(turn)).map(at("pdf"), async (content) => ({
    ...content,
    ...(await withPdf(turn, opener, content, (pdf) => inspectPdf(turn.services, pdf))),
  }));
  const pdfs = inspected.flatMap(({ result }) => result ?? []);
  const sum = (field: keyof (typeof pdfs)[number]): number => pdfs.reduce((all, pdf) => all + pdf[field], 0);
  return {
    pdfs: pdfs.length,
    pages: sum("pages"),
    ocrPages: sum("ocrPages"),
    ocrSeconds: sum("ocrSeconds"),
    seconds: sum("seconds"),
    records: at("record").length,
    characters: at("record").reduce(
      (all, { entry }) => all + (entry?.title.length ?? 0) + (entry?.abstract?.length ?? 0),
      0,
    ),
    named: at("lookup").length,
    failures: [...contents, ...inspected].flatMap(({ file, at, fault }) =>
      fault ? { kind: "failed", file, at, fault } : [],
    ),
    skipped: tally.skipped,
  };
}
