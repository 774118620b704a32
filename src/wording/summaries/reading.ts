export const readingSummaries = {
  read: { en: "Read a paper and post cited notes", zh: "阅读论文并发出带引文的笔记" },
  note: { en: "Show the note on a paper again", zh: "再次显示某篇论文的笔记" },
  show: { en: "Show a figure, a table or an equation", zh: "显示某个图、表或公式" },
  unlock: { en: "Give the password of a PDF that you sent", zh: "提供你发来的 PDF 的密码" },
  cancel: { en: "Stop what you have asked for here", zh: "停止你在这里发起的任务" },
  uploads: { en: "Choose what happens to PDFs dropped in this channel", zh: "选择如何处理发到本频道的 PDF" },
};
