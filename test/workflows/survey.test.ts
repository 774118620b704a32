import { expect, test } from "vitest";
import { passageSays } from "../../src/workflows/search/in-library.ts";
import { groupPapers } from "../../src/workflows/survey/groups.ts";
import { steeringIn } from "../../src/workflows/survey/steering.ts";

test.each([
  ["continue", { move: "continue", rest: "" }],
  ["Go on.", { move: "continue", rest: "" }],
  ["status 0A1b2c", { move: "show", name: "0a1b2c" }],
  ["drop 0a1b2c 2 5", { move: "drop", name: "0a1b2c", rest: "2 5" }],
  ["redo section 2 more on cost", { move: "redo", rest: "section 2 more on cost" }],
  ["继续", { move: "continue", rest: "" }],
  ["去掉第1篇", { move: "drop", rest: "第1篇" }],
  ["提纲：按硬件分组", { move: "outline", rest: "按硬件分组" }],
])("%s steers a survey", (words, steering) => expect(steeringIn(words)).toMatchObject(steering));

test.each(["stop words", "drop out since 2020", "next token prediction", "additive models", "继续教育", "添加剂"])(
  "%s is a topic",
  (words) => expect(steeringIn(words)).toBeUndefined(),
);

test("a group is headed by the whole phrase that its papers share", () => {
  const papers = [
    { title: "Large Language Models as Oracles" },
    { title: "Oracles in Any Language", abstract: "We ask large language models." },
    { title: "Fuzzing a Language", abstract: "Large language models write the inputs." },
    { title: "Flaky Builds" },
    { title: "Mutants" },
  ].map((found) => ({ found }));
  expect(groupPapers(papers, "testing").map(({ label }) => label)).toEqual(["Large language models", undefined]);
});

test.each([
  ["We study the testing of software.", true],
  ["The software was downloaded from its authors, and we report accuracy on the test set.", false],
])("a library paper with the passage “%s” is on software testing: %s", (passage, isAbout) => {
  expect(passageSays("software testing", passage)).toBe(isAbout);
});
