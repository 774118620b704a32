export const answersSummaries = {
  ask: { en: "Ask about a paper or the library", zh: "就某篇论文或文库提问" },
  verify: {
    en: "Have the model check the last answer or note against its quotes",
    zh: "让模型核实上一条回答或笔记是否有引文支持",
  },
  feedback: { en: "Export the answers rated here as evaluation cases", zh: "把这里评价过的回答导出为评测用例" },
  clear: { en: "Start this conversation afresh", zh: "清除此对话的上下文，重新开始" },
  mute: { en: "Keep Carrel quiet in this thread", zh: "让 Carrel 在此讨论串保持安静" },
  unmute: { en: "Let Carrel answer in this thread again", zh: "让 Carrel 在此讨论串恢复回答" },
};
