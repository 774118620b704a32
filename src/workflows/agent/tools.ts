import type { Tool } from "./tool.ts";
import { calculate } from "./tools/calculate.ts";
import { comparePapers } from "./tools/compare-papers.ts";
import { dateTime } from "./tools/date-time.ts";
import { explain } from "./tools/explain.ts";
import { queryMetadata, recentPapers } from "./tools/list-papers.ts";
import { readPaper } from "./tools/read-paper.ts";
import { relatedPapers } from "./tools/related-papers.ts";
import { saveNote } from "./tools/save-note.ts";
import { searchArxiv } from "./tools/search-arxiv.ts";
import { searchLibraryTool } from "./tools/search-library.ts";
import { searchLiterature } from "./tools/search-literature.ts";
import { readSection, showOutline } from "./tools/sections.ts";
import { startSurveyTool } from "./tools/start-survey.ts";
import { traceClaim } from "./tools/trace-claim.ts";

/** What the agent and `carrel mcp` can do. Rules are tried in this order, so the narrow ones come first. */
export const tools: Tool[] = [
  dateTime,
  calculate,
  startSurveyTool,
  comparePapers,
  saveNote,
  showOutline,
  readSection,
  readPaper,
  traceClaim,
  relatedPapers,
  recentPapers,
  queryMetadata,
  searchLibraryTool,
  searchLiterature,
  searchArxiv,
  explain,
];
