import { setTimeout as sleep } from "node:timers/promises";
import { coresBetween } from "./processes.ts";

const ASKERS = 100;
const WARM_UP_S = 10;
const MEASURED_S = 20;

/** Answers a second while a hundred people each ask again as soon as they are answered. */
export async function throughput({ institute, usage }) {
  const { people } = institute;
  let [answers, next, isOver] = [0, 0, false];
  const askers = Array.from({ length: ASKERS }, async () => {
    while (!isOver) if (await institute.ask(people[next++ % people.length]).answered) answers++;
  });
  await sleep(WARM_UP_S * 1000);
  const [before, answersBefore] = [await usage(), answers];
  await sleep(MEASURED_S * 1000);
  const answersPerSecond = Number(((answers - answersBefore) / MEASURED_S).toFixed(1));
  const cores = coresBetween(before, await usage(), MEASURED_S);
  isOver = true;
  await Promise.all(askers);
  return { answersPerSecond, cores };
}
