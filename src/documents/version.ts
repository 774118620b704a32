/** Rises whenever the same file would parse differently, so that stored parses are redone. */
export const PARSER_VERSION = 3;
