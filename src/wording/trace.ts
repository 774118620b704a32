export const traceWords = {
  whichStatement: {
    en: "Which statement? Ask `who first claimed that …`, or ask this right after one of my answers.",
    zh: "要追溯哪个说法？请问 `谁最早提出……`，或在我回答之后紧接着问。",
  },
  nowhere: {
    en: "I found no paper that makes this statement. Try the words that a paper would use, or read a paper that makes it and ask there.",
    zh: "没有找到提出这一说法的论文。请换用论文里会用的措辞，或先阅读一篇含有该说法的论文再问。",
  },
  earliest: { en: "The earliest source that I could trace: ", zh: "我能追溯到的最早出处：" },
  citedIn: { en: "The trail leads to a work that is cited in: ", zh: "线索指向这篇论文所引用的文献：" },
  cited: { en: "The paper above cites it for this.", zh: "上一篇论文为这一说法引用了它。" },
  listed: {
    en: "It is among the references of the paper above, which may cite it for something else.",
    zh: "它在上一篇论文的参考文献中，但被引用的原因可能不同。",
  },
  noSentence: { en: "I have not seen the statement in its own words.", zh: "我没有看到它自己陈述这一说法的原句。" },
  ofAbstract: { en: "(from its abstract)", zh: "（出自摘要）" },
  citesEntry: { en: "That sentence cites: ", zh: "该句引用了：" },
  origin: {
    en: "None of its references seems to make the statement.",
    zh: "它的参考文献中似乎没有提出这一说法的。",
  },
  citesFurther: {
    en: "It cites an earlier work that I could not follow, so it is probably not the first.",
    zh: "它还引用了一篇我无法继续追溯的更早文献，因此它多半不是最早的。",
  },
  unlisted: {
    en: "No service lists its references, so the trail ends here.",
    zh: "没有服务提供它的参考文献，追溯到此为止。",
  },
  private: {
    en: "This file is private, so I have not looked up anything in it. To search outside, type the statement: `who first claimed that …`.",
    zh: "这是私有文件，我没有向外部查询其中的任何内容。如需向外搜索，请输入该说法：`谁最早提出……`。",
  },
  privateAndSearched: {
    en: "This file is private, so I searched only for the words that you typed, which led no further.",
    zh: "这是私有文件，我只用你输入的文字做了搜索，没有追溯到更早的出处。",
  },
  outage: {
    en: "I could not get its references, so the trail may go further back.",
    zh: "未能获取它的参考文献，出处可能还要更早。",
  },
  long: {
    en: "The trail goes further back. Read the last paper and ask again there.",
    zh: "还可以继续往前追溯。请阅读最后一篇论文，再在那里提问。",
  },
  caveat: {
    en: "I follow citations and matching words. That does not prove who was first.",
    zh: "我依据的是引用关系和措辞的匹配，这并不能证明谁是第一个。",
  },
};
