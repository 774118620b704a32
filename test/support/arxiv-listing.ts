const DAY_MS = 86_400_000;
/** Fewer than were asked for, so that every search has to page. */
const PAGE = 5;
const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const newYork = new Intl.DateTimeFormat("sv-SE", { timeZone: "America/New_York" });
const inCategory = (paper, wanted) =>
  paper.categories.some((category) => category === wanted || category.startsWith(`${wanted.replace(".*", "")}.`));

const item = ({ id, title, abstract, authors, type, raw }) =>
  raw ??
  `<item><title>${escaped(title)}</title><link>https://arxiv.org/abs/${id}</link>
    <description>arXiv:${id}v1 Announce Type: ${type} \nAbstract: ${escaped(abstract)}</description>
    <guid isPermaLink="false">oai:arXiv.org:${id}v1</guid><arxiv:announce_type>${type}</arxiv:announce_type>
    <dc:creator>${escaped(authors.join(", "))}</dc:creator></item>`;

/** arXiv's feed, which shows only New York's present day, and the API's search by category and submission date. */
export function arxivListing(now, atom) {
  const announced = [];
  let emptyPages = 0;
  let frozenAt: string | undefined;
  const today = () => newYork.format(now());

  return {
    feed(path) {
      const day = frozenAt ?? today();
      const items = announced.filter((paper) => paper.day === day && inCategory(paper, path.replace("/rss/", "")));
      const pubDate = new Date(day).toUTCString().replace("GMT", "-0500");
      const body = `<rss xmlns:arxiv="http://arxiv.org/schemas/atom" xmlns:dc="http://purl.org/dc/elements/1.1/">
        <channel><title>updates on arXiv.org</title><pubDate>${pubDate}</pubDate>${items.map(item).join("")}</channel></rss>`;
      return { status: 200, type: "application/rss+xml", body };
    },
    /** Nothing for a search of another kind. */
    search(query) {
      const [, category, from, to] =
        /^cat:(\S+) AND submittedDate:\[(\d{12}) TO (\d{12})\]$/.exec(query.get("search_query")) ?? [];
      if (!category) return undefined;
      const found = announced.filter((paper) => {
        const stamp = new Date(paper.submitted).toISOString().replace(/\D/g, "").slice(0, 12);
        const isPublic = paper.day <= today() && !paper.raw && !paper.type.startsWith("replace");
        return isPublic && inCategory(paper, category) && stamp >= from && stamp <= to;
      });
      const start = Number(query.get("start"));
      const reply = atom(
        emptyPages-- > 0 ? [] : found.slice(start, start + PAGE).map((one) => ({ ...one, version: 1 })),
      );
      return { ...reply, body: reply.body.replace("</title>", `</title><totalResults>${found.length}</totalResults>`) };
    },
    controls: {
      /** Puts papers in the feed of a day. `raw` stands in place of an entry, and `submitted` is for a held paper. */
      announce(day, papers) {
        const daysBefore = new Date(day).getUTCDay() === 1 ? 3 : 1;
        const submitted = Date.parse(`${day}T12:00Z`) - daysBefore * DAY_MS;
        const usual = { day, submitted, categories: ["cs.CL"], type: "new", authors: ["First Author"], abstract: "" };
        announced.push(...papers.map((paper) => ({ ...usual, ...paper })));
      },
      /** The next searches by date count their papers but hold none, as arXiv's sometimes do. */
      sendEmptyPages(times) {
        emptyPages = times;
      },
      /** The feed goes on showing this day, until it is called without one. */
      freezeFeed(day = undefined) {
        frozenAt = day;
      },
    },
  };
}
