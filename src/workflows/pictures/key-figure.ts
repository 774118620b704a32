import { bold } from "../../chat/cards.ts";
import { type Request, Turn } from "../../chat/turn.ts";
import { shortened } from "../../citations/render.ts";
import type { Document, Exhibit } from "../../documents/document.ts";
import type { HeldFile } from "../../library/holdings.ts";
import type { Services } from "../../services.ts";
import type { Job } from "../../storage/job.ts";
import { pictureWords } from "../../wording/pictures.ts";
import { type FileRef, openFile } from "./open-file.ts";
import { captionBlocks, pictureOf } from "./picture.ts";

const OVERVIEW =
  /\b(?:overview|architecture|framework|pipeline|schematic|work ?flow|flow ?(?:chart|diagram)|block diagram|study design|(?:our|proposed) (?:model|method|approach|system))|框架|架构|流程|总体|系统结构|模型结构/i;
const ILLUSTRATION = /\b(?:illustrat|diagram|graphical model|structure of)|示意/i;
/** A caption says what its figure is in its first words. */
const OPENING_CHARACTERS = 120;
/** Nobody asked for this figure, and its picture has the whole caption. */
const CAPTION_CHARACTERS = 200;
/** Less than this above or below its caption, and the picture itself was not found. */
const LEAST_PICTURE_POINTS = 30;
const WORTH = { overview: 3, illustration: 1, mentions: 1, first: 1 };

/** The figure that best stands for a paper: an overview, else the one that the text returns to, else an early one. */
function keyFigureOf({ exhibits = [], captions }: Document): Exhibit | undefined {
  const hasPicture = ({ number, page, box }: Exhibit): boolean => {
    const caption = captions.find((one) => one.kind === "figure" && one.number === number && one.page === page);
    return box.height - Math.max(0, ...(caption?.boxes ?? []).map(({ height }) => height)) >= LEAST_PICTURE_POINTS;
  };
  // A number that starts with a letter belongs to an appendix.
  const figures = exhibits.filter((one) => one.kind === "figure" && !/^[A-Z]\.?\d/.test(one.number ?? ""));
  const scored = figures.filter(hasPicture).map((figure, order) => {
    const opening = figure.text.slice(0, OPENING_CHARACTERS);
    const kind = OVERVIEW.test(opening) ? WORTH.overview : ILLUSTRATION.test(opening) ? WORTH.illustration : 0;
    return { figure, score: kind + WORTH.mentions * Math.log2(1 + figure.mentions.length) + WORTH.first / (1 + order) };
  });
  return scored.sort((a, b) => b.score - a.score)[0]?.figure;
}

/** A job of its own, so that the picture can neither delay a note nor fail it. */
export const keyFigureJob: Job<Services, { request: Request; ref: FileRef; label: string }> = {
  name: "figure",
  concurrency: () => 1,

  async run(services, { request, ref, label }, { signal }) {
    const turn = new Turn(services, request, signal);
    const source = await openFile(turn, ref);
    const figure = keyFigureOf(source.document);
    if (!figure) return undefined;
    const lead = [bold(turn.say(pictureWords.keyFigure)), " · "];
    const brief = { ...figure, text: shortened(figure.text, CAPTION_CHARACTERS) };
    const blocks = [...captionBlocks(turn, source, brief, lead), await pictureOf(turn, source, figure)];
    // The file may have been removed while the picture was drawn.
    await openFile(turn, ref);
    await turn.reply({ blocks, silent: true }, { label, fileIds: [ref.fileId] });
    return undefined;
  },

  async giveUp({ log }, { request }, error) {
    log.warn({ requestId: request.id, err: error, recovery: "leave the note without it" }, "no key figure was posted");
  },
};

export async function queueKeyFigure(turn: Turn, paperId: string, file: HeldFile, noteLabel: string): Promise<void> {
  if (file.role !== "paper") return;
  const { request, tags } = turn;
  const label = `${noteLabel} figure`;
  const data = { request, ref: { paperId, fileId: file.fileId }, label };
  await turn.services.queue.enqueue(keyFigureJob, data, { key: `${request.id} ${label}`, tags });
}
