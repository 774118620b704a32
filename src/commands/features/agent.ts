import type { Feature } from "../command.ts";

export const agent: Feature = {};
