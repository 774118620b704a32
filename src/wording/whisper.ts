export const whisperWords = {
  buttonsHere: { en: "I have answered you privately. The buttons are here.", zh: "我已私信回复你，按钮在这里。" },
  allowDirectMessages: {
    en: "I can't message you privately. Allow direct messages from this server, or use a slash command, then ask again.",
    zh: "我无法私信你。请允许来自此服务器的私信，或改用斜杠命令，然后再试一次。",
  },
};
