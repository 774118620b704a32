import type { Phrase } from "./phrase.ts";

export const slackWords = {
  appDescription: {
    en: "Reads research papers and answers questions about them, with quotes checked against the page.",
    zh: "阅读研究论文并回答相关问题，引文均已对照原页核对。",
  },
  mainCommand: { en: "Run a Carrel command", zh: "运行 Carrel 命令" },
  noReceiver: {
    en: "Slack has no way to reach Carrel. Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP (see docs/slack.md).",
    zh: "Slack 无法连接到 Carrel。请设置 SLACK_APP_TOKEN（Socket Mode）或 SLACK_SIGNING_SECRET（HTTP），详见 docs/slack.md。",
  },
  tokenRefused: (setting: string, reason: string): Phrase => ({
    en: `Slack refused ${setting} (${reason}). Copy it again from the app's settings (see docs/slack.md).`,
    zh: `Slack 拒绝了 ${setting}（${reason}）。请从应用设置中重新复制，详见 docs/slack.md。`,
  }),
  unreachable: (reason: string): Phrase => ({
    en: `Slack did not answer (${reason}). Check the network, then try again.`,
    zh: `Slack 没有响应（${reason}）。请检查网络后重试。`,
  }),
  signedIn: (bot: string, team: string): Phrase => ({
    en: `SLACK_BOT_TOKEN works, as @${bot} in ${team}.`,
    zh: `SLACK_BOT_TOKEN 有效，身份为 ${team} 中的 @${bot}。`,
  }),
  scopesGranted: { en: "The app has every scope it needs.", zh: "应用已具备所需的全部权限。" },
  scopesMissing: (scopes: string[]): Phrase => ({
    en: `The app lacks ${scopes.join(", ")}. Add that under OAuth & Permissions, then reinstall the app.`,
    zh: `应用缺少 ${scopes.join("、")}。请在 OAuth & Permissions 中添加，然后重新安装应用。`,
  }),
  scopesUnknown: {
    en: "Slack did not list the app's scopes. Compare OAuth & Permissions with config/slack-manifest.yaml.",
    zh: "Slack 没有列出应用的权限。请将 OAuth & Permissions 与 config/slack-manifest.yaml 对照。",
  },
  socketReady: { en: "SLACK_APP_TOKEN works for Socket Mode.", zh: "SLACK_APP_TOKEN 可用于 Socket Mode。" },
  appTokenLacksScope: {
    en: "SLACK_APP_TOKEN lacks connections:write. Make one with that scope under Basic Information, App-Level Tokens.",
    zh: "SLACK_APP_TOKEN 缺少 connections:write。请在 Basic Information 的 App-Level Tokens 中创建带该权限的令牌。",
  },
  secretUntested: {
    en: "Only a request from Slack can test SLACK_SIGNING_SECRET. Run `carrel serve`, then verify the Request URL under Event Subscriptions.",
    zh: "SLACK_SIGNING_SECRET 只能由 Slack 的请求来验证。请运行 `carrel serve`，再到 Event Subscriptions 中验证 Request URL。",
  },
  cannotListen: (address: string, reason: string): Phrase => ({
    en: `Carrel could not listen for Slack on ${address} (${reason}). Change SLACK_HOST or SLACK_PORT.`,
    zh: `Carrel 无法在 ${address} 上监听 Slack（${reason}）。请修改 SLACK_HOST 或 SLACK_PORT。`,
  }),
  fileTooLarge: (name: string, megabytes: number): Phrase => ({
    en: `${name} is larger than the limit of ${megabytes} MB. Send a smaller copy, or only the pages you need.`,
    zh: `${name} 超过了 ${megabytes} MB 的上限。请发送较小的副本，或只发送需要的页面。`,
  }),
  fileForbidden: (name: string): Phrase => ({
    en: `Slack would not let me download ${name}. Ask whoever runs Carrel to give it the files:read scope and reinstall it, then send the file again.`,
    zh: `Slack 不允许我下载 ${name}。请让 Carrel 的管理员添加 files:read 权限并重新安装应用，然后再发送一次文件。`,
  }),
  fileGone: (name: string): Phrase => ({
    en: `${name} is no longer on Slack, or is hidden from me. Send it again.`,
    zh: `${name} 已不在 Slack 上，或对我不可见。请重新发送。`,
  }),
  fileElsewhere: (name: string): Phrase => ({
    en: `${name} is kept outside Slack, where I cannot fetch it. Upload the PDF itself.`,
    zh: `${name} 存放在 Slack 之外，我无法获取。请直接上传 PDF 文件。`,
  }),
  downloadFailed: (name: string, reason: string): Phrase => ({
    en: `Slack did not deliver ${name} (${reason}). Send it again in a few minutes.`,
    zh: `未能从 Slack 下载 ${name}（${reason}）。请过几分钟再发送一次。`,
  }),
};
