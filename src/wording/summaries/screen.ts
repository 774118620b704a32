export const screenSummaries = {
  screen: {
    en: "Screen many papers against your criteria, and trace the topic through the years",
    zh: "按你的标准批量筛选论文，并梳理主题的发展脉络",
  },
};
