import { Tokenizer } from "@huggingface/tokenizers";
import { z } from "zod";

/** No token is this long, so the rest of a long text need not be read. */
const CHARACTERS_A_TOKEN = 16;
const LONGEST_PIECE = 16;
const UNKNOWN_SCORE = -30;
/** The most that a template puts around a pair of texts. */
const SPECIAL_TOKENS = 4;

const fileSchema = z.looseObject({ model: z.looseObject({ type: z.string().optional() }) });
const unigramSchema = z.object({ unk_id: z.number(), vocab: z.custom<[string, number][]>(Array.isArray) });

export interface Tokens {
  ids: number[];
  /** 0 in the first text, 1 in the second. */
  types: number[];
}

export type Tokenize = (first: string, second: string | undefined, mostTokens: number) => Tokens;

interface Vocabulary {
  split(word: string): string[];
  idOf(token: string): number;
}

/** The library takes seconds and 150 MB to index a multilingual vocabulary; a plain map serves as well. */
function unigramVocabulary({ vocab, unk_id: unknown }: z.infer<typeof unigramSchema>): Vocabulary {
  const ids = new Map<string, number>();
  for (const [id, [piece]] of vocab.entries()) ids.set(piece, id);
  return {
    idOf: (token) => ids.get(token) ?? unknown,
    split(word) {
      const characters = [...word];
      const best = [{ score: 0, start: 0, piece: "" }];
      for (let start = 0; start < characters.length; start++) {
        let piece = "";
        for (let end = start + 1; end <= Math.min(characters.length, start + LONGEST_PIECE); end++) {
          piece += characters[end - 1];
          const gain = vocab[ids.get(piece) ?? -1]?.[1] ?? (end === start + 1 ? UNKNOWN_SCORE : -Infinity);
          const score = (best[start]?.score ?? 0) + gain;
          if (score > (best[end]?.score ?? -Infinity)) best[end] = { score, start, piece };
        }
      }
      const pieces: string[] = [];
      for (let step = best.at(-1); step?.piece; step = best[step.start]) pieces.unshift(step.piece);
      return pieces.filter((piece, index) => ids.has(piece) || index === 0 || ids.has(pieces[index - 1] ?? ""));
    },
  };
}

/** Reads a tokenizer.json. A pair that is too long loses the end of its second text first. */
export function loadTokenizer(json: unknown): Tokenize {
  const file = fileSchema.parse(json);
  const unigram = unigramSchema.safeParse(file.model).data;
  const model = unigram ? { ...file.model, vocab: unigram.vocab.slice(0, unigram.unk_id + 1) } : file.model;
  const library = new Tokenizer({ ...file, model }, {});
  const vocabulary: Vocabulary = unigram
    ? unigramVocabulary(unigram)
    : { split: (word) => library.model?.([word]) ?? [], idOf: (token) => library.token_to_id(token) ?? 0 };

  function tokensOf(text: string, most: number): string[] {
    const head = text.slice(0, most * CHARACTERS_A_TOKEN).toWellFormed();
    const normal: string = library.normalizer?.(head) ?? head;
    const words: string[] = library.pre_tokenizer?.(normal, { section_index: 0 }) ?? [normal];
    return words.flatMap(vocabulary.split).slice(0, most);
  }

  return (first, second, mostTokens) => {
    const room = mostTokens - SPECIAL_TOKENS;
    const own = tokensOf(first, second === undefined ? room : Math.floor(room / 2));
    const paired = second === undefined ? null : tokensOf(second, room - own.length);
    const framed: { tokens: string[]; token_type_ids?: number[] } = library.post_processor?.(own, paired, true) ?? {
      tokens: [...own, ...(paired ?? [])],
    };
    return { ids: framed.tokens.map(vocabulary.idOf), types: framed.token_type_ids ?? framed.tokens.map(() => 0) };
  };
}
