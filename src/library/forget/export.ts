import { toMarkdown } from "../../chat/markdown.ts";
import { modelUsage } from "../../models/usage.ts";
import type { Services } from "../../services.ts";
import { noteBlocks, summarySpans } from "../../workflows/note/render.ts";
import { holdings } from "../holdings.ts";
import { marksOf } from "../marks.ts";
import { notes, reviews } from "../notes.ts";
import { ownNotes } from "../own-notes.ts";
import type { Person } from "../people.ts";
import { libraryOf } from "../scope.ts";
import { listPapers } from "../shelf.ts";
import { tokens } from "../tokens.ts";

type Store = Pick<Services, "db" | "registry">;

async function libraryEntries({ db }: Store, personId: string) {
  const library = libraryOf(personId);
  const own = await listPapers(db, { personId, library, home: library, owners: [library] });
  return own.map((shelved) => {
    const { _id: id, authors, year, venue, arxivId, doi, url } = shelved.paper;
    const { addedAt, readAt, correction } = shelved.holdings[0] ?? {};
    const files = shelved.files.map(({ fileId, role, name, url }) => ({ sha256: fileId, role, name, url }));
    const record = { id, title: shelved.title, authors, year, venue, arxivId, doi, url };
    return { ...record, ...marksOf(shelved), correction, addedAt, readAt, files };
  });
}

async function readingNotes({ db }: Store, { _id: personId, language = "en" }: Person) {
  const verdicts = await reviews(db).find({ personId }).toArray();
  const stored = await notes(db)
    .find({ $or: [{ owners: libraryOf(personId) }, { _id: { $in: verdicts.map(({ noteId }) => noteId) } }] })
    .toArray();
  return stored.map(({ _id, paperId, askedBy, instruction, note, writtenAt }) => {
    const { verdict = "unreviewed", reason, edited } = verdicts.find(({ noteId }) => noteId === _id) ?? {};
    const text = toMarkdown([{ kind: "paragraph", spans: summarySpans(note) }, ...noteBlocks(note, language)]);
    const asked = askedBy === personId ? instruction : undefined;
    return { paperId, instruction: asked, model: note.model, text, verdict, reason, edited, writtenAt };
  });
}

/** All that Carrel keeps about a person, as plain data. Their PDFs are named, not included. */
export async function exportPerson(store: Store, person: Person): Promise<Record<string, unknown>> {
  const { db, registry } = store;
  const { _id: personId, name, language, accounts, workspaces } = person;
  const features = registry.personalData.map(async (data) => [data.name, await data.export(db, personId)]);
  const reads = await holdings(db)
    .find({ "reads.personId": personId, owner: { $ne: libraryOf(personId) } })
    .toArray();
  return {
    exportedAt: new Date(),
    person: { id: personId, name, language, accounts, workspaces },
    papers: await libraryEntries(store, personId),
    readInChannels: reads.map(({ owner, paperId }) => ({ shelf: owner, paperId })),
    ownNotes: await ownNotes(db)
      .find({ personId }, { projection: { _id: 0, personId: 0, owners: 0 } })
      .toArray(),
    readingNotes: await readingNotes(store, person),
    apiTokens: await tokens(db)
      .find({ issuer: { $in: accounts } }, { projection: { hash: 0 } })
      .toArray(),
    modelUsage: await modelUsage(db)
      .find({ personId }, { projection: { _id: 0, personId: 0 } })
      .toArray(),
    ...Object.fromEntries(await Promise.all(features)),
  };
}
