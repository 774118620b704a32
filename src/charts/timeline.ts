import { COLOURS, createSheet, type TextStyle, widthOf, wrap } from "./canvas.ts";

export interface Lane {
  label: string;
  /** Small print under the label. */
  detail: string;
  /** One for each thing that is counted. */
  years: number[];
}

export interface Timeline {
  title: string;
  note: string;
  lanes: Lane[];
}

const WIDTH = 900;
const MARGIN = 24;
const GAP = 14;
const MOST_LABEL_WIDTH = 220;
const LANE_HEIGHT = 62;
const AXIS_HEIGHT = 28;
const LINE_HEIGHT = 17;
const RADIUS = { least: 2.5, ofOne: 7, most: 22, numbered: 6 };
/** With more, the circles would be too small to read, so years are counted together. */
const MOST_COLUMNS = 40;
const MOST_TICKS = 12;
const TITLE: TextStyle = { size: 20, bold: true };
const NOTE: TextStyle = { size: 13, colour: COLOURS.faint };
const LABEL: TextStyle = { size: 14, align: "right" };
const DETAIL: TextStyle = { size: 12, align: "right", colour: COLOURS.faint };
const TICK: TextStyle = { size: 12, align: "center", colour: COLOURS.faint };
const COUNT: TextStyle = { size: 10, align: "center", bold: true, colour: COLOURS.paper };

const stepFor = (span: number, most: number): number =>
  [1, 2, 5, 10, 20, 50, 100].find((step) => span / step < most) ?? Math.ceil(span / most);

/** How many years one circle stands for. */
export function yearsPerCircle(lanes: Lane[]): number {
  const years = lanes.flatMap((lane) => lane.years).sort((a, b) => a - b);
  return stepFor((years.at(-1) ?? 0) - (years[0] ?? 0), MOST_COLUMNS);
}

/** A lane for each series and a circle for each year, whose area is its count. At least one lane must have a year. */
export function drawTimeline({ title, note, lanes }: Timeline): Promise<Uint8Array> {
  const bin = yearsPerCircle(lanes);
  const counts = lanes.map(({ years }) => Map.groupBy(years, (year) => year - (year % bin)));
  const columns = counts.flatMap((own) => [...own.keys()]);
  const [first, last] = [Math.min(...columns), Math.max(...columns)];
  const largest = Math.max(...counts.flatMap((own) => [...own.values()].map(({ length }) => length)));
  const labels = lanes.map(({ label, detail }) => [
    ...wrap(label, MOST_LABEL_WIDTH, 2, LABEL).map((text) => ({ text, style: LABEL })),
    ...wrap(detail, MOST_LABEL_WIDTH, 1, DETAIL).map((text) => ({ text, style: DETAIL })),
  ]);
  const labelEnd = MARGIN + Math.max(0, ...labels.flat().map(({ text, style }) => widthOf(text, style)));
  const [left, right] = [labelEnd + GAP, WIDTH - MARGIN];
  const columnWidth = (right - left) / ((last - first) / bin + 1);
  const xOf = (year: number): number => left + columnWidth * ((year - first) / bin + 0.5);
  const unit = Math.min(RADIUS.ofOne, Math.min(RADIUS.most, columnWidth * 0.65) / Math.sqrt(largest));
  const top = MARGIN + TITLE.size + NOTE.size + 2 * GAP;
  const bottom = top + LANE_HEIGHT * lanes.length;
  const { context, write, png } = createSheet(WIDTH, bottom + AXIS_HEIGHT + MARGIN / 2);

  write(wrap(title, right - MARGIN, 1, TITLE).join(""), MARGIN, MARGIN + TITLE.size / 2, TITLE);
  write(wrap(note, right - MARGIN, 1, NOTE).join(""), MARGIN, MARGIN + TITLE.size + GAP, NOTE);
  const tick = Math.ceil(stepFor(last - first, MOST_TICKS) / bin) * bin;
  for (let year = Math.ceil(first / tick) * tick; year <= last; year += tick) {
    context.fillStyle = `${COLOURS.rule}70`;
    context.fillRect(xOf(year) - 0.5, top, 1, bottom - top);
    write(String(year), xOf(year), bottom + AXIS_HEIGHT / 2, TICK);
  }
  context.fillStyle = COLOURS.rule;
  context.fillRect(left, bottom, right - left, 1);

  for (const [at, own] of counts.entries()) {
    const y = top + LANE_HEIGHT * (at + 0.5);
    for (const [line, { text, style }] of (labels[at] ?? []).entries())
      write(text, labelEnd, y + LINE_HEIGHT * (line - ((labels[at]?.length ?? 1) - 1) / 2), style);
    if (own.size === 0) continue;
    const [from, to] = [xOf(Math.min(...own.keys())), xOf(Math.max(...own.keys()))];
    context.fillStyle = COLOURS.rule;
    context.fillRect(from, y - 1, to - from, 2);
    // The small are drawn last, so that none is hidden.
    for (const [year, { length }] of [...own].sort(([, a], [, b]) => b.length - a.length)) {
      const radius = Math.max(RADIUS.least, unit * Math.sqrt(length));
      context.beginPath();
      context.arc(xOf(year), y, radius, 0, 2 * Math.PI);
      context.fillStyle = COLOURS.mark;
      context.strokeStyle = COLOURS.paper;
      context.fill();
      context.stroke();
      if (length > 1 && radius >= RADIUS.numbered) write(String(length), xOf(year), y, COUNT);
    }
  }
  return png();
}
