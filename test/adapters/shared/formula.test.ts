import { createCanvas, loadImage } from "@napi-rs/canvas";
import { expect, test } from "vitest";
import { withFormulaImages } from "../../../adapters/shared/formula.ts";
import { renderWithFormulas } from "../../../adapters/slack/render.ts";
import { paragraph } from "../../../src/chat/cards.ts";

const raw = String.raw;
const formula = (tex) => ({ kind: "formula", tex });
const drawn = async (tex) => (await withFormulaImages({ blocks: [formula(tex)] })).blocks[0];
const pngOf = async (tex) => Buffer.from((await drawn(tex)).png);

test.each([
  raw`\operatorname{softmax}\left(\frac{QK^\top}{\sqrt{d_k}}\right)V`,
  raw`\mathcal{L}=\mathbb{E}_{x<y}\|\bm\theta\|^2 \text{ if é \& b}`,
  raw`\begin{align}a&=b\label{one}\\c&=d\tag{2}\end{align}`,
  Array(60).fill("x_i^2").join("+"),
  "x",
])("%s is dark ink on opaque white, in a shape that platforms take", async (tex) => {
  const image = await loadImage(await pngOf(tex));
  const pen = createCanvas(image.width, image.height).getContext("2d");
  pen.drawImage(image, 0, 0);
  const { data } = pen.getImageData(0, 0, image.width, image.height);
  expect([...data.subarray(0, 4)]).toEqual([255, 255, 255, 255]);
  expect(data.some((value) => value < 40)).toBe(true);
  expect(image.width).toBeLessThan(Math.min(1600, 20 * image.height));
});

test.each([
  "",
  raw`\frac{a`,
  raw`\unknown x`,
  raw`\href{https://example.org}{x}`,
  raw`\require{html}x`,
  raw`\def\a{\a\a}\a`,
  raw`\DeclareMathOperator{\sin}{cos}x`,
  raw`\mmlToken{mi}[href="https://example.org"]{x}`,
  raw`\begin{array}{*{99999999}c}a\end{array}`,
  raw`\begin{alignedat}{99999999}a\end{alignedat}`,
  raw`x\rule{9999em}{9999em}`,
  raw`x\text{中}`,
  `${raw`\pmb{`.repeat(30)}x${"}".repeat(30)}`,
  "x+".repeat(1000),
])("TeX that is faulty, unsafe or too large stays as written (%#)", async (tex) => {
  expect(await drawn(tex)).toEqual(formula(tex));
});

test("a formula gives the same bytes however it is delimited, and whatever came before", async () => {
  const first = await pngOf(raw`\sin x`);
  await drawn(raw`\DeclareMathOperator{\sin}{cos}\mathfrak{x}`);
  for (const tex of [raw`\sin x`, raw`$$\sin x$$`, raw` \[\sin x\] `])
    expect((await pngOf(tex)).equals(first)).toBe(true);
  expect((await pngOf(raw`\sin y`)).equals(first)).toBe(false);
});

test("in Slack a note stays one message, and one picture holds its formulas", async () => {
  const blocks = ["a^2", raw`\broken`, "b^2"].flatMap((tex) => [formula(tex), paragraph("Explained.")]);
  const [message, ...rest] = await renderWithFormulas({ blocks, buttons: [{ id: "1", label: "Save" }] });
  expect(message.text).toBe(raw`(1) a^2 Explained. \broken Explained. (2) b^2 Explained.`);
  expect(message.blocks.at(-1).type).toBe("actions");
  expect(rest).toMatchObject([{ kind: "upload", name: "formulas.png", description: "(1)  a^2\n(2)  b^2" }]);
});
