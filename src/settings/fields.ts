import { z } from "zod";

/** The kinds of value that a setting can have. A setting's description is its documentation. */

export const text = (description: string) => z.string().optional().describe(description);

export const address = (description: string) =>
  z
    .url({ protocol: /^https?$/, error: "must be an http or https address" })
    .transform((url) => url.replace(/\/+$/, ""))
    .describe(description);

export const wholeNumber = (description: string, least = 1) =>
  z.coerce
    .number({ error: "must be a number" })
    .int("must be a whole number")
    .min(least, `must be at least ${least}`)
    .describe(description);

export const flag = (description: string) => z.stringbool({ error: "must be true or false" }).describe(description);

export const commaList = (description: string) =>
  z
    .string()
    .transform((value) => value.split(/[\s,]+/).filter(Boolean))
    .default([])
    .describe(description);
