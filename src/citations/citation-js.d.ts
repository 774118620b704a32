/** Citation.js ships no types. These are the parts that Carrel uses. */
declare module "@citation-js/core" {
  export class Cite {
    constructor(data: object, options: { forceType: string });
    format(name: string, options?: { template: string }): string;
  }
}
declare module "@citation-js/plugin-bibtex" {}
declare module "@citation-js/plugin-csl" {}
