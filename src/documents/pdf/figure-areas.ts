/** Finds a figure as the clear space that its caption borders on. */
import { type Area, areaOf, middleOf, overlap, type Span, spanOf, union, widthOf } from "./areas.ts";
import type { Block } from "./blocks.ts";
import type { FoundCaption } from "./captions.ts";
import { greatest, least } from "./tally.ts";

export interface Obstacle extends Area {
  isCaption: boolean;
}

export interface Surroundings {
  /** The page's lines of text and its tables. */
  obstacles: Obstacle[];
  /** The text inside its figures. */
  labels: Area[];
  /** Where the paper's pages have their text. */
  frame: Area;
  em: number;
}

/** In ems. */
const LEAST_HEIGHT = 2.5;
const LEAST_WIDTH = 12;
const CLEARANCE = 0.3;

const isLevel = (a: Area, b: Area): boolean => a.top < b.bottom - 1 && a.bottom > b.top + 1;

type Side = "above" | "below";

/** The sides of a caption that have room for a figure, each with the caption's own area. */
function roomsRound(label: Area, blocks: Block[], around: Surroundings): { side: Side; area: Area }[] {
  const column = spanOf([label, ...blocks.map((block: Block) => block.column)]);
  const { obstacles, frame, em } = around;
  const span = widen(label, column, around);
  const stacked = obstacles.filter((other) => overlap(other, span) > 0.5 * em && !isLevel(other, label));
  const over = stacked.filter((other) => other.top < label.top);
  const under = stacked.filter((other) => other.top > label.top);
  const top = Math.max(frame.top, greatest(over, (other) => other.bottom) + CLEARANCE * em);
  const bottom = Math.min(frame.bottom, least(under, (other) => other.top) - CLEARANCE * em);

  const above = { ...span, top: Math.min(top, label.top), bottom: label.bottom };
  const below = { ...span, top: label.top, bottom: Math.max(bottom, label.bottom) };
  return [
    { side: "above" as const, area: above, room: label.top - top },
    { side: "below" as const, area: below, room: bottom - label.bottom },
  ].filter(({ room }) => room > LEAST_HEIGHT * em);
}

/** Undefined unless there is room on one side only. */
export function sideOfFigure({ blocks }: FoundCaption, around: Surroundings): Side | undefined {
  const [only, other] = roomsRound(areaOf(blocks.flatMap((block) => block.lines)), blocks, around);
  return other ? undefined : only?.side;
}

/** With its caption; undefined when there is no room for a figure on any side. */
export function findFigureArea({ blocks }: FoundCaption, around: Surroundings, usual: Side): Area | undefined {
  const { frame, em } = around;
  const label = areaOf(blocks.flatMap((block) => block.lines));
  const rooms = roomsRound(label, blocks, around);
  const found = (rooms.find(({ side }) => side === usual) ?? rooms[0])?.area;
  const row = widen(label, frame, around);
  const isBeside = widthOf(label) < 0.45 * widthOf(frame) && widthOf(row) - widthOf(label) > LEAST_WIDTH * em;
  const area = found ?? (isBeside && blocks[0]?.lines[1] ? label : undefined);
  return area && withLabels(acrossColumns(area, around), around);
}

/** As far to each side as the limits and the text level with it allow. Neighbouring captions share the space. */
function widen(area: Area, limits: Span, { obstacles, em }: Surroundings): Span {
  let { left, right } = spanOf([area, limits]);
  for (const other of obstacles.filter((some) => isLevel(some, area))) {
    if (other.right <= area.left)
      left = Math.max(left, other.isCaption ? (other.right + area.left) / 2 : other.right + 2 * CLEARANCE * em);
    if (other.left >= area.right)
      right = Math.min(right, other.isCaption ? (other.left + area.right) / 2 : other.left - 2 * CLEARANCE * em);
  }
  return spanOf([area, { left, right }]);
}

/** A short caption keeps to one column even when its figure runs across the page. */
function acrossColumns(area: Area, around: Surroundings): Area {
  const { obstacles, frame, em } = around;
  const wide = widen({ ...area, top: area.top + em, bottom: area.bottom - 0.3 * em }, frame, around);
  const sides = [
    { left: wide.left, right: area.left },
    { left: area.right, right: wide.right },
  ];
  const free = sides.flatMap((side) => {
    if (widthOf(side) < LEAST_WIDTH * em) return [];
    const stacked = obstacles.filter((other) => overlap(other, side) > 2 * em);
    const under = stacked.filter((other) => other.bottom > area.bottom).sort((a, b) => a.top - b.top)[0];
    // The space over another caption is that caption's figure.
    if (under?.isCaption && overlap(under, area) <= 0) return [];
    const over = stacked.filter((other) => other.top < area.top + em);
    const top = Math.max(frame.top, greatest(over, (other) => other.bottom) + CLEARANCE * em);
    const isSideCaption = widthOf(area) < 0.45 * widthOf(frame) && widthOf(side) > 1.3 * widthOf(area);
    const bottom = Math.min(frame.bottom, (under?.top ?? Infinity) - CLEARANCE * em);
    return [{ ...area, ...side, ...((isSideCaption || area.bottom - area.top < 8 * em) && { top, bottom }) }];
  });
  return union([area, ...free]);
}

/** A figure may stand out into the margins, as its labels show. */
function withLabels(area: Area, { labels, frame, em }: Surroundings): Area {
  const outside = labels.filter((label) => {
    const inMargin = (x: number): boolean =>
      (x < frame.left && area.left < frame.left + em) || (x > frame.right && area.right > frame.right - em);
    return isLevel(label, area) && (overlap(label, area) > 0.5 * widthOf(label) || inMargin(middleOf(label)));
  });
  return union([area, ...outside]);
}
