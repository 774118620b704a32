import { CarrelError } from "../../errors.ts";
import { readEnvFile, updateEnvFile } from "../../settings/env-file.ts";
import { loadSettings } from "../../settings/settings.ts";
import { initWords } from "../../wording/init.ts";
import type { Language, Phrase } from "../../wording/phrase.ts";
import { faultOf, lineOf, within } from "../checks.ts";
import { type Decision, faultIn, type Reading, readDecision, readOperators, readSetting } from "./answers.ts";
import type { Prompter } from "./prompter.ts";
import type { Question, Section, Values } from "./sections.ts";

const CLEAR = "-";

export type Outcome = "works" | "kept" | "skipped" | "unset";

/** One run of `carrel init`. Each section is written as soon as it is settled. */
export class Interview {
  readonly saved = new Set<string>();
  readonly language: Language;
  readonly #path: string;
  readonly #prompter: Prompter;
  readonly #timeoutSeconds: number;
  /** What the environment and the file give, with what has been saved since. */
  readonly values: Values;
  /** This section's answers, and whether a check has refused them. */
  #answers: Record<string, string> = {};
  #areRefused = false;
  /** Set in the file or the environment, but left out of `values`. */
  readonly #passedOver = new Set<string>();
  readonly faulty = new Set<string>();

  constructor(path: string, prompter: Prompter, timeoutSeconds: number) {
    this.#path = path;
    this.#prompter = prompter;
    this.#timeoutSeconds = timeoutSeconds;
    this.values = {
      ...readEnvFile(path),
      ...Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
    };
    this.language = this.values.CARREL_LANGUAGE === "zh" ? "zh" : "en";
  }

  say(words: Phrase, before = ""): void {
    process.stderr.write(`${before}${words[this.language]}\n`);
  }

  /**
   * A faulty setting is named and passed over, so that it cannot stop the very command that would mend it. So is what
   * belongs to it: without its server's address, a key would be sent to OpenAI.
   */
  passOverFaults(sections: Section[]): void {
    for (const [name, value] of Object.entries(this.values)) {
      const reason = faultIn(name, value);
      if (!reason) continue;
      this.say(initWords.faultyAlready(name, reason));
      this.faulty.add(name);
    }
    const questions = sections.flatMap((section) => section.questions);
    const dependent = questions.filter(({ belongsTo }) => belongsTo && this.faulty.has(belongsTo));
    for (const name of [...this.faulty, ...dependent.map(({ setting }) => setting)]) {
      if (this.values[name]) this.#passedOver.add(name);
      delete this.values[name];
    }
  }

  #isStored(setting: string): boolean {
    return Boolean(this.values[setting]) || this.#passedOver.has(setting);
  }

  /** Piped answers would all be one question out after a second try, so there a bad one ends the run. */
  async #askUntilRead<Value>(prompt: string, secret: boolean, read: (typed: string | undefined) => Reading<Value>) {
    for (;;) {
      const reading = read(await this.#prompter.ask(prompt, { secret }));
      if ("value" in reading) return reading.value;
      if (!this.#prompter.isTerminal) throw new CarrelError("bad_answer", initWords.stoppedAt(reading.fault));
      this.say(reading.fault, "  ");
    }
  }

  async #ask({ setting, label, secret = false }: Question, read = (typed: string) => readSetting(setting, typed)) {
    const current = { ...this.values, ...this.#answers }[setting] ?? "";
    const shown = current && ` [${secret ? initWords.isSet[this.language] : current.replace(/\/\/[^/]*@/, "//…@")}]`;
    const prompt = `  ${label[this.language]}${shown}: `;
    const value = await this.#askUntilRead<string | undefined>(prompt, secret, (typed) =>
      !typed ? { value: undefined } : typed === CLEAR ? { value: "" } : read(typed),
    );
    if (value === undefined || (value === current && !this.#passedOver.has(setting))) return false;
    this.#answers[setting] = value;
    return true;
  }

  async #askAll({ questions }: Section): Promise<void> {
    for (const question of questions) {
      if (question.when && !question.when({ ...this.values, ...this.#answers })) continue;
      if (!(await this.#ask(question))) continue;
      this.#areRefused = false;
      for (const { setting } of questions.filter(({ belongsTo }) => belongsTo === question.setting)) {
        if (this.#isStored(setting)) this.#answers[setting] = "";
        else delete this.#answers[setting];
      }
    }
  }

  async #passes({ check }: Section): Promise<boolean> {
    const settings = loadSettings({ ...this.values, ...this.#answers });
    this.say(initWords.checking, "  ");
    const findings = await this.#prompter.waitFor(within(this.#timeoutSeconds, check(settings)).catch(faultOf));
    for (const finding of findings) process.stderr.write(`${lineOf(settings, finding)}\n`);
    return findings.every(({ status }) => status !== "fault");
  }

  #decide(): Promise<Decision> {
    return this.#askUntilRead(`  ${initWords.decide[this.language]}: `, false, (typed) =>
      readDecision(typed === undefined ? "skip" : typed || (this.#prompter.isTerminal ? "retry" : "")),
    );
  }

  #save(): void {
    const answers = this.#answers;
    this.#answers = {};
    if (Object.keys(answers).length > 0) updateEnvFile(this.#path, answers);
    for (const [name, value] of Object.entries(answers)) {
      this.values[name] = value;
      this.saved.add(name);
      this.#passedOver.delete(name);
      this.faulty.delete(name);
      if (process.env[name] && process.env[name] !== value) this.say(initWords.overridden(name), "  ");
    }
  }

  async settle(section: Section): Promise<Outcome> {
    this.say(section.opening, "\n");
    this.#areRefused = false;
    for (;;) {
      await this.#askAll(section);
      const isSetUp = section.isSetUp({ ...this.values, ...this.#answers });
      this.#areRefused = Boolean(isSetUp) && !(await this.#passes(section));
      const decision = this.#areRefused ? await this.#decide() : undefined;
      if (decision === "retry") continue;
      if (decision === "skip") this.#answers = {};
      this.#save();
      return decision === "skip" ? "skipped" : decision ? "kept" : isSetUp ? "works" : "unset";
    }
  }

  async askForOperators(platforms: string[]): Promise<void> {
    this.say(initWords.openings.operators, "\n");
    for (const [platform, where] of Object.entries(initWords.accountIds))
      if (platforms.includes(platform)) this.say(where, "  ");
    await this.#ask({ setting: "CARREL_OPERATORS", label: initWords.labels.operators }, (typed) =>
      readOperators(typed, platforms),
    );
    this.#save();
  }

  /** At Ctrl-C: saves what was typed, unless it failed its check or would take the place of something that worked. */
  saveUnchecked(): void {
    if (!this.#areRefused && Object.keys(this.#answers).every((name) => !this.values[name])) this.#save();
  }
}
