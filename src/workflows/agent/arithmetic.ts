import { CarrelError } from "../../errors.ts";
import { agentWords } from "../../wording/agent.ts";

const FUNCTIONS = new Map<string, (value: number) => number>([
  ["sqrt", Math.sqrt],
  ["abs", Math.abs],
  ["exp", Math.exp],
  ["ln", Math.log],
  ["log", Math.log10],
  ["log10", Math.log10],
  ["log2", Math.log2],
  ["round", Math.round],
]);
const CONSTANTS = new Map([
  ["pi", Math.PI],
  ["e", Math.E],
]);
const TOKEN = /(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[+-]?\d+)?|\.\d+|[a-z]+\d*|\S/g;
const SIGNIFICANT_DIGITS = 12;

/** The value of an arithmetic expression. It is parsed here, and nothing in it is ever run. */
export function evaluate(expression: string): number {
  const plain = expression.toLowerCase().replace(/\*\*/g, "^").replace(/[×·]/g, "*").replace(/÷/g, "/");
  const tokens = [...(plain.replace(/−/g, "-").match(TOKEN) ?? [])];
  const unreadable = (): CarrelError => new CarrelError("bad_arguments", agentWords.notArithmetic);
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  function atom(): number {
    const token = tokens.shift() ?? "";
    const apply = FUNCTIONS.get(token);
    if (apply && tokens[0] === "(") return apply(atom());
    if (/^\.?\d/.test(token)) return Number(token.replaceAll(",", ""));
    const value = token === "(" ? sum() : CONSTANTS.get(token);
    if (value === undefined || (token === "(" && !take(")"))) throw unreadable();
    return value;
  }
  function power(): number {
    if (take("-")) return -power();
    if (take("+")) return power();
    const base = atom() / (take("%") ? 100 : 1);
    return take("^") ? base ** power() : base;
  }
  function product(): number {
    let value = power();
    for (;;) {
      if (take("*")) value *= power();
      else if (take("/")) value /= power();
      else return value;
    }
  }
  function sum(): number {
    let value = product();
    for (;;) {
      if (take("+")) value += product();
      else if (take("-")) value -= product();
      else return value;
    }
  }

  const value = sum();
  if (tokens.length > 0) throw unreadable();
  if (!Number.isFinite(value)) throw new CarrelError("bad_arguments", agentWords.noValue);
  return Number.isSafeInteger(value) ? value : Number(value.toPrecision(SIGNIFICANT_DIGITS));
}
