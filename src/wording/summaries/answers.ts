export const answersSummaries = {
  ask: { en: "Ask about a paper or the library", zh: "就某篇论文或文库提问" },
  clear: { en: "Start this conversation afresh", zh: "清除此对话的上下文，重新开始" },
  mute: { en: "Keep Carrel quiet in this thread", zh: "让 Carrel 在此讨论串保持安静" },
  unmute: { en: "Let Carrel answer in this thread again", zh: "让 Carrel 在此讨论串恢复回答" },
};
