import { createHash } from "node:crypto";
import { PDFDocument, PDFHexString, StandardFonts } from "pdf-lib";

/** What `samplePaper` prints. Page 1 runs from the abstract to the method, 2 holds the experiments, 3 the rest. */
export const SAMPLE = {
  title: "Sparse Routing for Small Transformers",
  authors: ["First Author", "Second Author"],
  abstract: [
    "We present a sparse router that sends each token to two of eight small experts.",
    "On a translation benchmark it reaches 31.4 BLEU while using 42% less compute than a dense model.",
  ],
  introduction: [
    "Small transformers spend the same amount of compute on every token, although most tokens are easy to predict.",
    "This waste matters on phones and laptops, where memory and energy are scarce.",
    "Earlier work on expert layers studied only models with billions of parameters [1].",
    "We ask whether routing still pays when the whole model has 60 million parameters.",
  ],
  method: [
    "The router is a single linear layer that scores all eight experts for each token.",
    "We keep the two highest scores and mix the outputs of those experts with softmax weights.",
    "A balancing loss with weight 0.01 keeps any one expert from receiving most of the tokens.",
    "The key insight is that easy tokens can share one cheap expert without harming the hard ones.",
  ],
  formula: "y = g(x) E(x) + h(x) F(x)",
  experiments: [
    "We train on 4.5 million sentence pairs for 100,000 steps with a batch size of 256.",
    "The sparse model reaches 31.4 BLEU on the test set, against 29.8 BLEU for the dense baseline.",
    "Inference takes 18 ms per sentence on one laptop core, down from 31 ms.",
    "Adding more than eight experts does not improve translation quality.",
  ],
  negated: "Adding more than eight experts does not improve translation quality.",
  limitations: [
    "We evaluate only one language pair, so the gains may not carry over to other tasks.",
    "All experts must stay in memory, which makes the model 2.3 times larger on disk.",
  ],
  conclusion: [
    "Sparse routing makes small transformers both faster and more accurate.",
    "Future work should test the router on speech and on longer documents.",
  ],
  tableCaption: "Table 1: Translation quality and latency on the test set.",
  table: [
    ["Model", "BLEU", "Latency (ms)"],
    ["Dense", "29.8", "31"],
    ["Sparse", "31.4", "18"],
  ],
  figureCaption: "Figure 1: Share of tokens that each expert receives.",
  references: [
    "[1] A. Author and B. Author. Expert layers at scale. Journal of Examples, 12(3):45-67, 2021.",
    "[2] C. Author. Balancing the load of routed networks. In Proceedings of the Example Workshop, 2022.",
    "[3] D. Author. Measuring translation quality. Example Press, 2019.",
  ],
};

export const LEFT = 54;
export const RIGHT = 318;
const COLUMN_WIDTH = 240;

/** A letter-size PDF with fixed bytes, and a pen that moves down it. Positions count from the top left. */
export async function typesetter() {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const fonts = {
    regular: await pdf.embedFont(StandardFonts.TimesRoman),
    bold: await pdf.embedFont(StandardFonts.TimesRomanBold),
    italic: await pdf.embedFont(StandardFonts.TimesRomanItalic),
  };
  // Summed by character, because pdf-lib measures with kerning but draws without it.
  const widths = {};
  const widthOf = (character, size, font) => {
    const key = character + size + font;
    widths[key] ??= fonts[font].widthOfTextAtSize(character, size);
    return widths[key];
  };
  const measure = (text, size = 10, font = "regular") =>
    [...text].reduce((sum, character) => sum + widthOf(character, size, font), 0);
  const wrap = (text, width, size, font, indent = 0) => {
    const lines = [];
    for (const word of text.split(" ")) {
      const room = width - (lines.length === 1 ? indent : 0);
      if (lines.length && measure(`${lines.at(-1)} ${word}`, size, font) <= room) lines.push(`${lines.pop()} ${word}`);
      else lines.push(word);
    }
    return lines;
  };
  const pen = {
    pdf,
    page: undefined,
    x: LEFT,
    y: 72,
    measure,
    newPage(label?) {
      pen.page = pdf.addPage([612, 792]);
      if (label) pen.put(String(label), 302, 756);
      pen.moveTo(LEFT, 72);
    },
    moveTo(x, y) {
      Object.assign(pen, { x, y });
    },
    /** Returns where the text ends. */
    put(text, x, y, { size = 10, font = "regular", ...rest } = {}) {
      pen.page.drawText(text, { x, y: 792 - y, size, font: fonts[font], ...rest });
      return x + measure(text, size, font);
    },
    centre(text, size, font = "regular") {
      for (const line of wrap(text, 500, size, font)) {
        pen.put(line, 306 - measure(line, size, font) / 2, pen.y, { size, font });
        pen.y += size * 1.2;
      }
      pen.y += 10;
    },
    heading(text, { size = 12, font = "bold" } = {}) {
      pen.put(text, pen.x, pen.y + 12, { size, font });
      pen.y += 30;
    },
    paragraph(text, { size = 10, indent = 0, hang = 0, width = COLUMN_WIDTH } = {}) {
      for (const [index, line] of wrap(text, width - hang, size, "regular", indent).entries()) {
        pen.put(line, pen.x + (index ? hang : indent), pen.y, { size });
        pen.y += size * 1.2;
      }
    },
    section(heading, sentences) {
      pen.heading(heading);
      for (let at = 0; at < sentences.length; at += 2) {
        pen.paragraph(sentences.slice(at, at + 2).join(" "), { indent: at ? 12 : 0 });
      }
    },
    save: () => pdf.save({ useObjectStreams: false }),
  };
  return pen;
}

export async function samplePaper({ title = SAMPLE.title, extra = [] }: { title?: string; extra?: string[] } = {}) {
  const pen = await typesetter();
  pen.newPage(1);
  pen.centre(title, 18, "bold");
  pen.centre(SAMPLE.authors.join(" and "), 12);
  pen.centre("Example University", 10, "italic");
  const top = pen.y + 10;
  pen.moveTo(LEFT, top);
  pen.section("Abstract", SAMPLE.abstract);
  pen.section("1 Introduction", SAMPLE.introduction);
  pen.moveTo(RIGHT, top);
  pen.section("2 Method", SAMPLE.method.slice(0, 2));
  pen.put(SAMPLE.formula, RIGHT + 60, pen.y + 8, { font: "italic" });
  pen.put("(1)", RIGHT + 228, pen.y + 8);
  pen.y += 28;
  pen.paragraph(SAMPLE.method.slice(2).join(" "), { indent: 12 });

  pen.newPage(2);
  pen.section("3 Experiments", [...SAMPLE.experiments, ...extra]);
  pen.moveTo(RIGHT, 84);
  pen.paragraph(SAMPLE.tableCaption, { size: 9 });
  for (const [row, cells] of SAMPLE.table.entries()) {
    for (const [column, cell] of cells.entries()) pen.put(cell, RIGHT + 20 + column * 70, 106 + row * 13, { size: 9 });
  }
  for (const [bar, height] of [70, 55, 48, 40].entries()) {
    pen.page.drawRectangle({ x: RIGHT + 30 + bar * 45, y: 792 - 250, width: 25, height });
    pen.put(`Expert ${bar + 1}`, RIGHT + 30 + bar * 45, 260, { size: 7 });
  }
  pen.moveTo(RIGHT, 280);
  pen.paragraph(SAMPLE.figureCaption, { size: 9 });

  pen.newPage(3);
  pen.section("4 Limitations", SAMPLE.limitations);
  pen.section("5 Conclusion", SAMPLE.conclusion);
  pen.moveTo(RIGHT, 72);
  pen.heading("References");
  for (const reference of SAMPLE.references) pen.paragraph(reference, { size: 9, hang: 14 });
  return pen.save();
}

/** Plain lines, a list for each page. */
export async function textPdf(pages: string[][]) {
  const pen = await typesetter();
  for (const lines of pages) {
    pen.newPage();
    for (const line of lines) pen.paragraph(line, { size: 11, width: 504 });
  }
  return pen.save();
}

/** A paper with one numbered section on each page; page N states "Trial N reached a score of N.5 points". */
export async function longPaper(pageCount: number) {
  const topics = ["Routing", "Balancing", "Training", "Decoding", "Pruning", "Scaling", "Caching"];
  const prose = [...SAMPLE.introduction, ...SAMPLE.method, ...SAMPLE.experiments];
  const pen = await typesetter();
  for (let page = 1; page <= pageCount; page++) {
    pen.newPage(page);
    if (page === 1) {
      pen.centre("A Long Study of Sparse Routing", 18, "bold");
      pen.centre(SAMPLE.authors.join(" and "), 12);
      pen.heading("Abstract");
      pen.paragraph(SAMPLE.abstract.join(" "), { width: 504 });
    }
    const topic = topics[(page - 1) % topics.length];
    pen.heading(`${page} ${topic} in Trial ${page}`);
    pen.paragraph(`Trial ${page} reached a score of ${page}.5 points on the held-out set. ${prose[page % 12]}`, {
      width: 504,
    });
    for (let part = 1; part <= 5; part++) {
      const sentences = [1, 2, 3].map((step) => prose[(page + part * 3 + step) % 12]);
      pen.paragraph(`Part ${part} of trial ${page} concerns ${topic.toLowerCase()}. ${sentences.join(" ")}`, {
        width: 504,
        indent: 12,
      });
    }
  }
  return pen.save();
}

function rc4(key, data) {
  const state = Array.from({ length: 256 }, (_, index) => index);
  for (let i = 0, j = 0; i < 256; i++) {
    j = (j + state[i] + key[i % key.length]) % 256;
    [state[i], state[j]] = [state[j], state[i]];
  }
  let [i, j] = [0, 0];
  return Buffer.from(data).map((byte) => {
    i = (i + 1) % 256;
    j = (j + state[i]) % 256;
    [state[i], state[j]] = [state[j], state[i]];
    return byte ^ state[(state[i] + state[j]) % 256];
  });
}

/** The sample paper under the PDF standard's 40-bit encryption. An empty password leaves only the owner's. */
export async function passwordPdf(userPassword = "secret") {
  const padding = Buffer.from("28bf4e5e4e758a4164004e56fffa01082e2e00b6d0683e802f0ca9fe6453697a", "hex");
  const pad = (password) => Buffer.concat([Buffer.from(password), padding]).subarray(0, 32);
  const md5 = (...parts) => createHash("md5").update(Buffer.concat(parts)).digest();
  const hex = (bytes) => PDFHexString.of(Buffer.from(bytes).toString("hex"));
  const id = md5(Buffer.from("sample"));
  const owner = rc4(md5(pad("owner")).subarray(0, 5), pad(userPassword));
  const key = md5(pad(userPassword), owner, Buffer.from([0xc0, 0xff, 0xff, 0xff]), id).subarray(0, 5);
  const pdf = await PDFDocument.load(await samplePaper(), { updateMetadata: false });
  const { context } = pdf;
  for (const [{ objectNumber }, object] of context.enumerateIndirectObjects()) {
    const objectKey = md5(key, Buffer.from([objectNumber % 256, objectNumber >> 8, 0, 0, 0])).subarray(0, 10);
    if (object.contents) object.contents = rc4(objectKey, object.contents);
  }
  const encryption = { Filter: "Standard", V: 1, R: 2, P: -64, O: hex(owner), U: hex(rc4(key, padding)) };
  context.trailerInfo.Encrypt = context.register(context.obj(encryption));
  context.trailerInfo.ID = context.obj([hex(id), hex(id)]);
  return pdf.save({ useObjectStreams: false });
}

/** Two pages that each hold one picture and no text, as a scanner makes them. */
export async function imageOnlyPdf() {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const { context } = pdf;
  const stripes = Uint8Array.from({ length: 64 * 64 }, (_, index) => ((index >> 7) % 2 ? 255 : 90));
  const format = { Type: "XObject", Subtype: "Image", ColorSpace: "DeviceGray", BitsPerComponent: 8 };
  const picture = context.register(context.flateStream(stripes, { ...format, Width: 64, Height: 64 }));
  for (const page of [pdf.addPage([612, 792]), pdf.addPage([612, 792])]) {
    const name = page.node.newXObject("Scan", picture);
    page.node.addContentStream(context.register(context.stream(`q 612 0 0 792 0 0 cm ${name} Do Q`)));
  }
  return pdf.save({ useObjectStreams: false });
}
