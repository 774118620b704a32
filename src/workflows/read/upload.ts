import { findConversation } from "../../chat/conversations.ts";
import { downloadAttachment } from "../../chat/download.ts";
import type { Attachment } from "../../chat/events.ts";
import type { Turn } from "../../chat/turn.ts";
import type { Document } from "../../documents/document.ts";
import { CarrelError } from "../../errors.ts";
import { files, loadDocument } from "../../library/files.ts";
import type { HeldFile } from "../../library/holdings.ts";
import { paperOfFile } from "../../library/papers.ts";
import { sensitivityOf } from "../../library/sensitivity.ts";
import { listPapers, papersByKey, type Shelved } from "../../library/shelf.ts";
import { readWords } from "../../wording/read.ts";
import type { Acquired } from "./fetch.ts";

const MEGABYTE = 1024 * 1024;
export const SUPPLEMENT = /supplement|supporting information|\bsuppl?\b|\bappendi(x|ces)\b|\bMOESM|补充材料|附录/i;

interface Sent {
  fileId: string;
  document: Document;
  name: string;
}

/** Access to a file that came from a person. If its very bytes are known to be published, it is no secret. */
export async function privateFile(turn: Turn, { fileId, document, name }: Sent): Promise<HeldFile> {
  const held = { fileId, role: "paper" as const, addedBy: turn.request.personId, name };
  const published = (await files(turn.services.db).findOne({ _id: fileId }))?.published;
  if (published) return { ...held, private: false, url: published.url };
  const reason = sensitivityOf(document, name);
  return { ...held, private: true, guard: reason && { reason, clearedFor: [] } };
}

const lettersOf = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

function hasTitleOf(paper: Shelved, document: Document): boolean {
  const opening = [
    document.title,
    ...document.furniture.filter(({ page }) => page <= 2).map(({ text }) => text),
    ...document.sections.flatMap(({ paragraphs }) =>
      paragraphs
        .slice(0, 2)
        .filter(({ page }) => page === 1)
        .map(({ text }) => text),
    ),
  ];
  const title = lettersOf(paper.paper.title);
  return title.length > 8 && lettersOf(opening.join("")).includes(title);
}

/** How a PDF belongs to the paper under discussion, if it does. */
function roleIn(paper: Shelved, { document, name }: Sent, inItsThread: boolean): HeldFile["role"] | undefined {
  const hasItsTitle = hasTitleOf(paper, document);
  const labels = [document.title, name.replaceAll("_", " "), document.sections[0]?.heading ?? ""];
  if (labels.some((label) => SUPPLEMENT.test(label) && !SUPPLEMENT.test(paper.title))) {
    return hasItsTitle || inItsThread ? "supplement" : undefined;
  }
  if (paper.files.some(({ role }) => role === "paper")) return undefined;
  const isAnotherPaper = document.title !== "" && document.abstract !== "";
  return hasItsTitle || (inItsThread && !isAnotherPaper) ? "paper" : undefined;
}

export function downloadUpload(turn: Turn, upload: Attachment): Promise<Uint8Array> {
  const limitMb = turn.services.settings.CARREL_MAX_PDF_MB;
  if ((upload.bytes ?? 0) > limitMb * MEGABYTE) {
    throw new CarrelError("file_too_large", readWords.tooLarge(upload.name, limitMb));
  }
  return downloadAttachment(turn, upload, limitMb * MEGABYTE);
}

/** Finds the paper that a stored upload belongs to. */
export async function placeUpload(turn: Turn, { fileId, name }: Pick<Sent, "fileId" | "name">): Promise<Acquired> {
  const { services, signal, request } = turn;
  const { db } = services;
  const sent = { fileId, name, document: await loadDocument(services, fileId, signal) };
  const scope = await turn.scope();
  const file = await privateFile(turn, sent);

  const [already] = await listPapers(db, { ...scope, owners: [scope.home] }, { "files.fileId": fileId });
  const known = already?.files.find((held) => held.fileId === fileId);
  if (already && known) return { paperId: already.paper._id, file: { ...file, role: known.role } };

  const focus = (await findConversation(db, request.origin))?.focus ?? [];
  for (const discussed of (await papersByKey(db, scope, focus)).reverse()) {
    const role = roleIn(discussed, sent, request.origin.thread !== undefined);
    if (!role) continue;
    // A supplement has no abstract or references of its own, so its paper's title vouches for it instead.
    const isVouchedFor =
      role === "supplement" && file.guard?.reason === "not_a_paper" && hasTitleOf(discussed, sent.document);
    return { paperId: discussed.paper._id, file: { ...file, role, guard: isVouchedFor ? undefined : file.guard } };
  }
  return { paperId: await paperOfFile(db, fileId, sent.document), file };
}
