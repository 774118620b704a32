export const answerSettings = {};
