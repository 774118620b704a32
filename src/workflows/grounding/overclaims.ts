import { negationBefore } from "../../citations/negation.ts";

const ABSOLUTELY = "(?:completely|fully|totally|entirely|perfectly|definitively)";
const CERTAINLY =
  "(?:undoubtedly|unquestionably|undeniably|indisputably|irrefutably|conclusively|definitively|definitely|beyond (?:any |all )?doubt|without (?:a |any )?doubt)";

type Forms = [base: string, third: string, past: string, progressive: string];

/** The same form of a milder verb. */
const inflected =
  ([base, third, past, progressive]: Forms) =>
  (found: string): string =>
    /ing$/i.test(found) ? progressive : /e[dn]$/i.test(found) ? past : /s$/i.test(found) ? third : base;

const address = inflected(["address", "addresses", "addressed", "addressing"]);
const appear = inflected(["appear", "appears", "appeared", "appearing"]);
const indicate = inflected(["indicate", "indicates", "indicated", "indicating"]);
const reduce = inflected(["reduce", "reduces", "reduced", "reducing"]);
const PROVE = "prov(?:e[sdn]?|ing)";

type Rule = [RegExp, (found: string) => string];
const english = (pattern: string): RegExp => new RegExp(`(?<![\\w-])(?:${pattern})(?![\\w-])`, "gi");

const RULES: Rule[] = [
  [english(`${ABSOLUTELY} (?:(?:re)?solv(?:e[sd]?|ing)|fix(?:e[sd]|ing)?)`), address],
  [english(`${ABSOLUTELY} eliminat(?:e[sd]?|ing)`), reduce],
  [new RegExp(`,? (?:${ABSOLUTELY}|once and for all)(?<=solv\\w+ [^.;]{1,60})(?=[.;,]|$)`, "gi"), () => ""],
  [new RegExp(`\\b${CERTAINLY}\\b,? |,? ${CERTAINLY}(?=[.;])`, "gi"), () => ""],
  [english("(?:a )?(?:conclusive|definitive|irrefutable) (?:proof|evidence)"), () => "evidence"],
  [english("ground-?breaking|game-changing|revolutionary(?= (?:method|approach|model|technique|idea))"), () => "new"],
  [/(?:完全|彻底|完美|从根本上)地?解决/g, () => "缓解"],
  [/(?:完全|彻底)地?消除/g, () => "减少"],
  [/(?:毫无疑问|毋庸置疑|无可争议|无可辩驳)地?[，,]?|无疑(?!问)/g, () => ""],
  [/(?:革命性|颠覆性|划时代)的/g, () => "新的"],
];

const PROOF_RULES: Rule[] = [
  [english("(?<=\\b(?:is|are|was|were|be|been) (?:\\w+ly )?)prove[dn]"), () => "reported"],
  [
    english(
      `${PROVE}(?= (?:to be|(?:\\w+ly |more |less |very )?(?:\\w+(?:ful|ive|ble|ent|ial)|better|superior|robust)\\b(?:[.,;]| (?:in|on|for|at|to|than)\\b)))`,
    ),
    appear,
  ],
  [english("(?<=\\b(?:a|the) )proven"), () => "tested"],
  [english(PROVE), indicate],
  [/(?<=被)证明/g, () => "认为"],
  [
    /(?:充分|有力地?)?(?:证明|证实)(?=了|[，,：:])|(?<=实验|结果|研究|论文|本文|作者|数据|这)(?:充分)?证明/g,
    () => "表明",
  ],
];

/** A theorem is proved in earnest. */
const MATHEMATICS =
  /\b(?:theorems?|lemmas?|propositions?|corollar(?:y|ies)|conjectures?|axioms?|(?:upper|lower|regret|error) bounds?|converge(?:s|nce)|NP-\w+|by induction|(?:un)?decidable|if and only if|correctness)\b|定理|引理|推论|猜想|收敛|[上下]界/i;
const IN_QUOTATION_MARKS = /("[^"]+"|“[^”]+”|「[^」]+」)/;
const UNASSERTED = /\b(?:whether|if|how|until)\b[^.;,]*$|是否|能否/i;

function soften(text: string, rules: Rule[]): string {
  return rules.reduce(
    (current, [pattern, milder]) =>
      current.replace(pattern, (found: string, at: number) => {
        // "Does not completely solve" claims little, and would say something else if it were changed.
        if (negationBefore(current, at) || UNASSERTED.test(current.slice(0, at))) return found;
        const words = milder(found);
        return /^[A-Z]/.test(found) ? words.charAt(0).toUpperCase() + words.slice(1) : words;
      }),
    text,
  );
}

/** A model's sentence without the words that claim more than a paper can show. What it quotes is left as it is. */
export function temper(text: string, quotes: string[] = []): string {
  const rules = MATHEMATICS.test([text, ...quotes].join(" ")) ? RULES : [...RULES, ...PROOF_RULES];
  const tempered = text
    .split(IN_QUOTATION_MARKS)
    .map((piece, index) => (index % 2 === 1 ? piece : soften(piece, rules)))
    .join("");
  const lostItsOpening = /^[A-Z]/.test(text) && /^[a-z]+\b/.test(tempered);
  return lostItsOpening ? tempered.charAt(0).toUpperCase() + tempered.slice(1) : tempered;
}
