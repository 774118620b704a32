import { address } from "./fields.ts";

export const sourceSettings = {
  CARREL_ARXIV_URL: address("arXiv's site, for PDFs.").default("https://arxiv.org"),
};
