import { address, text } from "./fields.ts";

export const modelSettings = {
  OPENAI_API_KEY: text("The key for OpenAI, or for the server at OPENAI_BASE_URL."),
  OPENAI_BASE_URL: address("Any OpenAI-compatible server.").optional(),
  CARREL_MODEL: text("The model's name."),
};
