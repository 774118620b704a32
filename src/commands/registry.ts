import type { CommandListing } from "../chat/adapter.ts";
import type { Registry } from "./command.ts";
import { agent } from "./features/agent.ts";
import { answers } from "./features/answers.ts";
import { comparing } from "./features/compare.ts";
import { digests } from "./features/digests.ts";
import { people } from "./features/people.ts";
import { reading } from "./features/reading.ts";
import { retrieval } from "./features/retrieval.ts";
import { screening } from "./features/screen.ts";
import { searching } from "./features/search.ts";
import { shelves } from "./features/shelves.ts";
import { surveying } from "./features/survey.ts";
import { transfer } from "./features/transfer.ts";
import { upkeep } from "./features/upkeep.ts";
import { watch } from "./features/watch.ts";

const features = [
  reading,
  answers,
  shelves,
  transfer,
  searching,
  comparing,
  surveying,
  screening,
  digests,
  watch,
  retrieval,
  agent,
  people,
  upkeep,
];

/** Everything that Carrel can be asked to do. Help, the command line and each platform's menu are made from it. */
export const registry: Registry = {
  commands: features.flatMap((feature) => feature.commands ?? []),
  actions: features.flatMap((feature) => feature.actions ?? []),
  jobs: features.flatMap((feature) => feature.jobs ?? []),
  personMergers: features.flatMap((feature) => feature.personMergers ?? []),
  personalData: features.flatMap((feature) => feature.personalData ?? []),
  fileErasers: features.flatMap((feature) => feature.fileErasers ?? []),
};

export function commandListings(): CommandListing[] {
  return registry.commands.map(({ name, summary, usage = "", takesFile = false, takesPaper = false }) => ({
    name,
    summary,
    usage,
    takesFile,
    takesPaper,
  }));
}
