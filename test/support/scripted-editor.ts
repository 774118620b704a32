const askedIn = ({ messages }) => JSON.parse(messages.at(-1).content);
const wordsOf = (text = "") => text.toLowerCase().match(/[a-z]{4,}/g) ?? [];

/** A paper fits by how many of its interest's words it has. */
function rerank(call) {
  const { interests, papers } = askedIn(call);
  const ratings = papers.map(({ number, interest, title, abstract }) => {
    const wanted = wordsOf(interests.find(({ name }) => name === interest).about);
    const own = wordsOf(`${title} ${abstract}`);
    return { number, fit: Math.min(3, wanted.filter((word) => own.includes(word)).length) };
  });
  return { ratings };
}

function sentences(call) {
  const written = ({ number, abstract }) => ({ number, sentence: `In short: ${abstract.split(/(?<=\.) /).at(-1)}` });
  return { sentences: askedIn(call).papers.map(written) };
}

/** The scripted model's part in a digest. */
export const DIGEST_EDITOR = { digest_rerank: rerank, digest_sentences: sentences };
