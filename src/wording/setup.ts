import type { Phrase } from "./phrase.ts";

export const setupWords = {
  badSettings: (faults: string[]): Phrase => ({
    en: `Mend these settings, in the environment or in .env: ${faults.join("; ")}.`,
    zh: `请在环境变量或 .env 中修正这些设置：${faults.join("；")}。`,
  }),
  unreadableEnvFile: (path: string, reason: string): Phrase => ({
    en: `${path} could not be read: ${reason}. Write one NAME=value on each line.`,
    zh: `无法读取 ${path}：${reason}。请每行写一个 NAME=value。`,
  }),
  unwritableEnvFile: (path: string, reason: string): Phrase => ({
    en: `${path} could not be written (${reason}). Run Carrel in a folder that you can write to, where .env is a file or absent.`,
    zh: `无法写入 ${path}（${reason}）。请在可写的文件夹中运行 Carrel，且其中的 .env 必须是文件或不存在。`,
  }),
  unwritableValue: (name: string): Phrase => ({
    en: `.env cannot hold this value of ${name}. Set it in the environment instead.`,
    zh: `.env 无法保存 ${name} 的这个值。请改为在环境变量中设置。`,
  }),
  mongodFailed: (reason: string, logFile: string): Phrase => ({
    en: `Carrel's database did not start: ${reason}. Its log is ${logFile}.`,
    zh: `Carrel 的数据库未能启动：${reason}。日志位于 ${logFile}。`,
  }),
  databaseUnreachable: (reason: string): Phrase => ({
    en: `The database did not answer (${reason}). Check MONGODB_URI, and that the server allows this machine.`,
    zh: `数据库没有响应（${reason}）。请检查 MONGODB_URI，并确认服务器允许本机访问。`,
  }),
  notReplicaSet: {
    en: "MONGODB_URI names a standalone server, but Carrel needs a replica set. Start mongod with --replSet, or use Atlas.",
    zh: "MONGODB_URI 指向单机服务器，但 Carrel 需要副本集。请用 --replSet 启动 mongod，或使用 Atlas。",
  },
  newerDatabase: (found: number, known: number): Phrase => ({
    en: `This database was written by a newer Carrel (schema ${found}; this one knows ${known}). Update Carrel. Nothing was changed.`,
    zh: `此数据库由更新版本的 Carrel 写入（结构版本 ${found}，本程序支持到 ${known}）。请升级 Carrel。数据未被改动。`,
  }),
  restoreUnfinished: {
    en: "A restore into this database has not finished. Wait for it, or if it was cut short, run the same `carrel restore` again.",
    zh: "此数据库的恢复尚未完成。请等待其结束；如已中断，请重新运行同一条 `carrel restore` 命令。",
  },
  noPlatform: {
    en: "No platform has a token, so there is nothing to serve. Set one with `carrel init`, or run `carrel` alone to chat here.",
    zh: "没有任何平台配置了令牌，无可服务。请用 `carrel init` 设置，或直接运行 `carrel` 在此对话。",
  },
};
