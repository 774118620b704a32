/** Makes bound volumes: typesets articles in a journal's house style, and adds contents, bookmarks and protection. */
import { createCipheriv, createHash } from "node:crypto";
import { PDFArray, PDFDict, PDFDocument, PDFHexString, PDFName, PDFStream, PDFString, StandardFonts } from "pdf-lib";

const FACES = { R: StandardFonts.TimesRoman, B: StandardFonts.TimesRomanBold, I: StandardFonts.TimesRomanItalic };
const [WIDTH, HEIGHT, MARGIN, COLUMN, TOP, BOTTOM] = [612, 792, 54, 240, 80, 728];

/** From a title page with every usual sign to one with hardly any. */
export const HOUSE_STYLES = {
  modern: { titleSize: 18, titleFace: "B", abstract: "Abstract", address: true, numbered: true },
  plain: { titleSize: 14, titleFace: "R", abstract: "", address: false, numbered: false },
  classic: { titleSize: 10, titleFace: "B", capitals: true, address: false, numbered: true },
};

export async function startVolume() {
  const pdf = await PDFDocument.create({ updateMetadata: false });
  const { context } = pdf;
  const fonts = Object.fromEntries(Object.entries(FACES).map(([face, name]) => [face, pdf.embedStandardFont(name)]));
  const widths = {};
  const known = new Set(fonts.R.getCharacterSet());
  const printable = (text) => [...text.normalize("NFKC")].filter((letter) => known.has(letter.codePointAt(0))).join("");
  const widthOf = (letter, face) => (widths[face + letter] ??= fonts[face].widthOfTextAtSize(letter, 1));
  const measure = (text, size, face = "R") => size * [...printable(text)].reduce((sum, c) => sum + widthOf(c, face), 0);

  function wrap(text, width, size, face = "R") {
    const lines = [];
    let room = 0;
    for (const word of printable(text).split(" ").filter(Boolean)) {
      const needed = measure(` ${word}`, size, face);
      if (needed <= room) lines.push(`${lines.pop()} ${word}`);
      else [room] = [width, lines.push(word)];
      room -= needed;
    }
    return lines;
  }

  /** Each item is `{text, x, y, size, face}`, from the top left of the page. */
  function print(page, items) {
    const { x: left, y: foot, height } = page.getCropBox();
    const operators = items.map(({ text, x, y, size = 10, face = "R" }) => {
      page.node.setFontDictionary(PDFName.of(`Bound${face}`), fonts[face].ref);
      const place = `${(left + x).toFixed(2)} ${(foot + height - y).toFixed(2)}`;
      return `BT /Bound${face} ${size} Tf ${place} Td ${fonts[face].encodeText(printable(text))} Tj ET`;
    });
    page.node.addContentStream(context.register(context.flateStream(operators.join("\n"))));
  }

  const centred = (text, y, size, face = "R") => ({ text, x: (WIDTH - measure(text, size, face)) / 2, y, size, face });
  const addPage = (items, at = pdf.getPageCount()) => print(pdf.insertPage(at, [WIDTH, HEIGHT]), items);

  /** Returns the number of pages. `head(index)` gives the running head of each. */
  function typeset({ title, authors, abstract, sections, references }, style, head = () => "") {
    const pages = [[]];
    let [y, top, column] = [TOP + 20, TOP, 0];
    const across = (text, size, face, width = 470) => {
      for (const line of wrap(text, width, size, face)) {
        pages[0].push(centred(line, y, size, face));
        y += 1.2 * size;
      }
      y += 12;
    };
    const flow = (text, { size = 10, face = "R", indent = 0, hang = 0, gap = 0 } = {}) => {
      y += gap;
      for (const [index, line] of wrap(text, COLUMN - indent - hang, size, face).entries()) {
        if (y > BOTTOM - 2 * gap) {
          column = 1 - column;
          if (column === 0) [top] = [TOP, pages.push([])];
          y = top;
        }
        pages.at(-1).push({ text: line, x: MARGIN + column * 264 + (index ? hang : indent), y, size, face });
        y += 1.2 * size;
      }
      y += gap / 2;
    };
    const cased = (text) => (style.capitals ? text.toUpperCase() : text);
    const heading = (text) => flow(text, { size: style.capitals ? 10 : 11.5, face: "B", gap: 12 });
    across(cased(title), style.titleSize, style.titleFace);
    if (authors.length > 0) across(cased(authors.join(", ")), style.capitals ? 8.5 : 11, "R");
    if (style.address) across("Example University", 9, "I");
    top = y += 8;
    if (style.abstract) heading(style.abstract);
    if (style.abstract !== undefined) flow(abstract, { size: 9, gap: 4 });
    for (const [index, section] of sections.entries()) {
      heading(style.numbered ? `${index + 1} ${section.heading}` : section.heading);
      for (const [at, text] of section.paragraphs.entries()) flow(text, { indent: at ? 12 : 0 });
    }
    if (references.length > 0) heading("References");
    for (const text of references) flow(text, { size: 8.5, hang: 12 });
    for (const [index, items] of pages.entries()) addPage([centred(head(index), 48, 8, "I"), ...items]);
    return pages.length;
  }

  /** Lines of `[text, size]`, down the middle of a page. */
  function addDisplayPage(lines, at = undefined) {
    addPage(
      lines.map(([text, size], index) => centred(text, 220 + index * 44, size, "B")),
      at,
    );
  }

  /** Entries are `{title, authors, printed}`. */
  function addContents(entries, at) {
    const items = [centred("Contents", TOP, 16, "B")];
    let y = TOP + 30;
    for (const { title, authors, printed } of entries) {
      const lines = wrap(title, 440, 9.5).map((text) => ({ text, x: MARGIN, size: 9.5 }));
      lines.push({ text: wrap(authors.join(", "), 400, 9)[0] ?? "", x: MARGIN + 16, size: 9, face: "I" });
      items.push(...lines.map((line, index) => ({ ...line, y: y + 11 * index })));
      items.push({ text: String(printed), x: 535, y: items.at(-1).y, size: 9.5 });
      y += 11 * lines.length + 8;
    }
    addPage(items, at);
  }

  function stampFoot(page, text, above = 14) {
    const { width, height } = page.getCropBox();
    print(page, [{ text, x: (width - measure(text, 8)) / 2, y: height - above, size: 8 }]);
  }

  /** Marks are `{title, page, children}`. */
  function addBookmarks(marks) {
    const link = (Parent, siblings = []) => {
      const refs = siblings.map(() => context.nextRef());
      for (const [at, { title, page, children }] of siblings.entries()) {
        const entry = { Title: PDFHexString.fromText(title), Dest: [pdf.getPage(page - 1).ref, "Fit"] };
        const family = { Parent, Prev: refs[at - 1], Next: refs[at + 1], ...link(refs[at], children) };
        context.assign(refs[at], context.obj({ ...entry, ...family }));
      }
      return { First: refs[0], Last: refs.at(-1) };
    };
    const root = context.nextRef();
    context.assign(root, context.obj({ Type: "Outlines", ...link(root, marks) }));
    pdf.catalog.set(PDFName.of("Outlines"), root);
  }

  const save = () => saveOwnerProtected(pdf);
  return { pdf, measure, print, typeset, addDisplayPage, addContents, stampFoot, addBookmarks, save };
}

/** AES-256 with an owner's password and no user's: anyone may open it, and nobody may copy or print. */
async function saveOwnerProtected(pdf) {
  const { context } = pdf;
  const hash = (...parts) =>
    createHash("sha256")
      .update(Buffer.concat(parts.map((part) => Buffer.from(part))))
      .digest();
  const hex = (...parts) => PDFHexString.of(Buffer.concat(parts).toString("hex"));
  const [key, iv, salt] = [hash("key"), Buffer.alloc(16), hash("salt").subarray(0, 8)];
  const aes = (secret, bytes, padded) => {
    const cipher = createCipheriv("aes-256-cbc", secret, iv).setAutoPadding(padded);
    return Buffer.concat([cipher.update(bytes), cipher.final()]);
  };
  const seal = (bytes) => Buffer.concat([iv, aes(key, bytes, true)]);
  const seen = new Set();
  function sealed(object) {
    if (object instanceof PDFString || object instanceof PDFHexString) return hex(seal(object.asBytes()));
    if (seen.has(object)) return object;
    seen.add(object);
    if (object instanceof PDFStream)
      return context.stream(seal(object.getContents()), dictionaryOf(sealed(object.dict)));
    if (object instanceof PDFDict) for (const [name, value] of object.entries()) object.set(name, sealed(value));
    if (object instanceof PDFArray) for (const [at, value] of object.asArray().entries()) object.set(at, sealed(value));
    return object;
  }
  const dictionaryOf = (dict) => Object.fromEntries(dict.entries().map(([name, value]) => [name.decodeText(), value]));
  await pdf.flush();
  for (const [ref, object] of context.enumerateIndirectObjects()) context.assign(ref, sealed(object));

  const user = Buffer.concat([hash(salt), salt, salt]);
  const owner = hash("owner", salt, user);
  const permissions = Buffer.concat([Buffer.from("c0f0ffffffffffff", "hex"), Buffer.from("Tadb0000")]);
  const encryption = {
    ...{ Filter: "Standard", V: 5, R: 5, Length: 256, P: -3904, StmF: "StdCF", StrF: "StdCF" },
    ...{ CF: { StdCF: { CFM: "AESV3", Length: 32 } }, Perms: hex(aes(key, permissions, false)) },
    ...{
      U: hex(user),
      UE: hex(aes(hash(salt), key, false)),
      O: hex(owner, salt, salt),
      OE: hex(aes(owner, key, false)),
    },
  };
  context.trailerInfo.Encrypt = context.register(context.obj(encryption));
  context.trailerInfo.ID = context.obj([hex(salt, salt), hex(salt, salt)]);
  return pdf.save({ useObjectStreams: false, objectsPerTick: Infinity });
}
