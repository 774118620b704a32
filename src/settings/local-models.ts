export const localModelSettings = {};
