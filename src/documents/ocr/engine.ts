/** Tesseract, in a thread of the parsing process, with language data from installed packages alone. */
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import Tesseract from "tesseract.js";
import { CarrelError } from "../../errors.ts";
import { documentWords } from "../../wording/documents.ts";
import { asPgm, type Greyscale } from "./greyscale.ts";

export type OcrLanguage = "eng" | "chi_sim";

function dataFolder(language: OcrLanguage): string {
  const manifest = createRequire(import.meta.url).resolve(`@tesseract.js-data/${language}/package.json`);
  return join(dirname(manifest), "4.0.0_best_int");
}

async function start(language: OcrLanguage): Promise<Tesseract.Worker> {
  // When its data cannot be loaded, createWorker never settles and tells only the error handler.
  const failure = Promise.withResolvers<never>();
  const options = { langPath: dataFolder(language), cacheMethod: "none", errorHandler: failure.reject };
  const worker = await Promise.race([
    Tesseract.createWorker(language, Tesseract.OEM.LSTM_ONLY, options),
    failure.promise,
  ]);
  if (language === "chi_sim") {
    // Chinese papers hold English too, and langPath can name only one package.
    const english = gunzipSync(await readFile(join(dataFolder("eng"), "eng.traineddata.gz")));
    await worker.FS("writeFile", ["eng.traineddata", english]);
    await worker.reinitialize(language, Tesseract.OEM.LSTM_ONLY, "tessedit_load_sublangs eng");
  }
  // Looking for white text on black would read every doubtful line twice.
  await worker.setParameters({ tessedit_pageseg_mode: Tesseract.PSM.AUTO, tessedit_do_invert: "0" });
  return worker;
}

export class OcrEngine {
  readonly #workers = new Map<OcrLanguage, Tesseract.Worker>();

  async read(image: Greyscale, language: OcrLanguage): Promise<Tesseract.Line[]> {
    const worker =
      this.#workers.get(language) ??
      (await start(language).catch((cause) => {
        throw new CarrelError("ocr_unavailable", documentWords.ocrUnavailable, { cause });
      }));
    this.#workers.set(language, worker);
    await worker.setParameters({ user_defined_dpi: String(Math.max(70, Math.round(image.scale * 72))) });
    const { data } = await worker.recognize(asPgm(image), {}, { text: false, blocks: true });
    return (data.blocks ?? []).flatMap((block) => block.paragraphs).flatMap((paragraph) => paragraph.lines);
  }

  async close(): Promise<void> {
    await Promise.all(this.#workers.values().map((worker) => worker.terminate()));
    this.#workers.clear();
  }
}
