/** Citation.js ships no types. These are the parts that Carrel uses. */
declare module "@citation-js/core" {
  interface Register {
    has(name: string): boolean;
    get(name: string): string;
    add(name: string, source: string): void;
    delete(name: string): void;
  }

  /** citeproc-js. */
  interface Engine {
    opt: { xclass: string };
    updateItems(ids: string[]): void;
    makeCitationCluster(items: object[]): string;
    makeBibliography(): [{ entry_ids: string[][] }, string[]];
  }

  export const plugins: {
    config: {
      get(name: "@csl"): {
        styles: Register;
        locales: Register;
        engine(items: object[], style: string, locale: string | undefined, format: "text" | "html"): Engine;
      };
    };
  };
}
declare module "@citation-js/plugin-csl" {}
