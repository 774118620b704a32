const LETTERS_PER_TOKEN = 5;
/** Chat templates wrap each message in role markers. */
const TOKENS_PER_MESSAGE = 8;
const SPACE = 0x20;
const LOWER_CASE_BEGINS = 0x61;

const isLetter = (code: number): boolean => (code >= 0x41 && code <= 0x5a) || (code >= 0x61 && code <= 0x7a);
const isDigit = (code: number): boolean => code >= 0x30 && code <= 0x39;

/**
 * Errs on the high side, since each server has its own tokenizer. Many give every digit and mark a token, and spell
 * rarer characters out in bytes.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  // By character codes, since a search cuts every paper that it finds into passages, and this is most of that work.
  for (let at = 0; at < text.length; ) {
    const start = at;
    const code = text.codePointAt(at) ?? 0;
    at += code > 0xffff ? 2 : 1;
    if (isLetter(code)) {
      let isAcronym = false;
      for (; at < text.length && isLetter(text.charCodeAt(at)); at++)
        isAcronym ||= text.charCodeAt(at) < LOWER_CASE_BEGINS;
      tokens += Math.max(1.05, (at - start) / (isAcronym ? 2 : LETTERS_PER_TOKEN));
    } else if (code !== SPACE || at === text.length || isDigit(text.charCodeAt(at))) {
      tokens += characterTokens(text.slice(start, at));
    }
  }
  return Math.ceil(tokens);
}

export function estimatePromptTokens(messages: readonly { content: string }[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + TOKENS_PER_MESSAGE, 0);
}

function characterTokens(character: string): number {
  if (character < "\u0080") return 1;
  if (character < "\u0800" || /[\u3000-\u9fff，；：（）]/.test(character)) return 1.5;
  return character.length > 1 ? 4 : 2.5;
}
