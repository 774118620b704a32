import { once } from "node:events";
import { createServer } from "node:http";
import { arxivListing } from "./arxiv-listing.ts";
import {
  dayOf,
  openAlexId,
  search,
  searchArxiv,
  searchCrossref,
  searchOpenAlex,
  searchSemanticScholar,
} from "./paper-searches.ts";

const escaped = (text) => text.replace(/&/g, "&amp;").replace(/</g, "&lt;").replace(/>/g, "&gt;");
const json = (value, status = 200) => ({ status, type: "application/json", body: JSON.stringify(value) });
const html = (status, text) => ({
  status,
  type: "text/html",
  body: `<!DOCTYPE html><html><body>${text}</body></html>`,
});
const yearOf = (paper) => Number(dayOf(paper).slice(0, 4));
const NOT_FOUND = html(404, "Not found");

function atom(papers) {
  const entries = papers.map(
    (paper) => `<entry><id>http://arxiv.org/abs/${paper.id}v${paper.version}</id><title>${escaped(paper.title)}</title>
      <summary>${escaped(paper.abstract ?? "")}</summary><published>${dayOf(paper)}T00:00:00Z</published>
      ${paper.withdrawn ? `<arxiv:comment>${escaped(paper.withdrawn)}</arxiv:comment>` : ""}
      ${paper.doi ? `<arxiv:doi>${escaped(paper.doi)}</arxiv:doi>` : ""}
      ${paper.authors.map((name) => `<author><name>${escaped(name)}</name></author>`).join("")}</entry>`,
  );
  const body = `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:arxiv="http://arxiv.org/schemas/atom">
    <title>arXiv Query</title>${entries.join("")}</feed>`;
  return { status: 200, type: "application/atom+xml", body };
}

const asCrossref = (paper) => ({
  DOI: paper.doi,
  title: [paper.title],
  author: paper.authors.map((name) => ({ name })),
  abstract: paper.abstract && `<jats:p>${escaped(paper.abstract)}</jats:p>`,
  issued: { "date-parts": [[yearOf(paper)]] },
  "container-title": paper.venue && [paper.venue],
  volume: paper.volume,
  page: paper.printedPages,
});

function asOpenAlex(paper, all) {
  const arxivId = paper.id ?? paper.arxivId;
  const positions = new Map();
  for (const [at, word] of (paper.abstract?.split(" ") ?? []).entries()) {
    positions.set(word, [...(positions.get(word) ?? []), at]);
  }
  return {
    doi: `https://doi.org/${paper.doi ?? `10.48550/arxiv.${paper.id}`}`,
    title: paper.title,
    id: `https://openalex.org/${openAlexId(paper, all)}`,
    publication_year: yearOf(paper),
    publication_date: dayOf(paper),
    cited_by_count: paper.citationCount,
    is_retracted: paper.retracted,
    primary_location: { source: { display_name: paper.venue } },
    authorships: paper.authors.map((name) => ({ author: { display_name: name } })),
    abstract_inverted_index: paper.abstract ? Object.fromEntries(positions) : null,
    locations: [
      { is_oa: Boolean(paper.pdfUrl), pdf_url: paper.pdfUrl ?? null, landing_page_url: null },
      ...(arxivId ? [{ is_oa: true, landing_page_url: `https://arxiv.org/abs/${arxivId}` }] : []),
    ],
  };
}

const asSemanticScholar = (paper) => ({
  title: paper.title,
  abstract: paper.abstract ?? null,
  year: yearOf(paper),
  publicationDate: paper.published,
  venue: paper.venue,
  journal: paper.id
    ? { name: "ArXiv", volume: `abs/${paper.id}` }
    : { volume: paper.volume, pages: paper.printedPages },
  citationCount: paper.citationCount,
  authors: paper.authors.map((name) => ({ name })),
  externalIds: { DOI: paper.doi, ArXiv: paper.id ?? paper.arxivId },
  openAccessPdf: { url: paper.pdfUrl ?? "" },
});

/**
 * One loopback server for every paper service. The services, as `fail` and `requests` name them, are arxiv (PDFs),
 * arxiv-html, arxiv-api, arxiv-rss, crossref, openalex, unpaywall, semantic-scholar, biorxiv (PDFs), biorxiv-api and files.
 * For searches, any paper may have `published` (YYYY-MM-DD), `venue`, `citationCount`, `retracted` and `cites`.
 */
export async function startPaperServices({ now = () => new Date() } = {}) {
  const listing = arxivListing(now, atom);
  const preprints = [];
  const works = [];
  const files = new Map();
  const failures = new Map();
  const replays = [];
  const requests = [];

  function preprint(name) {
    const [, id, version] = /^(.*?)(?:v(\d+))?$/.exec(name);
    const versions = preprints.filter((paper) => paper.id === id).sort((a, b) => b.version - a.version);
    return versions.find((paper) => !version || paper.version === Number(version));
  }
  const latest = () => preprints.filter((paper) => paper === preprint(paper.id));
  const all = () => [...works, ...latest()];
  const work = (path) => works.find(({ doi }) => path.toLowerCase().endsWith(doi));
  const one = (paper, shape) => (paper ? json(shape(paper)) : NOT_FOUND);

  const services = {
    arxiv(path) {
      const paper = preprint(path.replace("/pdf/", ""));
      if (!paper?.pdf || paper.withdrawn) return NOT_FOUND;
      const headers = {
        "content-disposition": `inline; filename="${paper.id.split("/").at(-1)}v${paper.version}.pdf"`,
      };
      return { status: 200, type: "application/pdf", body: paper.pdf, headers };
    },
    "arxiv-html"(path) {
      const body = preprint(path.slice(1))?.html;
      return body ? { status: 200, type: "text/html; charset=utf-8", body } : NOT_FOUND;
    },
    "arxiv-api": (_path, query) =>
      query.get("id_list")
        ? atom(
            query
              .get("id_list")
              .split(",")
              .map(preprint)
              .filter(Boolean)
              .slice(0, Number(query.get("max_results") ?? 10)),
          )
        : (listing.search(query) ?? atom(searchArxiv(latest(), query))),
    "arxiv-rss": listing.feed,
    crossref: (path, query) =>
      path === "/works"
        ? json({ message: { items: searchCrossref(works, query).map(asCrossref) } })
        : one(work(path), (paper) => ({ message: asCrossref(paper) })),
    openalex: (path, query) =>
      path === "/works"
        ? json({
            results: searchOpenAlex(all(), query).map((paper) => asOpenAlex(paper, all())),
          })
        : one(work(path), (paper) => asOpenAlex(paper, all())),
    unpaywall: (path, query) =>
      query.get("email")
        ? one(work(path), ({ doi, title, pdfUrl }) => ({
            doi,
            title,
            oa_locations: pdfUrl ? [{ url_for_pdf: pdfUrl }] : [],
          }))
        : json({ error: true }, 422),
    "semantic-scholar"(path, query) {
      if (path.endsWith("/search/match")) {
        const [best] = search([...works, ...latest()], query.get("query"));
        return one(best, (paper) => ({ data: [asSemanticScholar(paper)] }));
      }
      const listed = searchSemanticScholar(all(), path, query, asSemanticScholar);
      if (listed) return json(listed);
      const [, arxivId] = path.split("ARXIV:");
      return one(arxivId ? preprint(arxivId) : work(path), asSemanticScholar);
    },
    "biorxiv-api"(path) {
      const paper = path.startsWith("/details/biorxiv/") && work(path);
      const row = paper && { doi: paper.doi, title: paper.title, authors: paper.authors.join("; "), version: "1" };
      return json({ collection: row ? [{ ...row, abstract: paper.abstract, server: "bioRxiv" }] : [] });
    },
    biorxiv(path) {
      const body = work(path.replace(/v\d+\.full\.pdf$/, ""))?.pdf;
      return body ? { status: 200, type: "application/pdf", body } : NOT_FOUND;
    },
    files: (path) => files.get(path) ?? NOT_FOUND,
  };

  const server = createServer((request, response) => {
    const { pathname, searchParams, search: query } = new URL(request.url, "http://stand-in");
    const address = decodeURIComponent(pathname).replace(/^\/arxiv\/html\//, "/arxiv-html/");
    const [, service, path = ""] = /^\/([^/]*)(.*)$/.exec(address);
    requests.push({ service, path, query, headers: request.headers, at: Date.now() });
    const failure = failures.get(service);
    const failing = failure && failure.times-- > 0;
    if (failing && failure.status === "hang") return;
    const replayed = replays.findLast((one) => one.service === service && one.pattern.test(path + query));
    const reply = failing
      ? html(failure.status, failure.status === 429 ? "Rate exceeded." : "Unavailable")
      : (replayed ?? services[service]?.(path, searchParams) ?? NOT_FOUND);
    response.writeHead(reply.status, { "content-type": reply.type, ...reply.headers }).end(reply.body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${server.address().port}`;
  const url = `http://${host}`;

  function addFile(path, bytes, contentType = "application/pdf") {
    const name = `/${path.replace(/^\//, "")}`;
    files.set(name, { status: 200, type: contentType, body: bytes });
    return `${url}/files${encodeURI(name)}`;
  }

  return {
    url,
    env: {
      CARREL_ARXIV_URL: `${url}/arxiv`,
      CARREL_ARXIV_API_URL: `${url}/arxiv-api`,
      CARREL_ARXIV_RSS_URL: `${url}/arxiv-rss`,
      CARREL_CROSSREF_URL: `${url}/crossref`,
      CARREL_OPENALEX_URL: `${url}/openalex`,
      CARREL_UNPAYWALL_URL: `${url}/unpaywall`,
      CARREL_SEMANTIC_SCHOLAR_URL: `${url}/semantic-scholar`,
      CARREL_BIORXIV_API_URL: `${url}/biorxiv-api`,
      CARREL_BIORXIV_URL: `${url}/biorxiv`,
      CARREL_MEDRXIV_URL: `${url}/biorxiv`,
      CARREL_ARXIV_INTERVAL_MS: "1",
      CARREL_CONTACT_EMAIL: "operator@example.org",
      CARREL_ALLOWED_HOSTS: host,
    },
    /** Every request so far, as `{service, path, query, headers, at}`. */
    requests,
    addFile,
    ...listing.controls,
    /** One call for each version. `withdrawn` is the reason, or true; `html` is its page, if it has one. */
    addArxiv({ version = 1, authors = ["First Author"], withdrawn = undefined, ...paper }) {
      const reason = withdrawn === true ? "This paper has been withdrawn by the authors" : withdrawn;
      preprints.push({ ...paper, version, authors, withdrawn: reason });
    },
    /** Without `pdf`, `pdfUrl` or `arxivId`, the paper is behind a paywall. */
    addDoi({ doi, authors = ["First Author"], ...paper }) {
      const pdfUrl = paper.pdf && addFile(`open-${works.length}.pdf`, paper.pdf);
      works.push({ pdfUrl, ...paper, authors, doi: doi.toLowerCase() });
    },
    /** From now on, the service answers with this body wherever the path and query match. */
    replay(service, pattern, body) {
      replays.push({ service, pattern, status: 200, type: "application/json", body });
    },
    /** The next `times` requests get this status, or no answer for "hang". Zero times mends the service. */
    fail(service, status, times = Number.POSITIVE_INFINITY) {
      if (!services[service]) throw new Error(`No such service: ${service}. Use one of ${Object.keys(services)}.`);
      failures.set(service, { status, times });
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}
