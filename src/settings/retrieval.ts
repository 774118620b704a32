export const retrievalSettings = {};
