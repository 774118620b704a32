/** Tells a reader's instruction from a title, which may hold the same words. */

const LANGUAGE =
  "(?:simplified |traditional |plain |simple )?(?:chinese|mandarin|english|japanese|korean|french|german|spanish|" +
  "portuguese|italian|russian|arabic|hindi|dutch|turkish|polish|vietnamese|中文)";
const LENGTH =
  String.raw`(?:(?:in|under|about|within|at most|max|no more than) ){0,2}~?(?:\d+|one|two|three|five) ` +
  "(?:words?|sentences?|bullets?|bullet points|paragraphs?)";
const CLAUSE_END = String.raw`(?=\s*(?:$|[,，.)）]|(?:please|and|or less|max|in|focus)\b))`;
const CHINESE =
  `请|(?:使?用|以)(?:[中英日韩法德俄][文语]|简体|繁体|汉语)|[中英]文(?:$|回答|总结|输出|解读)|翻译[成为]|` +
  String.raw`(?:重点|主要|只)(?:关注|看|讲)|关注|侧重|着重|总结一下|简要|(?:不超过|约|控制在)?\s?\d+\s?个?字`;
const OPENER = new RegExp(
  "^(?:(?:and|but|then) )?(?:" +
    `(?:in ${LANGUAGE}|${LENGTH}|briefly|in (?:detail|brief|simple terms)|eli5|tl;?dr)${CLAUSE_END}|` +
    "(?:please|(?:with a )?focus(?:ing)? (?:only )?on|concentrate on|emphasi[sz]e|explain|summari[sz]e|translate|" +
    "(?:answer|reply|write) in|keep it|make it|be (?:brief|concise|critical)|(?:skip|ignore|only|just) the|tell me|" +
    String.raw`compare (?:it|them|with|to)|for an? (?:beginner|non-expert|student|layperson))\b|${CHINESE})`,
  "i",
);
const PAUSE = /[,，。(（]\s*|[.?!？]\s+|\s[-–—]{1,2}\s+/g;
/** With no pause before them, only these end a title: "Word segmentation in Chinese" is left whole. */
const RUN_ON = new RegExp(
  String.raw`(?<!\b(?:a|an|the|to|with|that|which|should|must|not|and|of|worth|than|special|new|they|we|in))\s` +
    `(?=focus on |${LENGTH}${CLAUSE_END}|(?:answer|reply) in ${LANGUAGE}|in ${LANGUAGE} please)|` +
    String.raw`(?:\s|(?<=[A-Za-z]))(?=${CHINESE})`,
  "gu",
);

/** Capitals on most long words mark a title: "Focus on Local Details" is one, "Focus on efficiency" is not. */
function isTitleCased(text: string): boolean {
  const words = (text.replace(new RegExp(LANGUAGE, "gi"), "").match(/\p{L}{4,}/gu) ?? []).slice(1);
  return /^\p{Lu}/u.test(text) && words.length > 0 && words.every((word) => /^\p{Lu}/u.test(word));
}

export function isInstruction(text: string): boolean {
  return OPENER.test(text) && !isTitleCased(text);
}

export function isQuestion(text: string): boolean {
  return /[?？]$/.test(text) && !isTitleCased(text);
}

export function splitTitle(text: string): { title: string; instruction: string } {
  const paused = [...text.matchAll(PAUSE)].filter((cut) => isInstruction(text.slice(cut.index + cut[0].length)));
  const [cut] = [...paused, ...text.matchAll(RUN_ON)]
    .filter(({ index }) => index > 0)
    .sort((a, b) => a.index - b.index);
  if (!cut) return { title: text, instruction: "" };
  const rest = text.slice(cut.index + cut[0].length);
  return {
    title: text.slice(0, cut.index + (/^[?!？]/.test(cut[0]) ? 1 : 0)).trim(),
    instruction: /^[(（]/.test(cut[0]) ? rest.replace(/[)）]/, "") : rest,
  };
}
