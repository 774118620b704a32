/** The searches and citation links of the paper services' stand-in. They apply filters and pages as the real ones do. */

export const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
export const dayOf = (paper) => paper.published ?? "2020-01-01";
export const openAlexId = (paper, all) => `W${all.indexOf(paper) + 1}`;

const stems = (text) => wordsOf(text).map((word) => word.replace(/s$/, ""));
const idsOf = ({ id, arxivId, doi }) => [id, arxivId, doi, id && `10.48550/arxiv.${id}`].filter(Boolean);

/** Like the real searches, this also returns papers that share only some of the words. */
export function search(papers, query, textOf = (paper) => paper.title) {
  const wanted = stems(query);
  const share = (paper) => wanted.filter((word) => stems(textOf(paper)).includes(word)).length / (wanted.length || 1);
  if (wanted.length === 0) return papers;
  return papers.filter((paper) => share(paper) >= 0.5).sort((a, b) => share(b) - share(a));
}

const wholeText = (paper) => `${paper.title} ${paper.abstract ?? ""} ${paper.authors.join(" ")}`;
const between = (papers, from, until) =>
  papers.filter((paper) => dayOf(paper) >= (from || "0") && dayOf(paper) <= (until || "9"));
const filtersOf = (query) =>
  Object.fromEntries((query.get("filter") ?? "").split(",").map((filter) => filter.split(/:(.*)/)));

/** A paper's `cites` are ids, or `{id, context}` with the sentence that cites. */
function linksOf(papers, paper, wantsCiters) {
  const link = (from, to) =>
    from.cites?.map((cited) => (cited.id ? cited : { id: cited })).find(({ id }) => idsOf(to).includes(id));
  return papers.flatMap((other) => {
    const found = wantsCiters ? link(other, paper) : link(paper, other);
    return found ? [{ paper: other, contexts: found.context ? [found.context] : [] }] : [];
  });
}

export function searchArxiv(papers, query) {
  const dates = /submittedDate:\[(\d{8})\d+ TO (\d{8})\d+\]/;
  const asked = query.get("search_query");
  const days =
    dates
      .exec(asked)
      ?.slice(1)
      .map((day) => day.replace(/(....)(..)/, "$1-$2-")) ?? [];
  const words = asked.replace(dates, "").replace(/ti:|all:|au:| AND /g, " ");
  const found = search(between(papers, ...days), words, asked.startsWith("ti:") ? undefined : wholeText);
  return found.slice(0, Number(query.get("max_results") ?? 10));
}

export function searchCrossref(papers, query) {
  const filters = filtersOf(query);
  const dated = between(papers, filters["from-pub-date"], filters["until-pub-date"]);
  return search(dated, query.get("query.bibliographic") ?? "").slice(0, Number(query.get("rows")));
}

export function searchOpenAlex(papers, query) {
  const filters = filtersOf(query);
  const linkedTo = papers.find((paper) => openAlexId(paper, papers) === (filters.cites ?? filters.cited_by));
  if (filters["title.search"]) return search(papers, filters["title.search"]);
  if (filters.doi) return papers.filter((paper) => idsOf(paper).some((id) => filters.doi.split("|").includes(id)));
  if (linkedTo) return linksOf(papers, linkedTo, "cites" in filters).map(({ paper }) => paper);
  const dated = between(papers, filters.from_publication_date, filters.to_publication_date);
  const [size, page] = [Number(query.get("per-page")), Number(query.get("page"))];
  return search(dated, query.get("search") ?? "", wholeText).slice((page - 1) * size, page * size);
}

/** The reply to a search or to a request for links; nothing for any other path, or an unknown paper. */
export function searchSemanticScholar(papers, path, query, shape) {
  if (path.endsWith("/search")) {
    const dated = between(papers, ...(query.get("publicationDateOrYear")?.split(":") ?? []));
    const found = search(dated, query.get("query"), wholeText);
    const offset = Number(query.get("offset"));
    const data = found.slice(offset, offset + Number(query.get("limit"))).map(shape);
    return { total: found.length, offset, ...(found.length > 0 && { data }) };
  }
  const [, id, kind] = /(?:ARXIV|DOI):(.*)\/(citations|references)$/.exec(path) ?? [];
  const paper = papers.find((known) => idsOf(known).includes(id));
  const field = kind === "citations" ? "citingPaper" : "citedPaper";
  const links = paper && linksOf(papers, paper, kind === "citations");
  return links && { offset: 0, data: links.map(({ paper, contexts }) => ({ [field]: shape(paper), contexts })) };
}
