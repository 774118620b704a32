import { count, type Phrase } from "./phrase.ts";

export const monitoringWords = {
  requestId: (id: string): Phrase => ({ en: `Request \`${id}\``, zh: `请求编号 \`${id}\`` }),
  cannotListen: (address: string, reason = "?"): Phrase => ({
    en: `Carrel cannot serve metrics on ${address} (${reason}). Give each process on a machine its own CARREL_METRICS_PORT.`,
    zh: `Carrel 无法在 ${address} 上提供指标（${reason}）。请为同一台机器上的每个进程设置不同的 CARREL_METRICS_PORT。`,
  }),
};

export const alertWords = {
  modelQuota: {
    en: "The model's account is out of quota, so notes and answers fail. Add credit with its provider.",
    zh: "模型账户的额度已用完，笔记和回答无法生成。请到服务商处充值。",
  },
  modelKey: {
    en: "The model's server refuses `OPENAI_API_KEY`, so notes and answers fail. Set a new key and restart Carrel.",
    zh: "模型服务器拒绝了 `OPENAI_API_KEY`，笔记和回答无法生成。请设置新密钥并重启 Carrel。",
  },
  embeddingQuota: {
    en: "The embedding server's account is out of quota, so search goes by words alone. Add credit with its provider.",
    zh: "嵌入服务的账户额度已用完，目前只按关键词检索。请到服务商处充值。",
  },
  embeddingKey: {
    en: "The embedding server refuses its key, so search goes by words alone. Set `CARREL_EMBEDDING_API_KEY` and restart Carrel.",
    zh: "嵌入服务拒绝了密钥，目前只按关键词检索。请设置 `CARREL_EMBEDDING_API_KEY` 并重启 Carrel。",
  },
  priceUnknown: (model: string): Phrase => ({
    en: `A budget in money is set, but \`${model}\` has no price, so I do not call it. Add it to \`CARREL_PRICES\` and restart Carrel.`,
    zh: `已设置金额预算，但 \`${model}\` 没有价格，因此不会调用它。请将其加入 \`CARREL_PRICES\` 并重启 Carrel。`,
  }),
  capNear: (percent: number, cap: Phrase, setting: string): Phrase => ({
    en: `Carrel has used ${percent}% of its monthly cap of ${cap.en} (\`${setting}\`). \`usage all\` shows who used most.`,
    zh: `Carrel 已用掉每月上限 ${cap.zh} 的 ${percent}%（\`${setting}\`）。\`usage all\` 可查看谁用得最多。`,
  }),
  capReached: (setting: string): Phrase => ({
    en: `Carrel has reached its monthly cap, and is refusing model calls. To go on this month, raise \`${setting}\` and restart Carrel.`,
    zh: `Carrel 已达到每月上限，正在拒绝模型调用。如需本月继续使用，请调高 \`${setting}\` 并重启 Carrel。`,
  }),
  serviceQuota: (service: string, key: string | undefined): Phrase => ({
    en: `${service} is limiting Carrel's requests, so some lookups and searches go without it. ${key ? `A key in \`${key}\` raises the limit.` : "Carrel goes on trying."}`,
    zh: `${service} 正在限制 Carrel 的请求，部分查询和检索无法使用它。${key ? `在 \`${key}\` 中设置密钥可提高限额。` : "Carrel 会继续尝试。"}`,
  }),
  serviceKeyRefused: (service: string, key: string): Phrase => ({
    en: `${service} refuses \`${key}\`, so lookups and searches go without it. Set a new key and restart Carrel.`,
    zh: `${service} 拒绝了 \`${key}\`，查询和检索无法使用它。请设置新密钥并重启 Carrel。`,
  }),
  tokenRefused: (setting: string): Phrase => ({
    en: `\`${setting}\` was refused, so I cannot serve that platform. Set a new token and restart Carrel; \`carrel doctor\` checks it.`,
    zh: `\`${setting}\` 被拒绝，无法为该平台服务。请设置新令牌并重启 Carrel；可用 \`carrel doctor\` 检查。`,
  }),
  storageFull: {
    en: "Carrel's storage is full, so I cannot take requests. Free some space, or move the database to a larger disk or tier.",
    zh: "Carrel 的存储已满，无法接收请求。请释放空间，或将数据库迁到更大的磁盘或套餐。",
  },
  databaseRefuses: (code: string): Phrase => ({
    en: `The database is refusing Carrel (error ${code}), so requests fail. Check that the user in \`MONGODB_URI\` may write, and run \`carrel doctor\`.`,
    zh: `数据库拒绝了 Carrel（错误 ${code}），请求无法完成。请确认 \`MONGODB_URI\` 中的用户有写权限，并运行 \`carrel doctor\`。`,
  }),
  databaseDown: {
    en: "I cannot reach the database, so I cannot take requests. I go on by myself when it is back; `carrel doctor` checks it.",
    zh: "无法连接数据库，暂时不能接收请求。恢复后会自动继续；可用 `carrel doctor` 检查。",
  },
  storageFilling: (usedMb: number, limitMb: number, filesMb: number): Phrase => ({
    en: `The database holds ${usedMb} of ${limitMb} MB, of which PDFs and their parses take ${filesMb} MB. Once it is full, I cannot take requests. Remove papers or move to a larger tier; if you have more room, set \`CARREL_STORAGE_LIMIT_MB\`.`,
    zh: `数据库已用 ${usedMb} MB（共 ${limitMb} MB），其中 PDF 及其解析结果占 ${filesMb} MB。存满后将无法接收请求。请删除论文或升级套餐；若实际空间更大，请设置 \`CARREL_STORAGE_LIMIT_MB\`。`,
  }),
  seen(at: Date, requestId: string | undefined): Phrase {
    const when = `${at.toISOString().slice(0, 16).replace("T", " ")} UTC`;
    const trace = requestId ? ` · \`carrel trace ${requestId}\`` : "";
    return { en: `For operators · first seen ${when}${trace}`, zh: `致管理员 · 首次出现于 ${when}${trace}` };
  },
};

export const traceWords = {
  stepColumns: { en: "Start|Took|Process|Step|Details", zh: "开始|耗时|进程|步骤|详情" },
  listColumns: { en: "Request|Began (UTC)|Took|Route|Failure", zh: "请求|开始（UTC）|耗时|路由|失败" },
  background: { en: "background work", zh: "后台任务" },
  howToOpen: { en: "`carrel trace ID` shows a request's steps.", zh: "`carrel trace ID` 可显示某个请求的各个步骤。" },
  leftOut: (steps: number): Phrase => ({
    en: `${count(steps, "step")} in the middle left out; --json has them all.`,
    zh: `省略了中间的 ${steps} 个步骤；--json 可查看全部。`,
  }),
  none: (hours: number): Phrase => ({
    en: `No requests are on record. Steps are kept for ${count(hours, "hour")} (CARREL_TRACE_HOURS).`,
    zh: `没有请求记录。步骤保留 ${hours} 小时（CARREL_TRACE_HOURS）。`,
  }),
  unknown: (id: string, hours: number): Phrase => ({
    en: `No request has the id "${id}". Steps are kept for ${count(hours, "hour")}; \`carrel trace\` lists the latest requests.`,
    zh: `没有编号为“${id}”的请求。步骤保留 ${hours} 小时；\`carrel trace\` 可列出最近的请求。`,
  }),
  ambiguous: (id: string, requests: number): Phrase => ({
    en: `${requests} requests have ids that start with "${id}". Give more of the id.`,
    zh: `有 ${requests} 个请求的编号以“${id}”开头。请多输入几位。`,
  }),
};
