/** A process that reads PDFs with Carrel's parser or with bare pdf.js, and prints each result with its CPU time. */
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import { readPages, withPages } from "../../src/documents/pdf/extract.ts";
import { layOut } from "../../src/documents/pdf/pipeline.ts";

const PDFJS = dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json"));
const folder = (name) => `${join(PDFJS, name).replaceAll("\\", "/")}/`;

const readers = {
  carrel: async (data) => layOut(await withPages(data, readPages)),
  async bare(data) {
    const fonts = { cMapUrl: folder("cmaps"), standardFontDataUrl: folder("standard_fonts") };
    const task = getDocument({ data, ...fonts, verbosity: 0 });
    const file = await task.promise;
    let characters = 0;
    for (let number = 1; number <= file.numPages; number++) {
      const page = await file.getPage(number);
      for (const item of (await page.getTextContent()).items) characters += item.str.length;
      page.cleanup();
    }
    await task.destroy();
    return { characters };
  },
};

const [reader, ...paths] = process.argv.slice(2);
for (const file of paths) {
  const data = new Uint8Array(readFileSync(file));
  const start = process.cpuUsage();
  const result = await readers[reader](data).catch((error) => ({ error: error.message }));
  const { user, system } = process.cpuUsage(start);
  const peakMb = process.resourceUsage().maxRSS / 1024;
  console.log(JSON.stringify({ file, cpuSeconds: (user + system) / 1e6, peakMb, ...result }));
}
