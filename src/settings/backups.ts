export const backupSettings = {};
