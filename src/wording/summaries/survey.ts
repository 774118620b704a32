export const surveySummaries = {
  survey: {
    en: "Search, read and compare papers, and draft a cited survey",
    zh: "检索、阅读并比较论文，起草带引文的综述",
  },
};
