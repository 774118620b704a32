import { schedule } from "node-cron";
import type { Services } from "../src/services.ts";
import { type Schedule, schedules } from "./schedules.ts";

function look(services: Services, { name, enqueue }: Schedule): Promise<void> {
  return enqueue(services).catch((error) =>
    services.log.warn({ schedule: name, err: error, recovery: "wait for the next look" }, "a schedule failed"),
  );
}

/** Has every schedule look now, whatever its cron line says. */
export async function enqueueDue(services: Services): Promise<void> {
  for (const one of schedules) await look(services, one);
}

/** Enqueues what fell due while Carrel was down, then keeps looking. Returns the way to stop. */
export async function startSchedules(services: Services): Promise<() => Promise<void>> {
  await enqueueDue(services);
  const tasks = schedules.map((one) =>
    schedule(one.cron, () => look(services, one), { name: one.name, timezone: "UTC", suppressMissedWarning: true }),
  );
  return async () => void (await Promise.all(tasks.map((task) => task.destroy())));
}
