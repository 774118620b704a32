import { summaries } from "../wording/summaries.ts";
import { readShowCommand, showRequestIn } from "../workflows/pictures/request.ts";
import { showExhibits } from "../workflows/pictures/show.ts";
import type { Command } from "./command.ts";
import { namedPaper } from "./named-paper.ts";

export const show: Command = {
  name: "show",
  summary: summaries.show,
  usage: "figure|table|equation N [of PAPER]",
  meantBy: (text) => showRequestIn(`show ${text}`) !== undefined,
  async run(turn, { text }) {
    const request = readShowCommand(text);
    await showExhibits(turn, await namedPaper(turn, request.paper), request);
  },
};
