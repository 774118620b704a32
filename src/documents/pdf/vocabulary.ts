/** The few words that papers use to name their own parts. */
import { lettersOf } from "./characters.ts";

export const CAPTION_LABEL =
  /^((?:Supplementa(?:ry|l) |Extended Data |Appendix )?)(F ?igure|F ?IGURE|Fig|FIG|T ?able|T ?ABLE|Tab|TAB|图|表)[.．]? ?((?:[A-Z][.-]?)?\d+(?:[.-]\d+)*|[IVX]+(?![A-Za-z]))/;

export const ABSTRACT_LABEL = /^[[【]?(?:a ?b ?s ?t ?r ?a ?c ?t\b|(?:内容)?[摘提] ?要)[\]】]?\s*[.:：—–-]*\s*/i;
export const KEYWORDS_LABEL =
  /^[[【]?(key ?words?|index terms|ccs concepts|categories and subject|general terms|(acm|pacs|msc|jel|ams) |subject areas|additional key|author keywords|关键词|关键字|中图)/i;
/** A number on a line of its own, above the chapter's title. */
export const CHAPTER_LABEL = /^(chapter \d+|appendix [A-Z]|第.{1,2}章)$/i;
export const LIST_MARK = /^([•◦▪■●∙·*–-]|\(?\d{1,2}[.)]|\(?[a-z]\)|\([ivx]+\)|\[\d+\])\s/;

const REFERENCES =
  /^(references?(cited|andnotes)?|bibliography|literature(cited)?|workscited|notesandreferences|参考文献)$/;
const BACK_MATTER =
  /^(acknowledge?ments?|appendix|appendices|funding|authors?contributions?|(competing|conflicts?of)interests?|dataavailability(statement)?|supp(orting|lementary)(information|materials?)|致谢|附录)$/;
const MAIN_PART =
  /^(introduction|background|relatedwork|methods?|methodology|materials?andmethods|experiments?|results?(anddiscussion)?|discussion|conclusions?|limitations|引言|前言|结论|结语|结束语)$/;

export const namesReferences = (title: string): boolean => REFERENCES.test(lettersOf(title));
export const namesBackMatter = (title: string): boolean => BACK_MATTER.test(lettersOf(title));
export const namesMainPart = (title: string): boolean => MAIN_PART.test(lettersOf(title));
