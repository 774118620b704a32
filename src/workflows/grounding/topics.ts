import type { Sentence } from "./extracts.ts";
import type { SectionKind } from "./section-kinds.ts";

/** What readers want to know of any paper, and can be found by its turns of phrase. */
export type Topic =
  "aim" | "outcome" | "problem" | "method" | "experiments" | "results" | "limitations" | "insight" | "questions";

interface Signs {
  /** A sentence needs one of these, each with its worth. */
  cues: [RegExp, number][];
  /** These add to a sentence that has a cue, or take away. */
  hints?: [RegExp, number][];
  sections: Partial<Record<SectionKind, number>>;
  /** Under this kind of heading a sentence needs no cue. */
  home?: SectionKind;
}

const OURS = /\b(?:we|our|this (?:paper|study|work|article|thesis))\b|本文|我们|本研究/i;
const OTHERS =
  /et al\b|\[\d+(?:[,–-]\s*\d+)*\]|\b(?:19|20)\d\d[a-z]?\)|\b(?:previous|prior|earlier) (?:work|stud|research)|等人/i;
const MEASURE =
  /\d\s*(?:%|％|×|percent|per cent|times\b|-?fold|points?\b|ms\b|seconds|minutes|hours|[KMGT]B|倍)|\b\d+\.\d+\b(?! [mb]illion)|\bp\s*[<=]|factor of|orders? of magnitude/i;
const AMOUNT = /(?<![[\w.-])(?!(?:19|20)\d\d\b)\d[\d,.]*\s*(?:million|billion|thousand|[a-z]{3,}s\b|[个名条篇例万])/i;

const FINDING: Pick<Signs, "cues" | "hints"> = {
  cues: [
    [
      /\b(?:outperform\w*|achiev(?:es|ed|ing)|improve(?:s|d|ments?)|reduc(?:es|ed|tion)|increase[sd]?|decrease[sd]?|faster|higher|lower|better|significantly|reache[sd])\b|优于|提高了?|提升|达到|降低/i,
      1.3,
    ],
    [
      /\b(?:we|results?|experiments?|analys[ie]s|data|findings) (?:\w+ )?(?:show|find|found|demonstrate|reveal|indicate|observe|prove|confirm|conclude|suggest)\w*|结果(?:表明|显示)|发现/i,
      1.8,
    ],
    [MEASURE, 1.8],
  ],
  hints: [
    [OTHERS, -1.2],
    [
      /\b(?:accuracy|precision|recall|error rate|scores?|latency|throughput|speed-?up|compared (?:to|with)|best)\b|准确率/i,
      0.7,
    ],
    [/\b(?:if|would|could|should|may|might|future|we (?:set|used?|train|introduce|propose))\b|如果|将|可以/i, -1.5],
  ],
};

const SIGNS: Record<Topic, Signs> = {
  aim: {
    cues: [
      [/\b(?:this|the present) (?:paper|article|study|work|thesis|report|memo|essay)\b|\bhere,? we\b|本文|本研究/i, 2],
      [
        /\b(?:we|I) (?:\w+ )?(?:propose|present|introduce|describe|develop|report|investigate|study|examine|derive)|提出了?|介绍了?/i,
        2,
      ],
      [/\b(?:aim|goal|purpose|objective)s? (?:of|is|was)\b|旨在/i, 1.5],
    ],
    sections: { abstract: 3.5, introduction: -0.5, conclusion: -0.5 },
  },
  outcome: { ...FINDING, sections: { abstract: 3.5, conclusion: 0.5 }, home: "abstract" },
  problem: {
    cues: [
      [
        /\b(?:problems?|challeng\w+|difficult\w*|bottleneck|obstacle|hard to|costly|expensive|tedious)\b|问题|挑战|困难/i,
        1.5,
      ],
      [
        /\b(?:little (?:is known|research|attention|work)|remains? (?:unclear|unknown|open|poorly)|poorly understood|lacks?|suffers?|fails? to|ha(?:s|ve) not been|not yet|unable|cannot)\b|缺乏|难以|尚未|无法|面临/i,
        2,
      ],
      [/^(?:However|Unfortunately|Yet|Despite|Although|While)\b|然而|但是/, 1],
      [/\b(?:existing|traditional\w*|conventional|current|previous)\b|现有|传统/i, 0.8],
      [/\b(?:aim|goal|purpose|objective)s? (?:of|is|was)\b|\bneeds? (?:for|to)\b|\bwhether\b/i, 1.2],
    ],
    hints: [
      [
        /\bwe (?:\w+ )?(?:propose|present|introduce|show|find|found|motivate)|\bpropose|\bwe (?:model|use)|^To (?:deal|address|solve)|介绍|提出|\bour (?:\w+ )?(?:method|model|approach|system)/i,
        -1.5,
      ],
    ],
    sections: { abstract: 2, introduction: 1.8 },
  },
  method: {
    cues: [
      [
        /\b(?:we|I) (?:\w+ )?(?:propose|introduce|develop|design|use|employ|model|define|construct|build|built|apply|applied|derive|compute|learn|estimate|adopt|extend|represent)(?:e?d)?\b|提出|采用|利用|设计/i,
        1.5,
      ],
      [
        /\bour (?:\w+ )?(?:method|approach|model|algorithm|system|framework|technique|implementation)\b|该(?:方法|模型|算法)/i,
        1.2,
      ],
      [
        /\b(?:consists? of|works by|based on|relies on|by \w+ing|uses|takes (?:an?|as)|computes|produces|maps|assigns|defined? as|is (?:computed|defined|obtained|partitioned|divided)|w(?:as|ere) (?:\w+ed) (?:using|by|with))\b|通过|基于/i,
        1.2,
      ],
    ],
    hints: [
      [OTHERS, -0.6],
      [/\b(?:propose that|revealed|data ?set|experiments?|fail)\b/i, -1],
    ],
    sections: { abstract: 1.3, method: 2, body: 1.4, introduction: 0.3, conclusion: 0.3, setup: 0.2 },
    home: "method",
  },
  experiments: {
    cues: [
      [
        /\bwe (?:\w+ )?(?:evaluate|compare|test|train|ran|run|conduct|perform|measure|collect|recruit|sample|assess)(?:e?d)?\b|进行了?(?:实验|测试|评测)|对比/i,
        1.8,
      ],
      [
        /\b(?:data ?sets?|corpus|benchmarks?|baselines?|participants|patients|specimens|samples|test set|cluster|experiments?|simulations?)\b|数据集|样本|实验/i,
        1,
      ],
      [
        /\bw(?:as|ere) (?:\w+ )?(?:collected|recruited|measured|randomi[sz]ed|evaluated|tested|conducted|performed|executed|run)\b/i,
        1.5,
      ],
    ],
    hints: [
      [AMOUNT, 1.2],
      [/\b(?:outperform|improve|show(?:s|ed|n)? that|suggest)/i, -1.5],
    ],
    sections: { setup: 2, results: 1.4, method: 0.8, abstract: 0.3, body: 0 },
  },
  results: {
    ...FINDING,
    sections: { abstract: 2, results: 1.6, conclusion: 1.5, discussion: 0.7, introduction: -0.3, body: 0 },
  },
  limitations: {
    cues: [
      [
        /\b(?:limitations?|drawbacks?|shortcomings?|caveats?|weakness(?:es)?|disadvantages?|downside)\b|局限|不足|缺点/i,
        2,
      ],
      [
        /\b(?:we|our \w+|this (?:study|work|method|approach)) (?:\w+ )?(?:(?:do|does|did|could|have|has) not|cannot|only|fails?|(?:is|are|was|were) (?:limited|restricted|unable|not able))\b|未能|未考虑|仅考虑/i,
        2,
      ],
      [/\b(?:(?:beyond|outside) the scope|may not (?:generali[sz]e|hold|apply|be)|with caution|small sample)\b/i, 2],
    ],
    hints: [
      [OURS, 0.6],
      [OTHERS, -1.2],
      [
        /\b(?:overcom\w+|address\w*|avoids?|not only|existing|previous|traditional|do(?:es)? not (?:need|require|assume|rely)|instead|default)\b|克服|解决/i,
        -2,
      ],
    ],
    sections: { limitations: 3, discussion: 1.5, conclusion: 1.5, results: 0.6, method: 0.4, body: 0.4, setup: 0.3 },
    home: "limitations",
  },
  insight: {
    cues: [
      [
        /\b(?:key|main|central|core|basic|crucial|primary) (?:idea|insight|observation|contribution|finding|lesson)|\bintuition\b|\bwe (?:realized|have learned)|核心思想|基本思想|关键在于|主要贡献/i,
        3,
      ],
      [/\b(?:suggests?|demonstrates?|shows?|shown|implies|indicates?|conclude|argue) that\b|表明|说明/i, 1.4],
    ],
    hints: [[OTHERS, -1.2]],
    sections: { conclusion: 1.8, abstract: 1.6, discussion: 1.2, introduction: 0.8, method: 0.3, body: 0.3 },
  },
  questions: {
    cues: [
      [
        /\b(?:future (?:work|research|stud\w+|directions?)|in (?:the )?future|further (?:work|research|stud\w+|investigation)|open (?:questions?|problems?)|remains? to be|we (?:plan|hope|intend) to|would be interesting)\b|未来|下一步|有待|进一步研究/i,
        2.5,
      ],
    ],
    sections: { conclusion: 2, limitations: 1.5, discussion: 1.5, results: 0.3, abstract: 0 },
  },
};

/** The worth of standing in a kind of section that a topic does not list. */
const ELSEWHERE = -1.5;
const AWKWARDNESS_COST = 3;

/** How well a sentence speaks to a topic; 0 when it does not. */
export function topicScore(sentence: Sentence, topic: Topic): number {
  const { cues, hints = [], sections, home } = SIGNS[topic];
  const worth = (signs: [RegExp, number][]): number =>
    signs.reduce((sum, [pattern, value]) => sum + (pattern.test(sentence.text) ? value : 0), 0);
  const cued = worth(cues);
  if (sentence.section === "back" || (cued === 0 && sentence.section !== home)) return 0;
  // Authors put the point of a paragraph first.
  const lead = sentence.start === 0 ? 0.3 : 0;
  const aside = sentence.passage.kind === "text" ? 0 : -1.5;
  const place = sections[sentence.section] ?? ELSEWHERE;
  return Math.max(0, cued + worth(hints) + place + lead + aside - AWKWARDNESS_COST * sentence.awkwardness);
}
