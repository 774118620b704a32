import { SAMPLE, samplePaper } from "../../test/support/pdf-fixtures.ts";

/** The model stand-in kills the worker that sends it this word. */
export const POISON = "hemlock";

const QUESTIONS = {
  "What batch size do they train with?": "batch size of 256",
  "How long does inference take per sentence?": "18 ms per sentence",
  "What weight does the balancing loss have?": "weight 0.01",
};

const isNote = ({ text }) => /^Problem$/m.test(text);
const says = (pattern) => (message) => !isNote(message) && new RegExp(pattern).test(message.text);
const answers = (quote) => (message) => message.buttons.includes("Verify") && message.text.includes(quote);

/**
 * What one person asks for, in steps. The requests of a step are sent together, and the next step waits for their
 * endings. Each request's result is told from the others by `isResult`. `seen` gives the messages in the person's chat.
 */
export async function* errands({ number, where, isDirect, uploads, poisoned, papers, seen }) {
  const title = `${SAMPLE.title} ${number}`;
  const id = `2401.0${number}`;
  const pdf = await samplePaper({ title });
  const command = (name, text, isResult) => ({ kind: "command", action: { ...where, name, text }, name, isResult });
  const say = (action, name, isResult) => ({
    kind: "say",
    action: { ...where, mention: !isDirect, ...action },
    name,
    isResult,
  });

  papers.addArxiv({ id, title, authors: SAMPLE.authors, pdf });
  if (poisoned === "read") return yield [command("read", `${id} focus on ${POISON}`, isNote)];
  yield [uploads ? say({ files: [{ name: "paper.pdf", bytes: pdf }] }, "upload", isNote) : command("read", id, isNote)];
  const note = seen().find(isNote);
  if (note) {
    const thread = isDirect ? undefined : note.thread;
    if (poisoned)
      return yield [say({ thread, text: `What batch size does ${POISON} train with?` }, "question", answers("256"))];
    yield Object.entries(QUESTIONS).map(([text, quote]) => say({ thread, text }, "question", answers(quote)));
    const save = { user: where.user, message: seen().find(({ buttons }) => buttons.includes("Save")), label: "Save" };
    yield [{ kind: "press", action: save, name: "button", isResult: says("^Saved to your library") }];
    yield [command("cite", title, says("Author, F\\., & Author, S\\."))];
    yield [command("export", "--format bibtex", ({ files }) => files.some(({ name }) => name.endsWith(".bib")))];
  }
  yield [command("library", "", says("(shelf|library)(: \\d+ paper| is empty)"))];
}
