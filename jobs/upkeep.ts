import type { Schedule } from "./schedules.ts";

export const upkeepSchedules: Schedule[] = [];
