import type { Phrase } from "./phrase.ts";

export const httpWords = {
  unauthorized: {
    en: "Send a valid token as `Authorization: Bearer TOKEN`. `carrel token` issues one.",
    zh: "请以 `Authorization: Bearer TOKEN` 的形式发送有效的令牌。用 `carrel token` 可签发。",
  },
  noSuchRoute: {
    en: "There is no such route. /openapi.json lists them.",
    zh: "没有这个接口。全部接口见 /openapi.json。",
  },
  noSuchTask: (days: number): Phrase => ({
    en: `You have no task with that id. Tasks are kept for ${days} days.`,
    zh: `你没有这个 id 的任务。任务保留 ${days} 天。`,
  }),
  notInTask: {
    en: "The task has nothing with that id. Get the task again to see its buttons and files.",
    zh: "该任务中没有这个 id。请重新获取任务，查看其按钮和文件。",
  },
  badRequest: (reason: string): Phrase => ({
    en: `The request is not valid (${reason}). /openapi.json gives its form.`,
    zh: `请求无效（${reason}）。格式见 /openapi.json。`,
  }),
  emptyTask: { en: "Give a command, some text or a PDF.", zh: "请提供命令、文字或 PDF。" },
  takesNoFile: (command: string): Phrase => ({
    en: `\`${command}\` takes no file. Use \`read\`.`,
    zh: `\`${command}\` 不接受文件。请使用 \`read\`。`,
  }),
  wrongMediaType: {
    en: "Send application/json, or multipart/form-data for a task with PDFs.",
    zh: "请发送 application/json；带 PDF 的任务请用 multipart/form-data。",
  },
  bodyTooLarge: (kilobytes: number): Phrase => ({
    en: `The request's text is larger than the limit of ${kilobytes} KB. Send PDFs as multipart/form-data files.`,
    zh: `请求的文字超过了 ${kilobytes} KB 的上限。PDF 请作为 multipart/form-data 文件发送。`,
  }),
  tooManyFiles: (most: number): Phrase => ({
    en: `One task takes at most ${most} files. Send the rest in another.`,
    zh: `一个任务最多接受 ${most} 个文件。其余的请另外发送。`,
  }),
  uploadGone: (name: string): Phrase => ({
    en: `${name} is no longer kept. Send it again.`,
    zh: `${name} 已不再保留。请重新发送。`,
  }),
  keyReused: {
    en: "That Idempotency-Key was used for a different request. Send a new key.",
    zh: "该 Idempotency-Key 已用于另一个请求。请换一个。",
  },
  databaseDown: {
    en: "Carrel's database is not answering. Try again shortly, with the same Idempotency-Key if you sent one.",
    zh: "Carrel 的数据库没有响应。请稍后重试；如带有 Idempotency-Key，请保持不变。",
  },
  cannotListen: (address: string, reason: string): Phrase => ({
    en: `The API could not listen on ${address} (${reason}). Change CARREL_HTTP_HOST or CARREL_HTTP_PORT.`,
    zh: `API 无法在 ${address} 上监听（${reason}）。请修改 CARREL_HTTP_HOST 或 CARREL_HTTP_PORT。`,
  }),
  canListen: (address: string): Phrase => ({
    en: `The API can listen on ${address}.`,
    zh: `API 可以在 ${address} 上监听。`,
  }),
  portTaken: (address: string): Phrase => ({
    en: `${address} is in use. Unless that is Carrel, change CARREL_HTTP_PORT.`,
    zh: `${address} 已被占用。如果占用者不是 Carrel，请修改 CARREL_HTTP_PORT。`,
  }),
  unencrypted: {
    en: "The API is open to other machines and speaks plain HTTP. Put a TLS proxy before it, or tokens travel unencrypted.",
    zh: "API 对其他机器开放，且使用明文 HTTP。请在前面加上 TLS 代理，否则令牌会以明文传输。",
  },
};
