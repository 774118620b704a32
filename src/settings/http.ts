import { wholeNumber } from "./fields.ts";

export const httpSettings = { CARREL_HTTP_PORT: wholeNumber("Starts the HTTP API on this port.").optional() };
