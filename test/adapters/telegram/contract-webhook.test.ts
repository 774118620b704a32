import { startTelegram } from "../../support/telegram/start-telegram.ts";
import { adapterContract } from "../contract.ts";

adapterContract("Telegram by webhook", () => startTelegram({ mode: "webhook" }));
