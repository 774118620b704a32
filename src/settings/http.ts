import { z } from "zod";
import { wholeNumber } from "./fields.ts";

export const httpSettings = {
  CARREL_HTTP_PORT: wholeNumber("Starts the HTTP API on this port.").max(65_535, "must be at most 65535").optional(),
  CARREL_HTTP_HOST: z.string().default("127.0.0.1").describe("The address that the HTTP API listens on."),
};
