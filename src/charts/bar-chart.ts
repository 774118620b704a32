import { COLOURS, createSheet, type TextStyle, widthOf, wrap } from "./canvas.ts";

export interface Bar {
  label: string;
  /** Small print under the label. */
  detail: string;
  value: number;
  /** The value as it is printed beside the bar. */
  text: string;
}

export interface BarChart {
  title: string;
  note: string;
  bars: Bar[];
}

const WIDTH = 720;
const MARGIN = 24;
const GAP = 10;
const MOST_LABEL_WIDTH = 270;
const MOST_VALUE_WIDTH = 150;
const BAR_HEIGHT = 22;
const LEADING = 1.35;
const TITLE: TextStyle = { size: 20, bold: true };
const NOTE: TextStyle = { size: 13, colour: COLOURS.faint };
const LABEL: TextStyle = { size: 14, align: "right" };
const DETAIL: TextStyle = { size: 12, align: "right", colour: COLOURS.faint };
const VALUE: TextStyle = { size: 14, bold: true };

type Line = { text: string; style: TextStyle };

const linesOf = (text: string, width: number, most: number, style: TextStyle): Line[] =>
  wrap(text, width, most, style).map((line) => ({ text: line, style }));
const heightOf = (lines: Line[]): number => lines.reduce((sum, { style }) => sum + style.size * LEADING, 0);
const widest = (lines: Line[]): number => Math.max(0, ...lines.map(({ text, style }) => widthOf(text, style)));

/** Horizontal bars in the order given, as a PNG. They start at zero, so that their lengths can be compared. */
export function drawBarChart({ title, note, bars }: BarChart): Promise<Uint8Array> {
  const head = [...linesOf(title, WIDTH - 2 * MARGIN, 2, TITLE), ...linesOf(note, WIDTH - 2 * MARGIN, 2, NOTE)];
  const rows = bars.map(({ label, detail, value, text }) => {
    const lines = [...linesOf(label, MOST_LABEL_WIDTH, 2, LABEL), ...linesOf(detail, MOST_LABEL_WIDTH, 1, DETAIL)];
    const figure = linesOf(text, MOST_VALUE_WIDTH, 1, VALUE);
    return { lines, value, figure, height: Math.max(BAR_HEIGHT, heightOf(lines)) + GAP };
  });
  const top = MARGIN + heightOf(head) + 1.5 * GAP;
  const bottom = rows.reduce((sum, { height }) => sum + height, top);
  const { context, write, png } = createSheet(WIDTH, bottom + MARGIN);
  const writeLines = (lines: Line[], x: number, y: number): void => {
    for (const [index, { text, style }] of lines.entries()) {
      write(text, x, y + heightOf(lines.slice(0, index)) + (style.size * LEADING) / 2, style);
    }
  };

  const labelEnd = MARGIN + widest(rows.flatMap(({ lines }) => lines));
  const room = WIDTH - MARGIN - labelEnd - 2 * GAP - widest(rows.flatMap(({ figure }) => figure));
  const values = bars.map(({ value }) => value);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  const xOf = (value: number): number => labelEnd + GAP + (room * (value - least)) / (most - least || 1);

  writeLines(head, MARGIN, MARGIN);
  let y = top;
  for (const { lines, value, figure, height } of rows) {
    const middle = y + height / 2;
    writeLines(lines, labelEnd, middle - heightOf(lines) / 2);
    context.fillStyle = COLOURS.mark;
    context.fillRect(xOf(Math.min(0, value)), middle - BAR_HEIGHT / 2, Math.abs(xOf(value) - xOf(0)), BAR_HEIGHT);
    writeLines(figure, xOf(Math.max(0, value)) + GAP / 2, middle - heightOf(figure) / 2);
    y += height;
  }
  context.fillStyle = COLOURS.rule;
  context.fillRect(xOf(0) - 0.5, top, 1, bottom - top);
  return png();
}
