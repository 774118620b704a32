/** Rises whenever the same file would parse differently, so that stored parses are redone. */
export const PARSER_VERSION = 3;

/** Marks a parse that left pages unread because OCR was off, so that it counts as old once OCR is on. */
export const VERSION_WITHOUT_OCR = PARSER_VERSION - 0.5;

/** A stored parse of this version or later is not redone. */
export const versionWanted = ({ CARREL_OCR }: { CARREL_OCR: boolean }): number =>
  CARREL_OCR ? PARSER_VERSION : VERSION_WITHOUT_OCR;
