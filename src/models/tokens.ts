const PIECE = /([A-Za-z]+)|( (?=\D))|[\s\S]/gu;
const LETTERS_PER_TOKEN = 5;
/** Chat templates wrap each message in role markers. */
const TOKENS_PER_MESSAGE = 8;

/**
 * Errs on the high side, since each server has its own tokenizer. Many give every digit and mark a token, and spell
 * rarer characters out in bytes.
 */
export function estimateTokens(text: string): number {
  let tokens = 0;
  for (const [piece, word, space] of text.matchAll(PIECE)) {
    if (word) tokens += wordTokens(word);
    else if (!space) tokens += characterTokens(piece);
  }
  return Math.ceil(tokens);
}

export function estimatePromptTokens(messages: readonly { content: string }[]): number {
  return messages.reduce((sum, { content }) => sum + estimateTokens(content) + TOKENS_PER_MESSAGE, 0);
}

function wordTokens(word: string): number {
  const isAcronym = /.[A-Z]/.test(word);
  return Math.max(1.05, word.length / (isAcronym ? 2 : LETTERS_PER_TOKEN));
}

function characterTokens(character: string): number {
  if (character < "\u0080") return 1;
  if (character < "\u0800" || /[\u3000-\u9fff，；：（）]/.test(character)) return 1.5;
  return character.length > 1 ? 4 : 2.5;
}
