import { type Level, type Logger, pino } from "pino";
import { kindOf } from "../storage/job.ts";
import { serving } from "./context.ts";

export interface LogLine {
  fields: Record<string, unknown>;
  message: string;
  isTrouble: boolean;
}

/**
 * A logger that adds the request's id and the error's kind to each line, and hands it on to `log`. `observe` sees
 * every line from info up, whatever `log`'s level, so traces, metrics and alerts do not depend on it.
 */
export function observedLog(log: Logger, observe: (line: LogLine) => void): Logger {
  const { labels, values } = log.levels;
  const hooks: pino.LoggerOptions["hooks"] = {
    logMethod([first, second], _write, level) {
      const given = first instanceof Error ? { err: first } : typeof first === "object" ? first : {};
      const fields: LogLine["fields"] = { ...this.bindings(), ...given };
      fields.requestId ??= serving()?.requestId;
      if (fields.err !== undefined) fields.errorKind ??= kindOf(fields.err);
      const message = typeof first === "string" ? first : (second ?? "");
      if (level >= Number(values.info)) observe({ fields, message, isTrouble: level >= Number(values.warn) });
      log[labels[level] as Level](fields, message);
    },
  };
  return pino({ level: log.isLevelEnabled("debug") ? log.level : "info", base: null, hooks }, { write() {} });
}
