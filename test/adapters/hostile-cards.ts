import * as fc from "fast-check";

/** Cards for property tests of any platform's renderer. */

const TRAPS = [
  ...["<!channel>", "<!here|here>", "<@U0001>", "<!subteam^S1>", "@here", "@everyone", "<@&1>", "<#C1>"],
  ...["*", "*bold*", "_", "_x_", "~", "`", "```", "||", "[a](b)", "<b>", "</a>", "<", ">", "&", "&amp;", "&lt;", "|"],
  ...[":smile:", ":100:", "\\", "\n", "\n\n", "\n> ", " ", ". ", "。", "注意力", "𝛼", "👩‍🔬", "e\u0301", "word"],
];

const short = fc.string({ unit: fc.constantFrom(...TRAPS), maxLength: 12 });
const long = fc.tuple(short, fc.integer({ min: 30, max: 200 })).map(([text, times]) => text.repeat(times));
export const hostileText = fc.oneof({ arbitrary: short, weight: 6 }, long);

const label = hostileText.map((text) => `a${text}`);
const url = fc.oneof(
  hostileText.map((path) => `https://example.org/${path}`),
  fc.constantFrom("javascript:alert(1)", "!channel", "@U0001", ""),
);

export const hostileSpans = fc.array(
  fc.oneof(
    hostileText,
    fc.record({ kind: fc.constantFrom("bold", "italic", "code"), text: hostileText }),
    fc.record({ kind: fc.constant("link"), text: label, url }),
  ),
  { maxLength: 5 },
);

const block = fc.oneof(
  fc.record({ kind: fc.constant("heading"), text: hostileText }),
  fc.record({ kind: fc.constantFrom("paragraph", "quote", "context"), spans: hostileSpans }),
  fc.record({ kind: fc.constant("context"), spans: fc.array(hostileText, { maxLength: 2 }) }),
  fc.record({ kind: fc.constant("list"), items: fc.array(hostileSpans, { maxLength: 5 }) }),
  fc.record({ kind: fc.constant("formula"), tex: hostileText }),
);

export const hostileCard = fc.record({
  blocks: fc.oneof({ arbitrary: fc.array(block), weight: 9 }, fc.array(block, { minLength: 55, maxLength: 70 })),
  buttons: fc.array(fc.record({ id: fc.stringMatching(/^[a-z]{1,32}$/), label }), { maxLength: 30, size: "max" }),
});

/** Everything that a card says, in order. */
export function wordsOf({ blocks }) {
  const spans = blocks.flatMap((block) => block.text ?? block.tex ?? block.spans ?? block.items.flat());
  return spans.map((span) => span.text ?? span).join("");
}
