const EXPLANATION =
  /^The model at |^Carrel stopped three times|^Something went wrong|^I could not|^\w+ did not deliver /;
const UNDER_WAY = /^(Reading|Writing notes|Looking|Exporting).*…$/;

export const isExplanation = ({ text }) => EXPLANATION.test(text);
export const isInternalError = ({ text }) => text.startsWith("Something went wrong");
export const isSetAside = ({ text }) => text.startsWith("Carrel stopped three times");

/** Discord shows one for each command, to the asker alone. Removing it is tried only once. */
const isReceipt = ({ text, privateTo }) => privateTo && /^Received\.$|is slow just now/.test(text);

const contentOf = ({ text, files, thread }) => JSON.stringify([text, files.map(({ name }) => name), thread]);

/**
 * Judges one person's chat by what it shows at the end. An explanation belongs to the step during which it was posted.
 * `steps` are `{requests, before}`, where `before` holds the ids of the messages that were there when the step began.
 */
export function judge({ steps, seen }) {
  const messages = seen();
  const tally = { results: 0, explanations: 0, cutShort: 0, lost: [], endedTwice: [], outOfOrder: [], duplicates: [] };
  for (const [at, { requests, before }] of steps.entries()) {
    const next = steps[at + 1]?.before;
    const explained = messages.filter(
      (one) => isExplanation(one) && !before.has(one.id) && (next?.has(one.id) ?? true),
    );
    const places = requests.map(({ isResult }) => messages.findIndex((one) => !before.has(one.id) && isResult(one)));
    const without = requests.filter((_, index) => places[index] < 0);
    const owed = without.filter(({ wasAcknowledged }) => wasAcknowledged());
    const names = (some) => some.map(({ name }) => name);
    tally.results += requests.filter(({ wasAcknowledged }) => wasAcknowledged()).length - owed.length;
    tally.explanations += Math.min(owed.length, explained.length);
    tally.lost.push(...names(owed.slice(explained.length)));
    // Two requests can fail in the same words, so only explanations beyond one a request are too many.
    const spare = explained.slice(without.length);
    if (without.length > 0) tally.duplicates.push(...spare.map(({ text }) => text));
    // A read that is set aside while it posts leaves the start of its note, and says so.
    else if (at === 0 && spare.length === 1 && isSetAside(spare[0])) tally.cutShort++;
    else if (spare.length > 0) tally.endedTwice.push(...names(requests).slice(0, spare.length));
    const order = places.filter((place) => place >= 0);
    const inOrder = requests.every(({ isPrompt }) => isPrompt);
    if (inOrder && order.some((place, index) => place < order[index - 1])) tally.outOfOrder.push(...names(requests));
  }
  const others = messages.filter((one) => !isExplanation(one) && !isReceipt(one));
  const contents = others.map(contentOf);
  // A message that still says that work is under way is the first copy of one that was posted again.
  const repeats = others.filter((one, at) => contents.indexOf(contents[at]) < at || UNDER_WAY.test(one.text));
  tally.duplicates.push(...repeats.map(({ text, files }) => text || files[0]?.name));
  return tally;
}
