const topicIn = (prompt) => /^Topic: (.*)$/m.exec(prompt)[1];

/** Searches for the topic as it stands, and finds a result relevant if it has one of the topic's longer words. */
export const ADVISER = {
  search_plan: ({ prompt }) => ({ queries: [topicIn(prompt)] }),
  search_triage({ prompt }) {
    const words =
      topicIn(prompt)
        .toLowerCase()
        .match(/\w{4,}/g) ?? [];
    const results = [...prompt.toLowerCase().matchAll(/^(\d+)\. (.*)$/gm)];
    const relevant = results.filter(([, , text]) => words.some((word) => text.includes(word)));
    return { relevant: relevant.map(([, number]) => Number(number)), betterQuery: null };
  },
};
