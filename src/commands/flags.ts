import type { Turn } from "../chat/turn.ts";
import { CarrelError } from "../errors.ts";
import { importWords } from "../wording/import.ts";
import type { Command } from "./command.ts";

export function badOption(turn: Turn, { name, usage }: Command, written: string): CarrelError {
  return new CarrelError("bad_option", importWords.badOption(written, `${turn.commandLine(name)} ${usage}`));
}

/**
 * Takes the flags that a command's usage shows out of the first line of its text. A flag that the usage follows with
 * a word takes a value, which may be left out if that word is in brackets. Phones turn two hyphens into a dash.
 */
export function takeFlags(turn: Turn, command: Command, text: string): { flags: Map<string, string>; rest: string } {
  const flags = new Map<string, string>();
  const [, first = "", others = ""] = /^(.*)([\s\S]*)$/.exec(text) ?? [];
  const token = /["“][^"”]*["”]|(?<=^|\s)(--|[—–])([a-z][a-z-]*)(?:(?:=|\s+(?!--|[—–]))(?:["“]([^"”]*)["”]|(\S+)))?/gi;
  const rest = first.replace(token, (written: string, dash, given, quoted, bare) => {
    const name: string | undefined = given?.toLowerCase();
    const [shown, follower] = new RegExp(String.raw`--${name}(?:[\]|]| (.))`).exec(command.usage ?? "") ?? [];
    if (!name || (!shown && dash !== "--")) return written;
    const value: string = quoted ?? bare ?? "";
    if (!shown || (follower && follower !== "[" && value === "")) throw badOption(turn, command, `--${name}`);
    flags.set(name, follower ? value : "");
    return follower ? "" : written.slice(dash.length + name.length);
  });
  return { flags, rest: (rest + others).trim() };
}
