import type { Feature } from "../command.ts";

export const retrieval: Feature = {};
