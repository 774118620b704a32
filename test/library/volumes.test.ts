import { expect, test } from "vitest";
import { PARSER_VERSION } from "../../src/documents/parser.ts";
import { loadDocument } from "../../src/library/files.ts";
import { hold } from "../../src/library/holdings.ts";
import { libraryOf } from "../../src/library/scope.ts";
import { writeBlob } from "../../src/storage/blobs.ts";
import { packJson } from "../../src/storage/compression.ts";
import { importPdf, inspectPdf } from "../../src/workflows/import/pdf.ts";
import { cropOf } from "../../src/workflows/pictures/picture.ts";
import { ARXIV_ID, isNote, startLab, textOf } from "../support/lab.ts";
import { imageOnlyPdf, SAMPLE } from "../support/pdf-fixtures.ts";
import { looksOf } from "../support/scans.ts";
import { ARTICLES, sampleVolume } from "../support/volumes.ts";

async function startImporter() {
  const lab = await startLab();
  await lab.command("library", "", lab.dm());
  const [{ _id: personId }] = await lab.rows("people");
  const add = (bytes) =>
    importPdf(lab.carrel.services, { bytes, name: "volume.pdf", personId, owners: [libraryOf(personId)] });
  return { ...lab, add, pdfs: () => lab.rows("blobs.files", { filename: /^pdf\// }) };
}

test("a volume's articles are read, cited, shown and erased one by one, over one copy of its bytes", async () => {
  const { carrel, add, pdfs, rows, command, say, press, dm, colleague } = await startImporter();
  const { services } = carrel;
  const head = ({ subject }) => (subject === "wrens" ? "Journal of Examples, Vol. 7 (1995)" : "");
  const { bytes, spans } = await sampleVolume({ guide: "contents", head });
  const articles = await add(bytes);
  expect(articles.map(({ title, span }) => [title, span])).toEqual(spans.map((span, at) => [ARTICLES[at].title, span]));
  const records = await rows("papers");
  expect(records.map(({ year, pages }) => `${year} ${pages}`)).toEqual([
    "1994 101-102",
    "1994 103-104",
    "1995 105-106",
  ]);
  expect((await rows("holdings")).map(({ files }) => files.map(({ guard }) => guard))).toEqual(
    Array(3).fill([undefined]),
  );
  expect([await add(bytes), await rows("papers")]).toEqual([articles, records]);
  expect([(await pdfs()).length, (await rows("files")).length, (await rows("fileTerms")).length]).toEqual([1, 3, 3]);

  const [routing, kelp, birds] = articles;
  const document = await loadDocument(services, kelp.fileId);
  const parserVersion = PARSER_VERSION - 1;
  await writeBlob(services.db, `parse/${kelp.fileId}`, await packJson({ ...document, sections: [], parserVersion }));
  await services.db.collection("files").updateOne({ _id: kelp.fileId }, { $set: { parserVersion } });
  expect(await loadDocument(services, kelp.fileId)).toEqual(document);

  // One article comes onto a channel's shelf, and none of its neighbours.
  await command("read", ARXIV_ID);
  const [{ owner }] = await rows("holdings", { owner: /^channel:/ });
  const [{ files, addedBy }] = await rows("holdings", { paperId: kelp.paperId });
  await hold(services.db, owner, { paperId: kelp.paperId, personId: addedBy, files });
  const note = (await command("read", kelp.paperId, { user: colleague })).find(isNote);
  expect(note.text).toContain("Read pages 5–6 of the volume.");
  const inThread = { thread: note.thread, user: colleague };
  const answer = (await say("How many kelp were counted in the final season?", inThread)).at(-1);
  expect(answer.text).toMatch(/417 kelp.*\(p\. 6, printed 104\)/s);
  const [picture] = (await press(answer, "Source", colleague)).flatMap(({ files }) => files);
  expect((await looksOf(picture.bytes)).marked).toBeGreaterThan(0.05);
  expect(textOf(await command("ask", "How many wrens were counted?", { user: colleague }))).not.toContain("417 wrens");
  expect((await command("read", birds.paperId, { user: colleague })).some(isNote)).toBe(false);
  const nextDoor = { page: birds.span.first, x: 0, y: 0, width: 600, height: 300 };
  await expect(cropOf({ services }, { ...kelp, document }, nextDoor)).rejects.toMatchObject({ code: "no_such_region" });

  const volumeBlob = { filename: `pdf/${(await rows("volumes"))[0]._id}` };
  for (const { paperId } of [kelp, routing]) await command("remove", paperId, dm());
  expect(await rows("blobs.files", volumeBlob)).toHaveLength(1);
  expect(await rows("files", { span: { $exists: true } })).toMatchObject([{ _id: birds.fileId }]);
  expect(await add(bytes)).toEqual(articles);
  for (const { paperId } of articles) await command("remove", paperId, dm());
  const left = [rows("blobs.files", volumeBlob), rows("volumes"), rows("files", { span: { $exists: true } })];
  expect(await Promise.all(left)).toEqual([[], [], []]);
});

test("a cover's stamp guards every article, a whole copy keeps the bytes, and one paper stays one", async () => {
  const { carrel, add, pdf, pdfs, rows, command, drop, dm, colleague } = await startImporter();
  const { bytes } = await sampleVolume({ cover: "Confidential" });
  await drop("volume.pdf", bytes, dm(colleague));
  const [whole] = await rows("papers");
  const articles = await add(bytes);
  const held = await rows("holdings", { paperId: { $ne: whole._id } });
  expect(held.map(({ files }) => files[0].guard.reason)).toEqual(Array(3).fill("confidential"));
  for (const { paperId } of articles) await command("remove", paperId, dm());
  expect([(await pdfs()).length, await rows("volumes")]).toEqual([1, []]);
  await add(bytes);
  await command("remove", whole._id, dm(colleague));
  expect([(await pdfs()).length, (await rows("files")).length]).toEqual([1, 3]);

  expect(await add(pdf)).toMatchObject([{ title: SAMPLE.title, span: undefined }]);
  const inspect = (file) => inspectPdf(carrel.services, { bytes: file, name: "a.pdf" });
  expect(await inspect(bytes)).toMatchObject({ pages: 8, ocrPages: 0, ocrSeconds: 0 });
  const scan = await inspect(await imageOnlyPdf());
  expect([scan.ocrPages, scan.seconds > 5]).toEqual([2, true]);
  await expect(inspect(Buffer.from("<html>"))).rejects.toMatchObject({ code: "file_not_pdf" });
});
