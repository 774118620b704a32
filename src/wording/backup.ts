import { count, type Phrase } from "./phrase.ts";

interface Versions {
  format: number;
  schema: number;
}

interface Contents {
  madeAt: Date;
  collections: number;
  rows: number;
}

const NAMES_SHOWN = 4;
const REASONS: Record<string, Phrase> = {
  ENOENT: { en: "there is no such file", zh: "文件不存在" },
  EISDIR: { en: "it is a folder", zh: "这是一个文件夹" },
  EACCES: { en: "only its owner may read it", zh: "只有其所有者可以读取" },
};

const when = (time: Date): string => `${time.toISOString().slice(0, 16).replace("T", " ")} UTC`;
const size = (bytes: number): string =>
  bytes < 1e6
    ? `${Math.ceil(bytes / 1e3)} kB`
    : bytes < 1e9
      ? `${(bytes / 1e6).toFixed(1)} MB`
      : `${(bytes / 1e9).toFixed(2)} GB`;
const held = ({ rows, collections }: Contents): Phrase => ({
  en: `${count(rows, "row")} in ${count(collections, "collection")}`,
  zh: `${collections} 个集合，共 ${rows} 条记录`,
});

export const backupWords = {
  made: (path: string, contents: Contents & { bytes: number }): Phrase => ({
    en: `Backed up ${held(contents).en} to ${path} (${size(contents.bytes)}).\nIt holds everyone's papers and notes, unencrypted. Keep a copy on another machine.`,
    zh: `已备份到 ${path}（${held(contents).zh}，${size(contents.bytes)}）。\n其中包含所有人的论文和笔记，未加密。请在另一台机器上保留一份副本。`,
  }),
  severalSnapshots: {
    en: "It took longer than the server keeps a snapshot, so what changed meanwhile may be only partly in it. See docs/backups.md.",
    zh: "备份耗时超过了服务器保留快照的时长，期间的改动可能只包含一部分。详见 docs/backups.md。",
  },
  whole: (path: string, contents: Contents): Phrase => ({
    en: `${path} is whole: ${held(contents).en}, from ${when(contents.madeAt)}. Nothing was changed.`,
    zh: `${path} 完好：${held(contents).zh}，备份于 ${when(contents.madeAt)}。数据未被改动。`,
  }),
  restored: (contents: Contents): Phrase => ({
    en: `Restored the backup of ${when(contents.madeAt)}: ${held(contents).en}. You can start Carrel.`,
    zh: `已恢复 ${when(contents.madeAt)} 的备份：${held(contents).zh}。现在可以启动 Carrel。`,
  }),
  jobsDropped: (jobs: number): Phrase => ({
    en: `Dropped ${count(jobs, "unfinished job")}, so that nothing is posted twice. If Carrel has not run since the backup, restore again with --replace --resume.`,
    zh: `已丢弃 ${jobs} 个未完成的任务，以免重复发消息。如果备份之后 Carrel 未再运行，请加上 --replace --resume 重新恢复。`,
  }),
  progress: {
    backup: (rows: number): Phrase => ({ en: `Backing up: ${count(rows, "row")}`, zh: `正在备份：${rows} 条记录` }),
    check: (rows: number): Phrase => ({ en: `Checking: ${count(rows, "row")}`, zh: `正在检查：${rows} 条记录` }),
    restore: (rows: number): Phrase => ({ en: `Restoring: ${count(rows, "row")}`, zh: `正在恢复：${rows} 条记录` }),
  },
  nothing: {
    en: "Carrel has never used this database, so there is nothing to back up. Check MONGODB_URI and CARREL_DATA_DIR.",
    zh: "Carrel 从未使用过此数据库，没有可备份的内容。请检查 MONGODB_URI 和 CARREL_DATA_DIR。",
  },
  exists: (path: string): Phrase => ({
    en: `${path} exists. Give another name, or add --replace.`,
    zh: `${path} 已存在。请换一个名字，或加上 --replace。`,
  }),
  notAFile: (path: string): Phrase => ({
    en: `${path} is neither a file nor a folder. Give a file's name for the backup.`,
    zh: `${path} 既不是文件也不是文件夹。请为备份指定一个文件名。`,
  }),
  stopped: { en: "Stopped. No backup was made.", zh: "已停止，未生成备份。" },
  unwritable: (path: string, reason: string): Phrase => ({
    en: `${path} could not be written (${reason}). Check the folder's permissions and free space.`,
    zh: `无法写入 ${path}（${reason}）。请检查文件夹的权限和剩余空间。`,
  }),
  unread: (reason: string): Phrase => ({
    en: `The database could not be read to the end (${reason}), so no backup was made. Try again.`,
    zh: `未能读完数据库（${reason}），因此没有生成备份。请重试。`,
  }),
  scheduledFailed: (reason: string): Phrase => ({
    en: `Carrel's scheduled backup failed, and it will try again each hour. Earlier backups are kept. The cause: ${reason}`,
    zh: `Carrel 的定时备份失败，之后每小时会重试一次，此前的备份仍保留。原因：${reason}`,
  }),
  unreadable: (path: string, code: string): Phrase => ({
    en: `${path} could not be read: ${REASONS[code]?.en ?? code}. Name a file that \`carrel backup\` made.`,
    zh: `无法读取 ${path}：${REASONS[code]?.zh ?? code}。请指定由 \`carrel backup\` 生成的文件。`,
  }),
  foreign: (path: string): Phrase => ({
    en: `${path} is not a Carrel backup. Name a file that \`carrel backup\` made, and unpack it first if it was zipped.`,
    zh: `${path} 不是 Carrel 的备份。请指定由 \`carrel backup\` 生成的文件；如被压缩过，请先解压。`,
  }),
  cut: (path: string): Phrase => ({
    en: `${path} is cut short: its end is missing. Copy it again, or use another backup.`,
    zh: `${path} 不完整，缺少结尾部分。请重新复制，或使用其他备份。`,
  }),
  damaged: (path: string, at: number): Phrase => ({
    en: `${path} is damaged, at or after byte ${at.toLocaleString("en-US")}. Copy it again, or use another backup.`,
    zh: `${path} 已损坏（位于第 ${at} 字节或其后）。请重新复制，或使用其他备份。`,
  }),
  newer: (path: string, found: Versions, known: Versions): Phrase => ({
    en: `${path} was made by a newer Carrel (format ${found.format}, schema ${found.schema}; this one knows format ${known.format}, schema ${known.schema}). Update Carrel.`,
    zh: `${path} 由更新版本的 Carrel 生成（格式 ${found.format}，结构版本 ${found.schema}；本程序支持到格式 ${known.format}，结构版本 ${known.schema}）。请升级 Carrel。`,
  }),
  inUse: (processes: number): Phrase => ({
    en: `This database is open in ${count(processes, "other Carrel process", "other Carrel processes")}. Stop every server, chat and editor that uses it, then restore. Nothing was changed.`,
    zh: `还有 ${processes} 个 Carrel 进程在使用此数据库。请先停止所有使用它的服务、对话和编辑器，再恢复。数据未被改动。`,
  }),
  notEmpty(database: string, collections: string[]): Phrase {
    const names = collections.slice(0, NAMES_SHOWN).join(", ") + (collections.length > NAMES_SHOWN ? ", …" : "");
    return {
      en: `The database "${database}" holds data (${names}). Add --replace to delete all of it first, or set MONGODB_URI or CARREL_DATA_DIR to an empty one. Nothing was changed.`,
      zh: `数据库“${database}”中已有数据（${names}）。加上 --replace 可先删除其中全部内容，或将 MONGODB_URI 或 CARREL_DATA_DIR 指向空数据库。数据未被改动。`,
    };
  },
  restoreFailed: (reason: string): Phrase => ({
    en: `The restore stopped (${reason}). Mend that and run the same command again: Carrel will not use a half-restored database.`,
    zh: `恢复中断（${reason}）。请排除问题后重新运行同一命令：Carrel 不会使用只恢复了一半的数据库。`,
  }),
};
