import { setTimeout as sleep } from "node:timers/promises";
import { Refused } from "./chats.ts";
import { updateFaults } from "./spec.ts";

const PATIENCE_MS = 20_000;

/** Telegram's queue of updates. One stays in it until a later offset or a 200 from the webhook confirms it. */
export function createDelivery(faults) {
  const state = { pending: [], webhook: undefined, allowed: undefined, lastError: undefined, nextId: 500 };
  let poller;
  let isPushing = false;
  let isClosed = false;

  async function push() {
    if (isPushing) return;
    isPushing = true;
    while (state.webhook && state.pending.length > 0 && !isClosed) {
      const headers = { "x-telegram-bot-api-secret-token": state.webhook.secret_token, connection: "close" };
      const body = JSON.stringify(state.pending[0]);
      const response = await fetch(state.webhook.url, { method: "POST", headers, body }).catch(() => undefined);
      if (response?.ok) state.pending.shift();
      else {
        state.lastError = response ? `Wrong response from the webhook: ${response.status}` : "Connection refused";
        await sleep(20);
      }
    }
    isPushing = false;
  }

  async function deliver(update) {
    state.pending.push(update);
    poller?.wake();
    void push();
    const deadline = Date.now() + PATIENCE_MS;
    while (state.pending.includes(update) && Date.now() < deadline && !isClosed) await sleep(2);
    if (state.pending.includes(update) && !isClosed) throw new Error(`Carrel never acknowledged ${update.update_id}`);
  }

  let last;
  return {
    state,
    async send(kind, content) {
      if (!(state.allowed?.includes(kind) ?? kind !== "message_reaction")) return;
      last = JSON.parse(JSON.stringify({ update_id: state.nextId++, [kind]: content }));
      faults.push(...updateFaults(last));
      await deliver(last);
    },
    redeliverLast: () => deliver({ ...last, isRepeat: true }),
    setWebhook(webhook) {
      Object.assign(state, { webhook, allowed: webhook?.allowed_updates ?? state.allowed });
      void push();
      return true;
    },
    async getUpdates({ offset = 0, timeout = 0, allowed_updates = state.allowed }, closed) {
      if (state.webhook) throw new Refused(409, "Conflict: can't use getUpdates method while webhook is active");
      poller?.end(new Refused(409, "Conflict: terminated by other getUpdates request"));
      state.allowed = allowed_updates;
      // A repeat stands for a lost confirmation, so the offset passes it only once it has been fetched.
      state.pending = state.pending.filter((update) => update.update_id >= offset || update.isRepeat);
      if (state.pending.length === 0 && timeout > 0) {
        await new Promise((wake, end) => {
          poller = { wake, end };
          closed.then(wake);
        });
      }
      for (const update of state.pending) delete update.isRepeat;
      return state.pending;
    },
    close() {
      isClosed = true;
    },
  };
}
