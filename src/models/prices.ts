import type { Price } from "../settings/budgets.ts";
import type { Settings } from "../settings/settings.ts";

export interface Tokens {
  inputTokens: number;
  outputTokens: number;
}

/** By the exact name, as a longer one is often a dearer model. Ollama adds ":latest" to a name without a tag. */
export function priceOf({ CARREL_PRICES: prices = {} }: Settings, model: string): Price | undefined {
  const name = [model, model.replace(/:latest$/, "")].find((one) => Object.hasOwn(prices, one));
  return name === undefined ? undefined : prices[name];
}

/** Nothing, rather than 0, for a model without a price. */
export function costOf(settings: Settings, model: string, { inputTokens, outputTokens }: Tokens): number | undefined {
  const price = priceOf(settings, model);
  return price && (inputTokens * price.input + outputTokens * price.output) / 1e6;
}
