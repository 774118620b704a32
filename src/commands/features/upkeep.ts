import type { Feature } from "../command.ts";

export const upkeep: Feature = {};
