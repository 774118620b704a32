import type { Phrase } from "./phrase.ts";

export const initWords = {
  opening: (path: string): Phrase => ({
    en: `This writes Carrel's settings to ${path}. All of them are optional.\nEnter skips a question or keeps what is in brackets, and - clears it. Keys and tokens are not shown.`,
    zh: `Carrel 的设置将写入 ${path}，每一项都可以不填。\n按回车跳过问题或保留方括号中的值，输入 - 则清除。密钥和令牌不会显示。`,
  }),
  openings: {
    model: {
      en: "Language model. Without one, notes and answers are the paper's own sentences.\n  For OpenAI, give only the key. Ollama's address is http://localhost:11434/v1.",
      zh: "语言模型。没有模型时，笔记和回答是论文的原句。\n  使用 OpenAI 只需填密钥。Ollama 的地址是 http://localhost:11434/v1。",
    },
    slack: {
      en: "Slack. Make an app at https://api.slack.com/apps, as docs/slack.md shows.",
      zh: "Slack。请按 docs/slack.md 在 https://api.slack.com/apps 创建应用。",
    },
    discord: {
      en: "Discord. Make a bot at https://discord.com/developers/applications, with Message Content Intent on.",
      zh: "Discord。请在 https://discord.com/developers/applications 创建机器人，并开启 Message Content Intent。",
    },
    telegram: {
      en: "Telegram. Send /newbot to @BotFather.",
      zh: "Telegram。请向 @BotFather 发送 /newbot。",
    },
    operators: {
      en: "Who runs this Carrel? An operator lets others in, and is told when something fails.",
      zh: "谁来管理这个 Carrel？管理员可以批准他人使用，并在出现故障时收到通知。",
    },
  },
  accountIds: {
    slack: { en: "slack:ID      Your profile, ⋮, Copy member ID", zh: "slack:ID      个人资料 → ⋮ → 复制成员 ID" },
    discord: {
      en: "discord:ID    In Developer Mode, right-click your name, Copy User ID",
      zh: "discord:ID    在开发者模式下右键点击自己的名字 → 复制用户 ID",
    },
    telegram: {
      en: "telegram:ID   A number, which Carrel tells you when you first write to it",
      zh: "telegram:ID   一串数字，你第一次给 Carrel 发消息时它会告诉你",
    },
  },
  labels: {
    server: { en: "Server's address (none for OpenAI)", zh: "服务器地址（OpenAI 不必填）" },
    key: { en: "API key", zh: "API 密钥" },
    model: { en: "Model's name, if Carrel should not pick one", zh: "模型名称（不填则由 Carrel 选择）" },
    botToken: { en: "Bot token", zh: "机器人令牌" },
    appToken: { en: "App-level token (xapp-…)", zh: "应用级令牌（xapp-…）" },
    operators: { en: "Operators", zh: "管理员" },
  },
  isSet: { en: "set", zh: "已设置" },
  checking: { en: "Checking…", zh: "正在检查…" },
  decide: { en: "[R]etry, [k]eep it anyway, or [s]kip", zh: "重试（r）、仍然保存（k）还是跳过（s）" },
  badDecision: { en: "After a failed check, answer retry, keep or skip.", zh: "检查失败后，请回答 r、k 或 s。" },
  badValue: (name: string, reason: string): Phrase => ({
    en: `${name} ${reason}.`,
    zh: `${name} 的值不对：${reason}。`,
  }),
  badAccount: {
    en: "Give ids rather than names, such as slack:U012AB3CD, discord:8035111022 or telegram:123456789.",
    zh: "请填写 ID 而不是名字，例如 slack:U012AB3CD、discord:8035111022 或 telegram:123456789。",
  },
  stoppedAt: (fault: Phrase): Phrase => ({
    en: `${fault.en} The sections before this one are saved.`,
    zh: `${fault.zh}此前各部分已保存。`,
  }),
  faultyAlready: (name: string, reason: string): Phrase => ({
    en: `Mend ${name}, in the environment or in .env: ${reason}.`,
    zh: `请在环境变量或 .env 中修正 ${name}：${reason}。`,
  }),
  overridden: (name: string): Phrase => ({
    en: `${name} is also set in the environment, which wins over .env. Unset it there.`,
    zh: `环境变量中也设置了 ${name}，且优先于 .env。请在环境变量中取消它。`,
  }),
  saved: (names: string[], path: string): Phrase => ({
    en: `Saved ${names.join(", ")} in ${path}.`,
    zh: `已将 ${names.join("、")} 保存到 ${path}。`,
  }),
  unchanged: { en: "Nothing was changed.", zh: "没有任何改动。" },
  stillFailing: (sections: string[]): Phrase => ({
    en: `Not working yet: ${sections.join(", ")}. Run \`carrel init\` again when that is mended.`,
    zh: `尚不可用：${sections.join("、")}。排除问题后请重新运行 \`carrel init\`。`,
  }),
  interrupted: { en: "Stopped. Run `carrel init` again to go on.", zh: "已停止。重新运行 `carrel init` 即可继续。" },
  nextServe: { en: "Next, in this folder: `carrel serve`", zh: "下一步，在此文件夹中运行：`carrel serve`" },
  nextRead: {
    en: "Next, in this folder: `carrel read 1706.03762`",
    zh: "下一步，在此文件夹中运行：`carrel read 1706.03762`",
  },
};
