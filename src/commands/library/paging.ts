import { PAGE_SIZE } from "../../library/query.ts";

/** Takes "page 2" from the end of a command's text. */
export function takePage(typed: string): { text: string; offset: number } {
  const page = /(?:^|\s)page (\d{1,5})$|第 ?(\d{1,5}) ?页$/i.exec(typed);
  const number = Math.max(1, Number(page?.[1] ?? page?.[2] ?? 1));
  return { text: typed.slice(0, page?.index).trim(), offset: (number - 1) * PAGE_SIZE };
}
